"""The scheduler and the downloader that every spider runs on."""

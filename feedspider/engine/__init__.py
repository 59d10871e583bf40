"""What every spider runs on: the scheduler, the downloader, and the steps from an answer to its outcome."""

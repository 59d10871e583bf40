"""What an address means: its normal form, site, lane, platform and groups. No I/O."""

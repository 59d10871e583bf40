"""From store format 1 to format 2."""

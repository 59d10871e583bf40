"""From bytes to a feed, its labels and its identity. No I/O."""

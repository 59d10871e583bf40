"""From a poll's outcome and a feed's history to what happens next. No I/O."""

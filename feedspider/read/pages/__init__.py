"""From a page to scored links and feed candidates. No I/O."""

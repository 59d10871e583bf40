"""From a page to the list of articles on it. No requests."""

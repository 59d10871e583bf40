"""Writing for people and for other programs. Text from the web stays text."""

"""One spider per group, and those behind find, worker, add and poll."""

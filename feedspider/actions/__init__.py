"""Changes that read the store, ask `decide`, and write its answer back."""

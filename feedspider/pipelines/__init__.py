"""Item pipelines: verify a candidate, then put it in the catalogue once."""

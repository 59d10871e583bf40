"""Measurements of the product, beside its peers where there are any. docs/benchmarks.md has the results."""

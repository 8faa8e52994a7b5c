"""Measures the running service through HTTP GraphQL. `uv run python -m benchmarks DATA` prints the tables."""

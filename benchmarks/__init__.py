"""Timings beside the peers. `python -m benchmarks` rewrites the table in results.md."""

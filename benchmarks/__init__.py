"""Benchmarks. Run each with `python -m benchmarks.NAME` on a quiet machine."""

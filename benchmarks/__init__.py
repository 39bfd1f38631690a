"""Timings. Run `python -m benchmarks [SECTION ...]` on an otherwise idle machine."""

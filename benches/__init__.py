"""Benchmarks. Run one from the top of the repository, as `python3 -m benches.NAME`."""

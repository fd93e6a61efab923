"""Workloads of different shapes, each beside CLIPS. See README.md."""

"""Paths and avoidance beside RVO2. See README.md."""

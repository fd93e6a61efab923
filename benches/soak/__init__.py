"""Shows that the dolphins can be left to run for months. See README.md."""

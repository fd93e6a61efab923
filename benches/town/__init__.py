"""What a town costs. See README.md."""

"""The mind beside CLIPS. See README.md."""

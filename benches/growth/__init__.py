"""What each command costs at ten times the size. See README.md."""

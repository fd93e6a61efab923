"""The casino and the park at scale. See README.md."""

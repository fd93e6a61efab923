"""A town that remembers and gossips."""

"""Pictures of the dolphins, for a blind viewing."""

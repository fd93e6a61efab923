"""A game at 60 Hz, through each binding."""

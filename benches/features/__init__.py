"""Each feature of the language, timed through each interface."""

"""Each answer for a person at a terminal: the part that matters, and how to see more."""

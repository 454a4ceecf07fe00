"""Effects that content attaches to the moments of a match."""

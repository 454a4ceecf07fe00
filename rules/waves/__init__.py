"""Which enemies come in each round, when, and by which route."""

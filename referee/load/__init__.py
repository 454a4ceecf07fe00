"""Simulated players for `referee load`: real clients, with a strategy cheap enough to run thousands."""

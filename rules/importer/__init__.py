"""Builds a pack from a user's copy of the official tables."""

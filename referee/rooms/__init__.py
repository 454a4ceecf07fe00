"""Rooms: a lobby, and the match that it drives."""

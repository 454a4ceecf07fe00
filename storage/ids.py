"""Ids as people type them."""


def plain_id(typed: str) -> str:
    """Ids of players, matches, disputes and invites are stored in lower case."""
    return typed.strip().lower()

"""Bearer secrets of players, invites and auditors. Only their hashes are stored."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_hex(24)


def token_hash(token: str) -> bytes:
    """A fast hash is enough: 192 random bits cannot be guessed from it."""
    return hashlib.sha256(token.encode(errors="replace")).digest()

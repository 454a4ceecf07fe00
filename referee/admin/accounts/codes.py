"""Codes that people read and type, in Crockford's base 32."""

import secrets
import unicodedata

from storage.tokens import token_hash

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
GROUP = 4
_MISREAD = str.maketrans("OIL", "011")


def new_code(groups: int) -> str:
    """Each group has 20 random bits."""
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(GROUP)) for _ in range(groups))


def code_hash(typed: str) -> bytes:
    """The same whatever the case and spacing."""
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)
    return token_hash("".join(filter(str.isalnum, plain)))

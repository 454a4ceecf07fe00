"""Reads stored zlib data, in which any fault is damage."""

from sim import compression
from storage.errors import DamagedError


def inflate(data: bytes, limit: int, what: str) -> bytes:
    try:
        return compression.inflate(data, limit, what)
    except ValueError as error:
        raise DamagedError(str(error)) from None

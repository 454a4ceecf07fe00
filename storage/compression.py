"""zlib with a cap on what comes out."""

import zlib

from storage.errors import DamagedError


def inflate(data: bytes, limit: int, what: str) -> bytes:
    stream = zlib.decompressobj()
    try:
        plain = stream.decompress(data, limit + 1)
    except (zlib.error, TypeError) as error:
        raise DamagedError(f"{what} is damaged: {error}") from None
    if len(plain) > limit:
        raise DamagedError(f"{what} is larger than the limit of {limit >> 20} MB")
    if not stream.eof or stream.unused_data:
        raise DamagedError(f"{what} is damaged: it is cut short, or has bytes after its end")
    return plain

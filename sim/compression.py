"""zlib with a cap on what comes out."""

import zlib


def inflate(data: bytes, limit: int, what: str) -> bytes:
    """Raises `ValueError` for anything but one whole stream of at most `limit` bytes."""
    stream = zlib.decompressobj()
    try:
        plain = stream.decompress(data, limit + 1)
    except (zlib.error, TypeError) as error:
        raise ValueError(f"{what} is damaged: {error}") from None
    if len(plain) > limit:
        raise ValueError(f"{what} is larger than the limit of {limit >> 20} MB")
    if not stream.eof or stream.unused_data:
        raise ValueError(f"{what} is damaged: it is cut short, or has bytes after its end")
    return plain

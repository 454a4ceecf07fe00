"""Packs, kernel modules and layouts, each stored once under its SHA-256."""

import hashlib
import zlib
from functools import lru_cache

from sqlalchemy import Connection, select

from storage.compression import inflate
from storage.rows import insert_once
from storage.tables import blobs

MAX_BLOB_BYTES = 32 << 20


def blob_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def put_blob(connection: Connection, data: bytes) -> str:
    name = blob_hash(data)
    if connection.scalar(select(blobs.c.hash).where(blobs.c.hash == name)) is None:
        connection.execute(
            insert_once(blobs, connection.dialect.name), {"hash": name, "data": zlib.compress(data)}
        )
    return name


def get_blob(connection: Connection, name: str) -> bytes | None:
    packed = connection.scalar(select(blobs.c.data).where(blobs.c.hash == name))
    return None if packed is None else _unpacked(name, packed)


@lru_cache(maxsize=6)
def _unpacked(name: str, packed: bytes) -> bytes:
    """Nearly every match names the same three files."""
    return inflate(packed, MAX_BLOB_BYTES, f"the stored file {name[:12]}")

"""Tiles and entry bundles, and their addresses, as c2sp.org/tlog-tiles defines them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from referee.record.merkle import HASH_BYTES, HashReader, node_hash
from storage.errors import DamagedError

HEIGHT = 8
WIDTH = 1 << HEIGHT

TileReader = Callable[[int, int], bytes]  # by level and index, as far as the tile is filled

_PATH = re.compile(r"(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,5}[0-9]{3})(?:\.p/([0-9]{1,3}))?")


class Tile(NamedTuple):
    level: int | None  # none for a bundle of entries
    number: int
    width: int = WIDTH

    @property
    def path(self) -> str:
        """Below `tile/`."""
        *upper, last = (group.zfill(3) for group in f"{self.number:,}".split(","))
        level = "entries" if self.level is None else self.level
        partial = "" if self.width == WIDTH else f".p/{self.width}"
        return f"{level}/{''.join(f'x{each}/' for each in upper)}{last}{partial}"

    @classmethod
    def at(cls, path: str) -> "Tile | None":
        """None unless this is the one spelling of a tile's path."""
        if found := _PATH.fullmatch(path):
            level = None if found[1] == "entries" else int(found[1])
            tile = cls(level, int(re.sub("[x/]", "", found[2])), int(found[3] or WIDTH))
            if tile.path == path and 0 < tile.width <= WIDTH:
                return tile
        return None

    def within(self, size: int) -> bool:
        return self.number * WIDTH + self.width <= size >> HEIGHT * (self.level or 0)


def hash_reader(tiles: TileReader) -> HashReader:
    """Reads each tile once."""
    read_tile = cache(tiles)

    def read(height: int, index: int) -> bytes:
        level, above = divmod(height, HEIGHT)
        number, first = divmod(index << above, WIDTH)
        return _combine(_part(read_tile(level, number), first, 1 << above))

    return read


def grown_tiles(tiles: TileReader, size: int, leaves: Sequence[bytes]) -> Iterator[tuple[int, int, bytes]]:
    """Level, index and new content of each tile that these leaves change in a tree of this size."""
    level, added = 0, b"".join(leaves)
    while added:
        first, filled = divmod(size, WIDTH)
        row, added = _part(tiles(level, first), 0, filled) + added, b""
        for number, start in enumerate(range(0, len(row), WIDTH * HASH_BYTES), first):
            hashes = row[start : start + WIDTH * HASH_BYTES]
            yield level, number, hashes
            if len(hashes) == WIDTH * HASH_BYTES:
                added += _combine(hashes)
        level, size = level + 1, first


def bundle(entries: Iterable[bytes]) -> bytes:
    return b"".join(len(entry).to_bytes(2) + entry for entry in entries)


def unbundle(data: bytes) -> list[bytes]:
    entries, at = [], 0
    while at < len(data):
        start, at = at + 2, at + 2 + int.from_bytes(data[at : at + 2])
        entries.append(data[start:at])
    if at != len(data):
        raise ValueError("the bundle ends within an entry")
    return entries


def _part(tile: bytes, first: int, count: int) -> bytes:
    part = tile[first * HASH_BYTES : (first + count) * HASH_BYTES]
    if len(part) != count * HASH_BYTES:
        raise DamagedError("a tile of the public log is cut short")
    return part


def _combine(hashes: bytes) -> bytes:
    """The root over a power of two of hashes."""
    half = len(hashes) // 2
    return hashes if half < HASH_BYTES else node_hash(_combine(hashes[:half]), _combine(hashes[half:]))

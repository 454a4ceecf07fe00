"""A stretch of the public log, with which an export can be held against a checkpoint saved earlier."""

from typing import Annotated

from msgspec import Meta
from sqlalchemy import Connection

from referee.record.merkle import grow_edge, leaf_hash, root_of_edge
from referee.record.public_log.proofs import stored_hashes
from sim.model import Model
from storage.public_log import read_entries

MAX_ENTRIES = 512


class Excerpt(Model, frozen=True, kw_only=True):
    start: Annotated[int, Meta(ge=0)]
    edge: Annotated[tuple[bytes, ...], Meta(max_length=64)]  # of the tree before it
    entries: Annotated[tuple[bytes, ...], Meta(max_length=MAX_ENTRIES)]

    def root_at(self, size: int) -> bytes | None:
        """None for a tree that ends outside it."""
        if not 0 <= size - self.start <= len(self.entries) or len(self.edge) != self.start.bit_count():
            return None
        edge = list(self.edge)
        for index, entry in enumerate(self.entries[: size - self.start], self.start):
            grow_edge(edge, index, leaf_hash(entry))
        return root_of_edge(edge)


def read_excerpt(connection: Connection, start: int, size: int) -> Excerpt:
    """From `start` on, of a tree of this size."""
    read = stored_hashes(connection)
    heights = [height for height in reversed(range(start.bit_length())) if start >> height & 1]
    return Excerpt(
        start=start,
        edge=tuple(read(height, (start >> height) - 1) for height in heights),
        entries=tuple(read_entries(connection, start, min(size, start + MAX_ENTRIES))),
    )

"""Proofs that a match's entries are in the public log, and what else is read from the stored tree."""

from functools import partial
from typing import Annotated

from msgspec import Meta
from sqlalchemy import Connection

from referee.record.merkle import HashReader, inclusion_path, leaf_hash, root_hash, root_of_path
from referee.record.public_entries import Entry, read_log_entry
from referee.record.public_log.checkpoints import Checkpoint, read_checkpoint
from referee.record.public_log.tiles import hash_reader
from sim.model import Model
from storage.errors import DamagedError
from storage.public_log import LogHead, entries_of_match, read_head, read_tile

MAX_PROOFS = 10_000  # above the rulings that one match can have


class EntryProof(Model, frozen=True, kw_only=True):
    index: int
    entry: bytes
    path: Annotated[tuple[bytes, ...], Meta(max_length=64)]


class Inclusion(Model, frozen=True, kw_only=True):
    checkpoint: str
    entries: Annotated[tuple[EntryProof, ...], Meta(max_length=MAX_PROOFS)]


def stored_hashes(connection: Connection) -> HashReader:
    return hash_reader(partial(read_tile, connection))


def stored_checkpoint(head: LogHead | None) -> Checkpoint | None:
    try:
        return None if head is None or head.checkpoint is None else read_checkpoint(head.checkpoint)
    except (ValueError, TypeError):
        raise DamagedError("the public log's checkpoint is damaged") from None


def inclusion_of(connection: Connection, match: str) -> Inclusion | None:
    """All of the match's entries that the latest checkpoint covers. None before the first checkpoint."""
    if (checkpoint := stored_checkpoint(read_head(connection))) is None:
        return None
    read, size = stored_hashes(connection), checkpoint.size
    proofs = tuple(
        EntryProof(
            index=each.position, entry=each.data, path=tuple(inclusion_path(read, each.position, size))
        )
        for each in entries_of_match(connection, match)
        if each.position is not None and each.position < size
    )
    return Inclusion(checkpoint=checkpoint.note, entries=proofs)


def proven_entries(inclusion: Inclusion) -> tuple[Checkpoint, list[Entry]]:
    """Raises `ValueError` unless every path leads to the checkpoint. The caller checks who signed that."""
    checkpoint = read_checkpoint(inclusion.checkpoint)
    for each in inclusion.entries:
        if root_of_path(leaf_hash(each.entry), each.index, checkpoint.size, each.path) != checkpoint.root:
            raise ValueError(f"entry {each.index} is not in the tree that the checkpoint signs")
    return checkpoint, [read_log_entry(each.entry) for each in inclusion.entries]


def entries_of(connection: Connection, match: str) -> list[Entry]:
    """With those that are still queued."""
    try:
        return [read_log_entry(each.data) for each in entries_of_match(connection, match)]
    except (ValueError, TypeError) as error:
        raise DamagedError(f"an entry of the public log is damaged: {error}") from None


def log_extends(connection: Connection, checkpoint: Checkpoint) -> bool | None:
    """Whether the stored tree begins with the checkpoint's. None if that is of another origin."""
    head = read_head(connection)
    if head is None or head.origin != checkpoint.origin:
        return None
    fits = checkpoint.size <= head.size
    return fits and root_hash(stored_hashes(connection), checkpoint.size) == checkpoint.root

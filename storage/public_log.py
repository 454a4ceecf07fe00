"""The public log's entries, tiles and checkpoint. An entry is bytes here."""

from collections.abc import Sequence

from sqlalchemy import Connection, Select, bindparam, delete, exists, func, insert, select, update

from storage.rows import Row, fetch, fetch_one, insert_rows, select_as
from storage.tables import dispute_records, log_entries, log_tiles, matches, public_log

PRUNE = "prune"  # the kind of entry after which a match may be missing


class LogHead(Row, frozen=True):
    origin: str
    size: int  # of the tree, which may be ahead of the checkpoint
    checkpoint: str | None


class QueuedEntry(Row, frozen=True):
    """Queueing one again changes nothing."""

    hash: bytes  # its leaf in the tree
    kind: str
    match: str | None
    data: bytes


class StoredEntry(Row, frozen=True):
    position: int | None
    data: bytes


def read_head(connection: Connection) -> LogHead | None:
    return fetch_one(connection, LogHead, select_as(LogHead, public_log))


def lock_head(connection: Connection) -> LogHead | None:
    """None if another node has it. Waiting for one that froze would stop this node's writes."""
    return fetch_one(connection, LogHead, select_as(LogHead, public_log).with_for_update(skip_locked=True))


def save_head(connection: Connection, head: LogHead) -> None:
    values = {"origin": head.origin, "size": head.size, "checkpoint": head.checkpoint}
    if not connection.execute(update(public_log).values(values)).rowcount:
        connection.execute(insert(public_log).values(values))


def queue_entries(connection: Connection, entries: Sequence[QueuedEntry]) -> None:
    insert_rows(connection, log_entries, entries)


def has_queued(connection: Connection, kind: str | None = None) -> bool:
    queued = exists().where(log_entries.c.position.is_(None))
    return bool(
        connection.scalar(select(queued if kind is None else queued.where(log_entries.c.kind == kind)))
    )


def place_queued(connection: Connection, size: int, limit: int) -> list[bytes]:
    """Gives the oldest queued entries the positions from `size` on, and returns their leaves."""
    queued = select(log_entries.c.hash).where(log_entries.c.position.is_(None))
    leaves = list(connection.scalars(queued.order_by(log_entries.c.number).limit(limit)))
    if leaves:
        place = update(log_entries).where(log_entries.c.hash == bindparam("leaf"))
        connection.execute(place, [{"leaf": leaf, "position": size + n} for n, leaf in enumerate(leaves)])
    return leaves


def requeue_all(connection: Connection, first: QueuedEntry) -> None:
    """Drops the tree. Its entries are queued again in their order, behind `first`."""
    position, number = log_entries.c.position, log_entries.c.number
    size = connection.scalar(select(func.count(position))) or 0
    connection.execute(
        update(log_entries).values(number=func.coalesce(position + 1, number + size), position=None)
    )
    connection.execute(delete(log_tiles))
    queue_entries(connection, [first])
    connection.execute(update(log_entries).where(log_entries.c.hash == first.hash).values(number=0))


def read_entries(connection: Connection, start: int, end: int) -> list[bytes]:
    position = log_entries.c.position
    query = select(log_entries.c.data).where(position >= start, position < end).order_by(position)
    return list(connection.scalars(query))


def entries_of_match(connection: Connection, match: str) -> list[StoredEntry]:
    query = select_as(StoredEntry, log_entries, log_entries.c.match == match)
    return fetch(connection, StoredEntry, query.order_by(log_entries.c.number))


def unpruned_matches() -> Select[str]:
    """Those that the log names, and so must be in the database."""
    pruning = log_entries.alias()
    pruned = exists().where(pruning.c.match == log_entries.c.match, pruning.c.kind == PRUNE)
    return select(log_entries.c.match).where(log_entries.c.match.is_not(None), ~pruned)


def unlogged_matches(connection: Connection) -> Sequence[tuple[str, bytes | None, bool]]:
    """Oldest first: the id, the receipt, and whether it has disputes."""
    disputed, logged = (
        exists().where(each.c.match == matches.c.id) for each in (dispute_records, log_entries)
    )
    query = select(matches.c.id, matches.c.receipt, disputed).where(~logged).order_by(matches.c.number)
    return connection.execute(query).all()


def read_tile(connection: Connection, level: int, tile: int) -> bytes:
    """As far as it is filled."""
    query = select(log_tiles.c.hashes).where(log_tiles.c.level == level, log_tiles.c.tile == tile)
    return connection.scalar(query) or b""


def save_tile(connection: Connection, level: int, tile: int, hashes: bytes) -> None:
    grow = update(log_tiles).where(log_tiles.c.level == level, log_tiles.c.tile == tile).values(hashes=hashes)
    if not connection.execute(grow).rowcount:
        connection.execute(insert(log_tiles).values(level=level, tile=tile, hashes=hashes))

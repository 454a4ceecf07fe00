"""Logs: a row for each record while a match runs, and one compressed archive soon after its seal."""

import zlib
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from operator import attrgetter
from typing import Any

import msgspec
from sqlalchemy import Connection, Select, Table, bindparam, delete, select

from storage.compression import inflate
from storage.errors import DamagedError
from storage.rows import Row, insert_once, select_as
from storage.tables import archives, records, snapshots, unfolded

MAX_LOG_BYTES = 64 << 20

Columns = tuple[list[str], list[int], list[int], list[str], list[bytes], list[bytes]]


class Record(Row, frozen=True, array_like=True, forbid_unknown_fields=True):
    match: str
    seq: int
    at: int
    kind: str
    body: bytes
    link: bytes


_SNAPSHOT = select(snapshots.c.data).where(snapshots.c.match == bindparam("match"))


@cache
def _rows_query(table: Table, from_start: bool, limit: int | None) -> Select[*tuple[Any, ...]]:
    query = select_as(Record, table, table.c.match == bindparam("match")).order_by(table.c.seq).limit(limit)
    return query if from_start else query.where(table.c.seq >= bindparam("start"))


def read_rows(
    connection: Connection, table: Table, match: str, start: int = 0, limit: int | None = None
) -> list[Record]:
    rows = connection.execute(_rows_query(table, not start, limit), {"match": match, "start": start}).all()
    try:
        # SQLite keeps a value of any type in any column.
        return msgspec.convert(list(map(tuple, rows)), list[Record], builtin_types=[bytes])
    except msgspec.ValidationError as error:
        raise DamagedError(f"a stored record is damaged: {error}") from None


def read_log(connection: Connection, match: str) -> list[Record]:
    """Every stored record of a match, in order; none if there is no such match."""
    archive = connection.scalar(select(archives.c.log).where(archives.c.match == match))
    return ([] if archive is None else unpack_log(archive)) + read_rows(connection, records, match)


def find_snapshot(connection: Connection, match: str) -> bytes | None:
    data: bytes | None = connection.scalar(_SNAPSHOT, {"match": match})
    return data


def unfolded_matches(connection: Connection) -> list[str]:
    return list(connection.scalars(select(unfolded.c.match)))


def build_archive(connection: Connection, match: str) -> bytes:
    """The slow half of folding, which needs no writer."""
    return pack_log(read_rows(connection, records, match))


def fold_log(connection: Connection, match: str, archive: bytes) -> None:
    """Puts the archive in the place of the rows, unless the match was folded or pruned meanwhile."""
    if connection.execute(delete(unfolded).where(unfolded.c.match == match)).rowcount:
        connection.execute(insert_once(archives, connection.dialect.name), {"match": match, "log": archive})
        connection.execute(delete(records).where(records.c.match == match))


def pack_log(log: Sequence[Record]) -> bytes:
    """Column by column, which compresses better than row by row."""
    columns = [list(map(attrgetter(name), log)) for name in Record.__struct_fields__]
    return zlib.compress(msgspec.msgpack.encode(columns))


def unpack_log(archive: bytes) -> list[Record]:
    try:
        columns = msgspec.msgpack.decode(inflate(archive, MAX_LOG_BYTES, "the log"), type=Columns)
        return list(starmap(Record, zip(*columns, strict=True)))
    except ValueError as error:
        raise DamagedError(f"the log is damaged: {error}") from None

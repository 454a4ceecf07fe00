"""Deleting old matches, and copying a database while it is in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, ColumnElement, Connection, Select, delete, exists, func, insert, select

from storage import tables
from storage.database import Database
from storage.disputes import OPEN
from storage.errors import StorageError
from storage.matches import id_floor
from storage.players import ban_in_force
from storage.rows import Row
from storage.tables import BY_MATCH, archives, bans, disputes, matches, verdicts

COPY_BATCH_ROWS = 200
UNCHECKED = "bounded"  # the verdict on reports that were believed: only an audit shows a lie among them


class PruneCounts(Row, frozen=True):
    """Of the matches started before the date. One that is spared for two reasons counts under the first."""

    matches: int
    log_bytes: int
    live: int
    disputed: int
    evidence: int


def _reasons_to_spare(now: int) -> tuple[ColumnElement[bool], ...]:
    banned = select(bans.c.player).where(ban_in_force(now))
    telling = verdicts.c.fault | (verdicts.c.verdict == UNCHECKED)
    return (
        matches.c.ended.is_(None),
        exists().where(disputes.c.match == matches.c.id, disputes.c.status == OPEN),
        matches.c.id.in_(select(verdicts.c.match).where(verdicts.c.player.in_(banned), telling)),
    )


def _prunable(before: int, now: int) -> Select[str]:
    spared = (~reason for reason in _reasons_to_spare(now))
    return select(matches.c.id).where(matches.c.id < id_floor(before), *spared)


def count_prunable(connection: Connection, before: int, now: int) -> PruneCounts:
    left, spared = select(func.count()).select_from(matches).where(matches.c.id < id_floor(before)), []
    for reason in _reasons_to_spare(now):
        spared.append(connection.scalar(left.where(reason)) or 0)
        left = left.where(~reason)
    size = select(func.sum(func.length(archives.c.log))).where(archives.c.match.in_(_prunable(before, now)))
    return PruneCounts(connection.scalar(left) or 0, connection.scalar(size) or 0, *spared)


def prune_some(connection: Connection, before: int, now: int, limit: int) -> int:
    """Deletes up to `limit` matches, so that a live server's commits can pass between two calls."""
    oldest = _prunable(before, now).order_by(matches.c.id).limit(limit)
    locked = connection.scalars(oldest.with_for_update(of=matches)).all()
    # Asked again, because a dispute may have been filed while the lock was awaited.
    ids = connection.scalars(oldest.where(matches.c.id.in_(locked))).all()
    for table in BY_MATCH:
        connection.execute(delete(table).where(table.c.match.in_(ids)))
    connection.execute(delete(matches).where(matches.c.id.in_(ids)))
    return len(ids)


def reclaim(connection: Connection) -> None:
    """Shrinks SQLite's files now, not at its next checkpoint. PostgreSQL vacuums by itself."""
    if connection.dialect.name == "sqlite":
        connection.connection.commit()  # no checkpoint runs inside a transaction
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()


def copy_tables(source: Connection, target: Connection) -> None:
    """Copies one snapshot into an empty database, of the same kind or the other."""
    for table in tables.metadata.sorted_tables:
        if target.execute(select(table).limit(1)).first() is not None:
            raise StorageError(f"the target database is not empty: it has {table.name}")
        if table is tables.nodes:  # they serve the source
            continue
        # The target numbers the bans itself, or PostgreSQL's sequence would hand out taken ids.
        columns = [column for column in table.c if column is not bans.c.id]
        query = select(*columns).order_by(*table.primary_key).execution_options(yield_per=COPY_BATCH_ROWS)
        for rows in source.execute(query).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])


def copy_snapshot(source: Connection, target: Path) -> None:
    """Writes what a read transaction sees to a new SQLite file, page by page if it can."""
    if source.dialect.name != "sqlite":
        with Database(URL.create("sqlite", database=str(target)), write=True) as new, new.write() as writing:
            copy_tables(source, writing)
        return
    target.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(target)) as file:
            source.connection.backup(file)
            file.execute("PRAGMA journal_mode=DELETE")  # or reading it would need a writable folder
    except sqlite3.Error as error:
        raise StorageError(f"cannot write {target}: {error}") from error

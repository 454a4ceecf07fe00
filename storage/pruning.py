"""Deleting old matches."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, func, select

from storage.disputes import OPEN
from storage.matches import id_floor
from storage.players import ban_in_force
from storage.rows import Row
from storage.tables import BY_MATCH, archives, bans, disputes, matches, verdicts

UNCHECKED = "bounded"  # the verdict on reports that were believed: only an audit shows a lie among them

Selection = ColumnElement[bool]  # of matches


class PruneCounts(Row, frozen=True):
    """Of the matches that were asked for. One that is spared for two reasons counts under the first."""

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


def started_before(date: int) -> Selection:
    return matches.c.id < id_floor(date)


def among(ids: Sequence[str]) -> Selection:
    return matches.c.id.in_(ids)


def _prunable(wanted: Selection, now: int) -> Select[str]:
    spared = (~reason for reason in _reasons_to_spare(now))
    return select(matches.c.id).where(wanted, *spared)


def count_prunable(connection: Connection, wanted: Selection, now: int) -> PruneCounts:
    left, spared = select(func.count()).select_from(matches).where(wanted), []
    for reason in _reasons_to_spare(now):
        spared.append(connection.scalar(left.where(reason)) or 0)
        left = left.where(~reason)
    size = select(func.sum(func.length(archives.c.log))).where(archives.c.match.in_(_prunable(wanted, now)))
    return PruneCounts(connection.scalar(left) or 0, connection.scalar(size) or 0, *spared)


def prunable_ids(connection: Connection, wanted: Selection, now: int) -> list[str]:
    return list(connection.scalars(_prunable(wanted, now).order_by(matches.c.id)))


def delete_matches(connection: Connection, wanted: Sequence[str], now: int) -> Sequence[str]:
    """Returns those that it did not have to spare."""
    locked = connection.scalars(select(matches.c.id).where(among(wanted)).with_for_update()).all()
    # Asked again, because a dispute may have been filed while the lock was awaited.
    ids = connection.scalars(_prunable(among(locked), now)).all()
    for table in BY_MATCH:
        connection.execute(delete(table).where(table.c.match.in_(ids)))
    connection.execute(delete(matches).where(matches.c.id.in_(ids)))
    return ids


def reclaim(connection: Connection) -> None:
    """Shrinks SQLite's files now, not at its next checkpoint. PostgreSQL vacuums by itself."""
    if connection.dialect.name == "sqlite":
        connection.connection.commit()  # no checkpoint runs inside a transaction
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()

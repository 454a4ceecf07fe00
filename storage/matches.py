"""The searchable index of matches, their seats and their verdicts."""

import re
import secrets
from collections.abc import Sequence

from sqlalchemy import Connection, exists, func, select, union

from storage.rows import Row, fetch, fetch_one, select_as
from storage.tables import BY_MATCH, matches, seats, verdicts

ID_DATE_DIGITS = 11


class MatchRow(Row, frozen=True):
    id: str
    room: str
    mode: str
    started: int
    ended: int | None = None
    ending: str | None = None
    rounds: int | None = None
    receipt: bytes | None = None


class SeatRow(Row, frozen=True):
    match: str
    seat: int
    player: str | None  # None for a bot
    name: str


class VerdictRow(Row, frozen=True):
    match: str
    seq: int  # of its record
    battle: str
    round: int
    player: str | None
    verdict: str
    fault: bool  # proven against the player
    detail: str


class MatchFilter(Row, frozen=True, kw_only=True):
    player: str | None = None
    verdict: str | None = None  # with `player`: one that this player got
    since: int | None = None  # started at or after
    until: int | None = None  # started before
    before: str | None = None  # the last id of the previous page
    limit: int = 50


def new_match_id(started: int) -> str:
    """Begins with the date, so every index that holds the id is also in date order."""
    return id_floor(started) + secrets.token_hex(4)


def is_match_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{19}", text) is not None


def id_floor(date: int) -> str:
    """Sorts before the ids of all matches started at or after the date, and after all others."""
    return f"{min(max(date, 0), 16**ID_DATE_DIGITS - 1):0{ID_DATE_DIGITS}x}"


def find_match(connection: Connection, match: str) -> MatchRow | None:
    return fetch_one(connection, MatchRow, select_as(MatchRow, matches, matches.c.id == match))


def unfinished_matches(connection: Connection) -> list[MatchRow]:
    return fetch(connection, MatchRow, select_as(MatchRow, matches, matches.c.ended.is_(None)))


def search_matches(connection: Connection, wanted: MatchFilter) -> list[MatchRow]:
    """Newest first. Each kind of filter walks one index and stops at the limit."""
    if wanted.verdict is not None:
        column, conditions = verdicts.c.match, [verdicts.c.verdict == wanted.verdict]
        if wanted.player is not None:
            conditions.append(verdicts.c.player == wanted.player)
    elif wanted.player is not None:
        column, conditions = seats.c.match, [seats.c.player == wanted.player]
    else:
        column, conditions = matches.c.id, []
    if wanted.since is not None:
        conditions.append(column >= id_floor(wanted.since))
    if wanted.until is not None:
        conditions.append(column < id_floor(wanted.until))
    if wanted.before is not None:
        conditions.append(column < wanted.before)
    ids = select(column).where(*conditions).distinct().order_by(column.desc()).limit(wanted.limit)
    query = select_as(MatchRow, matches, matches.c.id.in_(ids.correlate(None))).order_by(matches.c.id.desc())
    return fetch(connection, MatchRow, query)


def all_match_ids(connection: Connection) -> list[str]:
    """Oldest first. It looks in every table, so neither deleting rows nor inventing some hides a match."""
    ids = union(select(matches.c.id), *(select(table.c.match) for table in BY_MATCH))
    return sorted(map(str, connection.scalars(ids)))


def has_rows(connection: Connection, match: str) -> bool:
    return any(connection.scalar(select(exists().where(table.c.match == match))) for table in BY_MATCH)


def seats_of(connection: Connection, ids: Sequence[str]) -> list[SeatRow]:
    query = select_as(SeatRow, seats, seats.c.match.in_(ids)).order_by(seats.c.match, seats.c.seat)
    return fetch(connection, SeatRow, query)


def verdicts_of(connection: Connection, match: str) -> list[VerdictRow]:
    query = select_as(VerdictRow, verdicts, verdicts.c.match == match).order_by(verdicts.c.seq)
    return fetch(connection, VerdictRow, query)


def verdict_counts(connection: Connection, ids: Sequence[str]) -> dict[str, dict[str, int]]:
    """By match, then by verdict."""
    counts: dict[str, dict[str, int]] = {match: {} for match in ids}
    groups = verdicts.c.match, verdicts.c.verdict
    query = select(*groups, func.count()).where(verdicts.c.match.in_(ids)).group_by(*groups)
    for match, verdict, count in connection.execute(query):
        counts[match][verdict] = count
    return counts


def verdict_history(
    connection: Connection, player: str, *, faults_only: bool = False, limit: int = 100
) -> list[VerdictRow]:
    """Newest first."""
    query = select_as(VerdictRow, verdicts, verdicts.c.player == player)
    if faults_only:
        query = query.where(verdicts.c.fault)
    newest = query.order_by(verdicts.c.match.desc(), verdicts.c.seq.desc())
    return fetch(connection, VerdictRow, newest.limit(limit))


def player_verdict_counts(connection: Connection, player: str) -> dict[str, int]:
    query = select(verdicts.c.verdict, func.count()).where(verdicts.c.player == player)
    return dict(connection.execute(query.group_by(verdicts.c.verdict)).all())


def fault_count(connection: Connection, player: str, since: int = 0) -> int:
    """Proven faults in matches started at or after a date, such as that of the player's last ban."""
    proven = verdicts.c.player == player, verdicts.c.fault, verdicts.c.match >= id_floor(since)
    return connection.scalar(select(func.count()).select_from(verdicts).where(*proven)) or 0


def count_matches(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(matches)) or 0

"""The searchable index of matches, their seats and their verdicts."""

import re
import secrets
from collections.abc import Sequence

from sqlalchemy import Connection, LargeBinary, case, cast, func, select, tuple_, union

from storage.disputes import upheld_on
from storage.public_log import unpruned_matches
from storage.rows import Row, fetch, fetch_one, select_as
from storage.tables import BY_MATCH, faults, log_entries, matches, seats, verdicts

ID_DATE_DIGITS = 11
SET_ASIDE = "set_aside"
PENDING = "pending"  # sealed, and not yet audited
FEW_VERDICTS = 5000  # up to so many, their matches are sorted; beyond, the newest are tried in turn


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
    id: str | None = None
    audit: str | None = None  # an outcome, or PENDING
    player: str | None = None
    verdict: str | None = None  # with `player`: one that this player got
    since: int | None = None  # started at or after
    until: int | None = None  # started before
    before: str | None = None  # the last id of the previous page
    limit: int = 50


def new_match_id(started: int) -> str:
    """Begins with the date, so that a range of dates is a range of ids. It gives no order: clocks step."""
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
    """Newest first."""
    query = select_as(MatchRow, matches)
    if wanted.verdict is not None:
        given = select(verdicts.c.match).where(verdicts.c.verdict == wanted.verdict)
        if wanted.player is not None:
            given = given.where(verdicts.c.player == wanted.player)
        many = connection.scalar(given.offset(FEW_VERDICTS).limit(1)) is not None
        tried = given.where(verdicts.c.match == matches.c.id).exists()
        query = query.where(tried if many else matches.c.id.in_(given))
    elif wanted.player is not None:
        query = query.where(matches.c.id.in_(select(seats.c.match).where(seats.c.player == wanted.player)))
    if wanted.id is not None:
        query = query.where(matches.c.id == wanted.id)
    if wanted.audit == PENDING:
        query = query.where(matches.c.audit.is_(None), matches.c.ended.is_not(None))
    elif wanted.audit is not None:
        query = query.where(matches.c.audit == wanted.audit)
    if wanted.since is not None:
        query = query.where(matches.c.id >= id_floor(wanted.since))
    if wanted.until is not None:
        query = query.where(matches.c.id < id_floor(wanted.until))
    order = matches.c.number, matches.c.id
    if wanted.before is not None:
        last = connection.scalar(select(matches.c.number).where(matches.c.id == wanted.before))
        pruned = last is None
        query = query.where(
            matches.c.id < wanted.before if pruned else tuple_(*order) < (last, wanted.before)
        )
    return fetch(connection, MatchRow, query.order_by(*(each.desc() for each in order)).limit(wanted.limit))


def all_match_ids(connection: Connection) -> list[str]:
    """By date. It looks in every table, so neither deleting rows nor inventing some hides a match."""
    ids = union(select(matches.c.id), unpruned_matches(), *(select(table.c.match) for table in BY_MATCH))
    if connection.dialect.name != "sqlite":
        return sorted(connection.scalars(ids))
    # SQLite stores any bytes as text, and its driver fails the whole query on one that is not UTF-8.
    stored = connection.scalars(select(cast(ids.subquery().c[0], LargeBinary)))
    return sorted({each.decode(errors="backslashreplace") for each in stored})


def has_rows(connection: Connection, match: str) -> bool:
    places = [select(table.c.match).where(table.c.match == match) for table in BY_MATCH]
    places.append(unpruned_matches().where(log_entries.c.match == match))
    return any(connection.scalar(select(each.exists())) for each in places)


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
    newest = query.outerjoin(matches, matches.c.id == verdicts.c.match).order_by(
        matches.c.number.desc(), verdicts.c.match.desc(), verdicts.c.seq.desc()
    )
    return fetch(connection, VerdictRow, newest.limit(limit))


def player_verdict_counts(connection: Connection, player: str) -> dict[str, int]:
    """An accusation that was set aside counts under that name."""
    same = faults.c.match == verdicts.c.match, faults.c.seq == verdicts.c.seq
    excused = select(faults.c.seq).where(*same, faults.c.excused).exists()
    kind = case((verdicts.c.fault & (upheld_on(verdicts) | excused), SET_ASIDE), else_=verdicts.c.verdict)
    kinds = select(kind.label("kind")).where(verdicts.c.player == player).subquery()
    return dict(connection.execute(select(kinds.c.kind, func.count()).group_by(kinds.c.kind)).all())


def audits_of(connection: Connection, ids: Sequence[str]) -> dict[str, tuple[str | None, str | None]]:
    """The outcome and the first finding, by match."""
    query = select(*matches.c["id", "audit", "audit_finding"]).where(matches.c.id.in_(ids))
    return {match: (outcome, finding) for match, outcome, finding in connection.execute(query)}


def count_matches(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(matches)) or 0

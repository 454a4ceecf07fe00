"""Proven faults of players: accusing verdicts, and lies that an audit found in reports that were believed."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select, tuple_, update

from storage.disputes import upheld_on
from storage.matches import id_floor
from storage.rows import Row, fetch, insert_once
from storage.tables import bans, faults, players, seats, verdicts

LIE = "lie"
BELIEVED = ("verified", "bounded")  # verdicts

_SET_ASIDE = or_(faults.c.excused, upheld_on(faults))


class NewFault(Row, frozen=True):
    match: str
    seq: int  # of the record of its verdict, or of the false report
    player: str
    battle: str
    round: int
    kind: str  # the verdict, or LIE
    detail: str


class Fault(NewFault, frozen=True):
    noticed: int | None  # when it was announced and counted
    build: str
    failure: str  # faults that have the same are alike
    ban: int | None  # that rests on it
    set_aside: bool  # by an upheld dispute, or as a broken client's


class FailureCount(Row, frozen=True):
    build: str
    failure: str
    faults: int
    players: int
    last: int


def _select(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    return select(*faults.c[Fault.__struct_fields__[:-1]], _SET_ASIDE).where(*conditions)


def _among(rows: Sequence[NewFault]) -> ColumnElement[bool]:
    return tuple_(faults.c.match, faults.c.seq).in_([(row.match, row.seq) for row in rows])


def faults_of(connection: Connection, player: str, limit: int) -> list[Fault]:
    """Newest first."""
    newest = _select(faults.c.player == player).order_by(faults.c.match.desc(), faults.c.seq.desc())
    return fetch(connection, Fault, newest.limit(limit))


def counting_faults(connection: Connection, player: str) -> list[Fault]:
    """Those that stand, in the matches that the player began after their last ban."""
    answered = select(seats.c.match).where(seats.c.player == player, seats.c.ban.is_not(None))
    own = faults.c.player == player, ~_SET_ASIDE, faults.c.match.not_in(answered)
    return fetch(connection, Fault, _select(*own))


def grounds_of(connection: Connection, player: str, ban: int) -> list[Fault]:
    """The faults on which a ban rests, as far as they stand."""
    return fetch(connection, Fault, _select(faults.c.player == player, faults.c.ban == ban, ~_SET_ASIDE))


def rest_on(connection: Connection, ban: int, grounds: Sequence[Fault]) -> None:
    """It also takes their matches over from a ban that it replaces, so that undoing it frees them."""
    connection.execute(update(faults).where(_among(grounds)).values(ban=ban))
    for match, player in {(each.match, each.player) for each in grounds}:
        connection.execute(
            update(seats).where(seats.c.match == match, seats.c.player == player).values(ban=ban)
        )


def count_again(connection: Connection, player: str, ban: int) -> None:
    """For a ban that is undone: the faults that it answered count toward the next one."""
    for table in (seats, faults):
        connection.execute(update(table).where(table.c.player == player, table.c.ban == ban).values(ban=None))


def excuse(connection: Connection, rows: Sequence[Fault]) -> None:
    connection.execute(update(faults).where(_among(rows)).values(excused=True))


def unnoticed_faults(connection: Connection, limit: int) -> list[Fault]:
    query = _select(faults.c.noticed.is_(None)).order_by(faults.c.match, faults.c.seq)
    return fetch(connection, Fault, query.limit(limit))


def add_lies(connection: Connection, lies: Sequence[NewFault], noticed: int | None) -> None:
    for each in lies:
        row = asdict(each) | {"noticed": noticed, "failure": LIE}
        connection.execute(insert_once(faults, connection.dialect.name).values(row))


def mark_noticed(
    connection: Connection, fault: NewFault, failure: str, established: bool, now: int
) -> str | None:
    """Gives its build, or None if another node was first. A lie is found late, so it takes its seat's."""
    seated = select(seats.c.build).where(seats.c.match == fault.match, seats.c.player == fault.player)
    build = seated if fault.kind == LIE else select(players.c.build).where(players.c.id == fault.player)
    noticing = update(faults).where(faults.c.match == fault.match, faults.c.seq == fault.seq)
    values = {"failure": failure, "established": established, "noticed": now}
    noticing = noticing.values(build=func.coalesce(build.scalar_subquery(), ""), **values)
    named: str | None = connection.scalar(
        noticing.where(faults.c.noticed.is_(None)).returning(faults.c.build)
    )
    return named


def has_honest_past(connection: Connection, player: str, before: int, least: int) -> bool:
    """Whether they reported truly in so many matches that began before a date, and served no ban."""
    believed = verdicts.c.player == player, verdicts.c.verdict.in_(BELIEVED)
    old = select(verdicts.c.match).where(*believed, verdicts.c.match < id_floor(before)).distinct()
    served = select(bans.c.id).where(bans.c.player == player, bans.c.lifted.is_(None))
    return len(connection.execute(old.limit(least)).all()) == least and not connection.scalar(served.limit(1))


def _alike(build: str, failure: str, since: int) -> ColumnElement[bool]:
    return and_(faults.c.build == build, faults.c.failure == failure, faults.c.noticed >= since)


def established_with(connection: Connection, build: str, failure: str, since: int, limit: int) -> list[str]:
    """Established players who failed so, but for those whom a person has banned for it."""
    judged = select(bans.c.id).where(bans.c.id == faults.c.ban, ~bans.c.automatic).exists()
    query = select(faults.c.player).where(_alike(build, failure, since), faults.c.established, ~judged)
    return list(connection.scalars(query.distinct().limit(limit)))


def banned_automatically_for(connection: Connection, build: str, failure: str, since: int) -> list[str]:
    resting = select(bans.c.id).where(bans.c.id == faults.c.ban, bans.c.automatic, bans.c.lifted.is_(None))
    query = select(faults.c.player).where(_alike(build, failure, since), resting.exists())
    return list(connection.scalars(query.distinct()))


def count_failures(connection: Connection, since: int, limit: int) -> list[FailureCount]:
    """Those of the most players first."""
    people = func.count(faults.c.player.distinct())
    counts = select(faults.c.build, faults.c.failure, func.count(), people, func.max(faults.c.noticed))
    counts = counts.where(faults.c.noticed >= since).group_by(faults.c.build, faults.c.failure)
    return fetch(connection, FailureCount, counts.order_by(people.desc(), faults.c.build).limit(limit))


def liars_in(connection: Connection, ids: Sequence[str]) -> dict[str, list[str]]:
    """By match."""
    found: dict[str, list[str]] = {match: [] for match in ids}
    query = select(faults.c.match, faults.c.player).where(faults.c.match.in_(ids), faults.c.kind == LIE)
    for match, player in connection.execute(query.distinct().order_by(faults.c.player)):
        found[match].append(player)
    return found


def standing_fault_counts(connection: Connection, ids: Sequence[str]) -> dict[str, int]:
    """By player, whether or not a ban has answered them."""
    query = select(faults.c.player, func.count()).where(faults.c.player.in_(ids), ~_SET_ASIDE)
    return dict(connection.execute(query.group_by(faults.c.player)).all())

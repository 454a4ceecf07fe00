"""Pages of matches and disputes, as the API and the commands show them."""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from sqlalchemy import Connection

from referee.protocol.battle import VerdictKind
from referee.protocol.signatures import Signature
from referee.record.disputes import Case, Filing, GivenRuling, read_dispute_chain
from referee.record.entries import Seat
from referee.record.errors import RecordError
from storage import matches
from storage.disputes import DisputeRow, list_disputes
from storage.errors import DamagedError
from storage.faults import liars_in
from storage.players import players_by_id

MAX_PAGE = 1000

Limit = Annotated[int, Meta(ge=1, le=MAX_PAGE)]
Offset = Annotated[int, Meta(ge=0, lt=2**31)]
RowId = Annotated[int, Meta(ge=1, lt=2**31)]


class PageQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    offset: Offset = 0
    limit: Limit = 50


class MatchQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str | None = None
    audit: Literal["verified", "fault", "incomplete", "pending"] | None = None
    player: str | None = None
    verdict: VerdictKind | None = None
    since: int | None = None
    until: int | None = None
    before: str | None = None
    limit: Limit = 50


class DisputeQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    status: Literal["open", "upheld", "rejected"] | None = None
    match: str | None = None
    player: str | None = None
    offset: Offset = 0
    limit: Limit = 50


class MatchLine(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    room: str
    mode: str
    started: int
    ended: int | None
    ending: str | None
    rounds: int | None
    seats: list[Seat]
    verdicts: dict[str, int]
    audit: str | None  # the outcome of the background audit, once there is one
    finding: str | None  # its first
    liars: list[str]  # players whose false reports were believed


class DisputeLine(msgspec.Struct, frozen=True, kw_only=True):
    """A dispute with its rulings. One whose record is `damaged` has only what the index says of it."""

    id: str
    match: str
    seq: int
    filed: int
    status: str
    player: str
    name: str | None
    filing: Filing | None = None
    signature: Signature | None = None
    rulings: list[GivenRuling] = []
    damaged: str | None = None


def names_by_id(connection: Connection, ids: Iterable[str]) -> dict[str, str]:
    return {each.id: each.name for each in players_by_id(connection, list(set(ids)))}


def match_filter(query: MatchQuery) -> matches.MatchFilter:
    return matches.MatchFilter(**msgspec.to_builtins(query))


def match_page(connection: Connection, query: MatchQuery) -> list[MatchLine]:
    return match_lines(connection, matches.search_matches(connection, match_filter(query)))


def many_matches(connection: Connection, query: MatchQuery, most: int | None) -> list[MatchLine]:
    """Page after page, up to `most`."""
    lines: list[MatchLine] = []
    while True:
        limit = MAX_PAGE if most is None else min(MAX_PAGE, most - len(lines))
        page = match_page(connection, msgspec.structs.replace(query, limit=limit))
        lines += page
        if len(page) < MAX_PAGE:
            return lines
        query = msgspec.structs.replace(query, before=page[-1].id)


def match_lines(connection: Connection, rows: list[matches.MatchRow]) -> list[MatchLine]:
    ids = [row.id for row in rows]
    seats: dict[str, list[Seat]] = {match: [] for match in ids}
    for seat in matches.seats_of(connection, ids):
        seats[seat.match].append(Seat(player=seat.player, name=str(seat.name)))  # SQLite keeps any type
    counts, audits = matches.verdict_counts(connection, ids), matches.audits_of(connection, ids)
    liars = liars_in(connection, ids)
    return [
        MatchLine(
            id=row.id,
            room=row.room,
            mode=row.mode,
            started=row.started,
            ended=row.ended,
            ending=row.ending,
            rounds=row.rounds,
            seats=seats[row.id],
            verdicts=counts[row.id],
            audit=audits[row.id][0],
            finding=audits[row.id][1],
            liars=liars[row.id],
        )
        for row in rows
    ]


def dispute_page(connection: Connection, query: DisputeQuery) -> list[DisputeLine]:
    rows = list_disputes(connection, **msgspec.structs.asdict(query))
    names = names_by_id(connection, (row.player for row in rows))
    chains = {match: _cases_or_damage(connection, match) for match in {row.match for row in rows}}
    return [_dispute_line(row, names.get(row.player), chains[row.match]) for row in rows]


def _cases_or_damage(connection: Connection, match: str) -> dict[int, Case] | str:
    try:
        return read_dispute_chain(connection, match).cases
    except RecordError as error:
        return f"record {error.seq} of this match's disputes does not hold: {error}"
    except DamagedError as error:
        return str(error)


def _dispute_line(row: DisputeRow, name: str | None, cases: dict[int, Case] | str) -> DisputeLine:
    if isinstance(cases, dict) and row.seq in cases:
        return DisputeLine(
            **msgspec.structs.asdict(msgspec.structs.replace(cases[row.seq], name=name)), player=row.player
        )
    return DisputeLine(
        id=f"{row.match}-{row.seq}",
        match=row.match,
        seq=row.seq,
        filed=row.filed,
        status=row.status,
        player=row.player,
        name=name,
        damaged=cases if isinstance(cases, str) else "its record is missing",
    )

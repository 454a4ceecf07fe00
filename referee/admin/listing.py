"""Pages of matches and disputes, as the API and the commands show them."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from sqlalchemy import Connection

from referee.protocol.battle import VerdictKind
from referee.record.disputes import Case, cases_of
from referee.record.entries import Seat
from storage import matches
from storage.disputes import list_disputes

MAX_PAGE = 1000

Limit = Annotated[int, Meta(ge=1, le=MAX_PAGE)]


class MatchQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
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
    offset: Annotated[int, Meta(ge=0, lt=2**31)] = 0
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


def match_page(connection: Connection, query: MatchQuery) -> list[MatchLine]:
    return match_lines(
        connection, matches.search_matches(connection, matches.MatchFilter(**msgspec.to_builtins(query)))
    )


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
    counts = matches.verdict_counts(connection, ids)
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
        )
        for row in rows
    ]


def dispute_page(connection: Connection, query: DisputeQuery) -> list[Case]:
    return cases_of(connection, list_disputes(connection, **msgspec.structs.asdict(query)))

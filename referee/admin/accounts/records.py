"""Leaderboards and profiles. They count only matches that the background audit found `verified`."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace
from sqlalchemy import Connection

from referee.admin.accounts.replays import record_link
from referee.admin.players import require_player
from referee.names import distinct_name
from rules.match.views import Difficulty, GameMode
from rules.refusal import Code, require
from sim.model import Model
from storage import results
from storage.clock import now_ms
from storage.players import PlayerRow
from storage.results import Board, BoardCount, RecordRow

LATEST_SHOWN = 20


class BoardQuery(Model, frozen=True, kw_only=True):
    pack: str
    mode: GameMode
    difficulty: Difficulty
    offset: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 50


class RecordLine(Model, frozen=True, kw_only=True):
    player: str
    name: str
    match: str
    replay: str  # for `/api/replays/LINK`
    ended: int
    pack: str
    mode: str
    difficulty: str
    left: bool
    victory: bool
    hidden_cleared: bool
    rounds: int  # passed
    life: int
    people: int
    bots: int
    autoplayed: int  # rounds


class BoardRecord(Model, frozen=True, kw_only=True):
    matches: int
    victories: int
    best: RecordLine


class Profile(Model, frozen=True, kw_only=True):
    player: str
    name: str
    listed: bool
    boards: list[BoardRecord]
    latest: list[RecordLine]


def listed_boards(db: Connection) -> list[BoardCount]:
    return results.board_counts(db, now_ms())


def leaderboard(query: BoardQuery, db: Connection) -> list[RecordLine]:
    board, lines = Board(query.pack, query.mode.value, query.difficulty.value), list[RecordLine]()
    for row in results.leaders(db, board, now_ms(), query.offset, query.limit):
        lines.append(_line(row, distinct_name(row.name, (each.name for each in lines))))
    return lines


def profile(player: PlayerRow, db: Connection) -> Profile:
    bests = {(row.pack, row.mode, row.difficulty): row for row in results.bests_of(db, player.id)}
    return Profile(
        player=player.id,
        name=player.name,
        listed=player.listed,
        boards=[
            BoardRecord(matches=each.matches, victories=each.victories, best=_line(best, player.name))
            for each in results.board_counts(db, now_ms(), player.id)
            if (best := bests.get((each.pack, each.mode, each.difficulty)))
        ],
        latest=[_line(row, player.name) for row in results.latest_of(db, player.id, LATEST_SHOWN)],
    )


def public_profile(player: str, db: Connection) -> Profile:
    require(results.public_names(db, [player], now_ms()), Code.NOT_FOUND, "this player is not listed")
    return profile(require_player(db, player), db)


def _line(row: RecordRow, name: str) -> RecordLine:
    shared = {field: getattr(row, field) for field in RecordLine.__struct_fields__ if field != "replay"}
    return replace(RecordLine(**shared, replay=record_link(row)), name=name)

"""How each person's match ended, as an index of the logs, and the records that are drawn from it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, delete, func, select, update

from storage.players import ban_in_force
from storage.rows import Row, fetch, insert_rows, select_as
from storage.tables import bans, matches, players, results

VERIFIED = "verified"


class ResultRow(Row, frozen=True):
    match: str
    seat: int
    player: str
    pack: str
    mode: str  # solo or coop
    difficulty: str
    left: bool
    victory: bool
    hidden_cleared: bool
    rounds: int  # that they passed
    eliminated_round: int | None
    life: int
    people: int
    bots: int
    autoplayed: int | None = None  # rounds; none until an audit has written the row from the log


class Board(Row, frozen=True):
    pack: str
    mode: str
    difficulty: str


class RecordRow(ResultRow, frozen=True, kw_only=True):
    name: str
    ended: int


class BoardCount(Board, frozen=True):
    players: int
    matches: int  # one for each of those players' seats
    victories: int
    latest: int


_BOARD = results.c.pack, results.c.mode, results.c.difficulty
_MERITS = "hidden_cleared", "victory", "rounds", "life"  # the weightiest first
_JOINED = results.join(players, players.c.id == results.c.player).join(
    matches, matches.c.id == results.c.match
)
_AUDITED = matches.c.audit == VERIFIED, results.c.autoplayed.is_not(None)


def replace_results(connection: Connection, match: str, rows: Sequence[ResultRow]) -> None:
    connection.execute(delete(results).where(results.c.match == match))
    insert_rows(connection, results, rows)


def results_in(connection: Connection, player: str, ids: Sequence[str]) -> list[ResultRow]:
    query = select_as(ResultRow, results, results.c.player == player, results.c.match.in_(ids))
    return fetch(connection, ResultRow, query)


def set_listed(connection: Connection, player: str, listed: bool) -> None:
    connection.execute(update(players).where(players.c.id == player).values(listed=listed))


def _public(now: int) -> ColumnElement[bool]:
    """Whoever chose to be listed, unless they are banned."""
    banned = select(bans.c.id).where(bans.c.player == players.c.id, ban_in_force(now)).exists()
    return (players.c.listed == True) & ~banned  # noqa: E712 (only a comparison uses the index)


def public_names(connection: Connection, ids: Sequence[str], now: int) -> dict[str, str]:
    """By id, of those who are listed."""
    query = select(players.c.id, players.c.name).where(players.c.id.in_(ids), _public(now))
    return dict(connection.execute(query).all())


def _records(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    columns = select_as(ResultRow, results).add_columns(players.c.name, matches.c.ended)
    return columns.select_from(_JOINED).where(*_AUDITED, *conditions)


def _fetch(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[RecordRow]:
    return [RecordRow(**row) for row in connection.execute(query).mappings()]


def _best(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    """Each player's best on each board, best first. Of two that are alike, the earlier match is better."""

    def by_merit(columns: Any) -> list[Any]:
        return [*(columns[name].desc() for name in _MERITS), columns.match, columns.seat]

    place = func.row_number().over(partition_by=(results.c.player, *_BOARD), order_by=by_merit(results.c))
    ranked = _records(*conditions).add_columns(place.label("place")).subquery()
    best = select(*ranked.c[RecordRow.__struct_fields__]).where(ranked.c.place == 1)
    return best.order_by(*by_merit(ranked.c))


def leaders(connection: Connection, board: Board, now: int, offset: int, limit: int) -> list[RecordRow]:
    on_board = (column == getattr(board, column.name) for column in _BOARD)
    return _fetch(connection, _best(*on_board, _public(now)).offset(offset).limit(limit))


def bests_of(connection: Connection, player: str) -> list[RecordRow]:
    return _fetch(connection, _best(results.c.player == player))


def latest_of(connection: Connection, player: str, limit: int) -> list[RecordRow]:
    query = _records(results.c.player == player).order_by(matches.c.number.desc())
    return _fetch(connection, query.limit(limit))


def public_record(connection: Connection, match: str, seat: int, now: int) -> RecordRow | None:
    query = _records(results.c.match == match, results.c.seat == seat, _public(now))
    return next(iter(_fetch(connection, query)), None)


def board_counts(connection: Connection, now: int, player: str | None = None) -> list[BoardCount]:
    """Of one player, or of all who are listed. The board that was played last comes first."""
    latest = func.max(matches.c.ended)
    counts = func.count(results.c.player.distinct()), func.count(), func.count(case((results.c.victory, 1)))
    whose = _public(now) if player is None else results.c.player == player
    query = select(*_BOARD, *counts, latest).select_from(_JOINED).where(*_AUDITED, whose)
    return fetch(connection, BoardCount, query.group_by(*_BOARD).order_by(latest.desc(), *_BOARD))

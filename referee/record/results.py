"""The index rows that say how a match ended for each person in it."""

from collections.abc import Mapping
from typing import Any

import msgspec

from referee.record.entries import Header, logged_result, read_header
from referee.record.errors import RecordError
from storage.logs import Record
from storage.results import ResultRow


class _Seat(msgspec.Struct, rename="camel"):
    left: bool
    victory: bool
    rounds_passed: int
    eliminated_round: int | None
    lp: int


class _Result(msgspec.Struct, rename="camel"):
    """The part of `m.result` that every release has logged."""

    mode: str
    difficulty: str
    hidden_cleared: bool
    team_lp: int | None
    players: list[_Seat]


def result_rows(match: str, header: Header, result: Mapping[str, Any]) -> list[ResultRow]:
    """Whoever left has no share in what the team did afterwards."""
    whole = msgspec.convert(result, _Result)
    people = sum(seat.player is not None for seat in header.seats)
    return [
        ResultRow(
            match=match,
            seat=number,
            player=seat.player,
            pack=header.pack,
            mode=whole.mode,
            difficulty=whole.difficulty,
            left=own.left,
            victory=own.victory and not own.left,
            hidden_cleared=whole.hidden_cleared and own.victory and not own.left,
            rounds=own.rounds_passed,
            eliminated_round=own.eliminated_round,
            life=max(0, (own.lp if whole.team_lp is None else whole.team_lp) if stayed else 0),
            people=people,
            bots=len(header.seats) - people,
        )
        for number, (seat, own) in enumerate(zip(header.seats, whole.players, strict=True))
        for stayed in [not own.left and own.eliminated_round is None]
        if seat.player is not None
    ]


def logged_result_rows(log: list[Record]) -> list[ResultRow]:
    """None for a match that was not played out. Raises `RecordError`."""
    header, result = read_header(log), logged_result(log)
    try:
        return [] if result is None else result_rows(log[0].match, header, result)
    except ValueError as error:
        raise RecordError(len(log) - 2, f"the result cannot be read: {error}") from None

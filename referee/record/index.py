"""The search rows that a record stands for. The server stores them, and an audit derives them again."""

from collections.abc import Sequence

from referee.protocol import canonical
from referee.protocol.battle import Verdict
from referee.protocol.receipts import Receipt
from referee.record.entries import Header, Seat
from storage.logs import Record
from storage.matches import MatchRow, SeatRow, VerdictRow
from storage.writes import FinishMatch


def match_row(match: str, header: Header) -> MatchRow:
    return MatchRow(match, header.room, header.mode, header.started)


def seat_rows(match: str, header: Header) -> list[SeatRow]:
    return [SeatRow(match, number, seat.player, seat.name) for number, seat in enumerate(header.seats)]


def seats_agree(rows: list[SeatRow], match: str, seats: Sequence[Seat]) -> bool:
    """A row's name is blank once its player was erased."""
    return len(rows) == len(seats) and all(
        row == SeatRow(match, number, seat.player, row.name and seat.name)
        for number, (row, seat) in enumerate(zip(rows, seats, strict=True))
    )


def verdict_row(record: Record, header: Header, verdict: Verdict) -> VerdictRow:
    players = {number: seat.player for number, seat in enumerate(header.seats)}
    return VerdictRow(
        match=record.match,
        seq=record.seq,
        battle=verdict.battle_id,
        round=verdict.round,
        player=None if verdict.seat is None else players.get(verdict.seat),
        verdict=verdict.verdict.value,
        fault=verdict.verdict.accuses,
        detail=verdict.detail.replace("\0", ""),  # PostgreSQL's text cannot hold it
    )


def finish_row(receipt: Receipt) -> FinishMatch:
    sealed = receipt.statement
    return FinishMatch(
        sealed.match, sealed.ended, sealed.ending.value, sealed.rounds, canonical.encode(receipt)
    )

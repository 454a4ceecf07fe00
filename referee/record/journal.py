"""The growing end of a log: entries go in, and writes for the database come out."""

from collections.abc import Sequence

from msgspec import to_builtins
from msgspec.structs import replace

from referee.protocol import canonical
from referee.protocol.battle import Verdict
from referee.protocol.receipts import Receipt, SealKind, SealStatement
from referee.protocol.signatures import Purpose
from referee.record import index, limits
from referee.record.chain import Chain
from referee.record.entries import Header, State, body_of, kind_of
from referee.record.keys import Keyring
from referee.record.public_entries import DeviceEntry, seal_entry, start_entries
from referee.record.results import result_rows
from referee.record.seats import LoggedKey, LoggedNonce, LoggedSignature, SeatStanding
from rules.api import Act
from rules.match.views import ResultView
from storage.logs import Record
from storage.writes import Write


class Journal:
    def __init__(self, header: Header, header_body: bytes, chain: Chain) -> None:
        self.header = header
        self.header_body = header_body
        self.chain = chain
        self.seats = [
            SeatStanding.first(chain.match, seat, each.key) for seat, each in enumerate(header.seats)
        ]
        self.receipt: Receipt | None = None
        self.writes: list[Write] = []
        self._last_seat: int | None = None

    @classmethod
    def begin(cls, match: str, header: Header, names: Sequence[str]) -> "Journal":
        journal = cls(header, canonical.encode(header), Chain(match))
        rows = zip(index.seat_rows(match, header), names, strict=True)
        journal.writes += [index.match_row(match, header), *(replace(row, name=name) for row, name in rows)]
        journal.append(0, header)
        keys = [(seat.player, seat.key) for seat in header.seats if seat.player and seat.key]
        journal.writes += start_entries(match, journal.chain.head, keys)
        return journal

    def append(self, at: int, entry: object) -> None:
        if self.receipt is not None:
            raise RuntimeError(f"match {self.chain.match} is sealed")
        record = self.chain.append(at, kind_of(entry), body_of(entry))
        self.writes.append(record)
        self.count(record, entry)
        if type(entry) is Verdict:
            self.writes.append(index.verdict_row(record, self.header, entry))
        elif type(entry) is ResultView:
            self.writes += result_rows(record.match, self.header, to_builtins(entry))
        elif type(entry) is LoggedKey and (player := self.header.seats[entry.seat].player):
            self.writes.append(DeviceEntry(player=player, key=entry.key).queued())

    def count(self, record: Record, entry: object) -> None:
        """Brings the seats' standing up to a record. The state after an input counts for its seat."""
        if type(entry) is not State:
            self._last_seat = getattr(entry, "seat", None)
        if self._last_seat is None:
            return
        seat = self.seats[self._last_seat]
        seat.logged_bytes += limits.RECORD_BYTES + len(record.body)
        if type(entry) is Act:
            if entry.rid is not None:
                seat.add_intent(entry.rid, record.body)
            return
        match entry:
            case LoggedSignature():
                seat.signed_up_to = entry.up_to
            case LoggedKey():
                seat.key = entry.key
            case LoggedNonce():
                seat.nonce = entry.nonce

    def has_room_for(self, seat: int) -> bool:
        return self.seats[seat].logged_bytes < limits.MAX_SEAT_BYTES

    def seal(
        self, at: int, keyring: Keyring, *, ended: int, ending: SealKind, rounds: int, reason: str
    ) -> Receipt:
        statement = SealStatement(
            match=self.chain.match,
            records=self.chain.length,
            head=self.chain.head.hex(),
            at=at,
            ended=ended,
            ending=ending,
            rounds=rounds,
            reason=reason,
        )
        receipt = Receipt(statement=statement, signature=keyring.sign(Purpose.SEAL, statement))
        self.append(at, receipt)
        self.receipt = receipt
        self.writes += [index.finish_row(receipt), seal_entry(receipt)]
        return receipt

    def take_writes(self) -> list[Write]:
        """Submit them as one batch, and show nothing until that is durable."""
        writes, self.writes = self.writes, []
        return writes

"""The growing end of a log: entries go in, and writes for the database come out."""

from referee.protocol import canonical
from referee.protocol.battle import Verdict
from referee.protocol.receipts import Receipt, SealKind, SealStatement
from referee.protocol.signatures import Purpose
from referee.record import index
from referee.record.chain import Chain
from referee.record.entries import Header, kind_of
from referee.record.keys import Keyring
from referee.record.limits import SeatShares
from referee.record.public_log.entries import seal_entry, start_entries
from storage.writes import Write


class Journal:
    def __init__(self, header: Header, chain: Chain) -> None:
        self.header = header
        self.chain = chain
        self.receipt: Receipt | None = None
        self.shares = SeatShares()
        self._writes: list[Write] = []

    @classmethod
    def begin(cls, match: str, header: Header) -> "Journal":
        journal = cls(header, Chain(match))
        journal._writes += [index.match_row(match, header), *index.seat_rows(match, header)]
        journal.append(0, header)
        journal._writes += start_entries(match, journal.chain.head)
        return journal

    def append(self, at: int, entry: object) -> None:
        if self.receipt is not None:
            raise RuntimeError(f"match {self.chain.match} is sealed")
        record = self.chain.append(at, kind_of(entry), canonical.encode(entry))
        self._writes.append(record)
        self.shares.count(record, entry)
        if isinstance(entry, Verdict):
            self._writes.append(index.verdict_row(record, self.header, entry))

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
        self._writes += [index.finish_row(receipt), seal_entry(receipt)]
        return receipt

    def take_writes(self) -> list[Write]:
        writes, self._writes = self._writes, []
        return writes

"""The SHA-256 chain that ties each record to all before it."""

from collections.abc import Iterable

from referee.protocol.proofs import next_head
from referee.record.errors import RecordError
from storage.logs import Record

# A record keeps only the start of its hash, to show where a chain breaks. Signatures cover the whole hash.
LINK_BYTES = 8


class Chain:
    def __init__(self, match: str, length: int = 0, head: bytes = bytes(32)) -> None:
        self.match = match
        self.length = length
        self.head = head

    @property
    def link(self) -> bytes:
        return self.head[:LINK_BYTES]

    @classmethod
    def of(cls, match: str, records: Iterable[Record]) -> "Chain":
        chain = cls(match)
        for record in records:
            chain.follow(record)
        return chain

    def append(self, at: int, kind: str, body: bytes) -> Record:
        seq = self.length
        self.head = next_head(self.head, self.match, seq, at, kind, body)
        self.length += 1
        return Record(self.match, seq, at, kind, body, self.head[:LINK_BYTES])

    def follow(self, record: Record) -> None:
        """Takes in a stored record, or raises if it is not the one that the chain expects next."""
        seq = self.length
        if record.seq != seq:
            raise RecordError(
                seq, f"record {record.seq} stands in its place: one was dropped, added or moved"
            )
        if self.append(record.at, record.kind, record.body) != record:
            raise RecordError(
                seq, "it does not match its link in the chain: it was changed or put there later"
            )

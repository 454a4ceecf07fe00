"""How much a server lets a match's log hold. An audit reads at least that much."""

from collections import Counter

from referee.record.entries import Kind
from storage.logs import Record

RECORD_BYTES = 100  # counted for each record, beside its body
MAX_SEAT_BYTES = 10 << 20  # of the records that one seat causes


class SeatShares:
    """The bytes that each seat has caused. The state after an input counts for that input's seat."""

    def __init__(self) -> None:
        self.used: Counter[int | None] = Counter()
        self._last: int | None = None

    def count(self, record: Record, entry: object) -> None:
        if record.kind != Kind.STATE:
            self._last = getattr(entry, "seat", None)
        self.used[self._last] += RECORD_BYTES + len(record.body)

    def has_room_for(self, seat: int) -> bool:
        return self.used[seat] < MAX_SEAT_BYTES

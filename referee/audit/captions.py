"""The caption of each input in a log, gathered while the log is replayed."""

from collections.abc import Sequence
from contextlib import suppress

from referee.record.entries import Kind, read_entry
from referee.record.errors import RecordError
from rules.api import Match, Step, caption
from storage.logs import Record


class Captions:
    """Watches a replay. `by_seq` reaches as far as today's rules follow the log."""

    def __init__(self, log: Sequence[Record]) -> None:
        self.by_seq: dict[int, str | None] = {}
        self._following = {record.seq - 1: record for record in log if record.kind == Kind.INPUT}
        self._next: str | None = None
        self._confirmed = 0  # the seq of the last state digest that held

    def __call__(self, record: Record, match: Match, _: Step) -> None:
        self.by_seq[record.seq], self._next = self._next, None
        if record.kind == Kind.STATE:
            self._confirmed = record.seq
        if following := self._following.get(record.seq):
            with suppress(LookupError, RecordError):  # the replay is about to refuse that input
                self._next = caption(match, read_entry(following))

    def drop_unconfirmed(self) -> None:
        """A replay that diverged may have had other shops and hands since its last good digest."""
        self.by_seq = {seq: text for seq, text in self.by_seq.items() if seq < self._confirmed}

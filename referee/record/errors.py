"""Faults of a record, and of the files around it."""


class RecordError(Exception):
    """A record that does not hold."""

    def __init__(self, seq: int | None, message: str) -> None:
        super().__init__(message)
        self.seq = seq

    def __reduce__(self) -> tuple[type["RecordError"], tuple[int | None, str]]:
        return RecordError, (self.seq, str(self))


class UnreadableError(Exception):
    """A key, receipt, export or backup that cannot be used. The message names the file and the cause."""

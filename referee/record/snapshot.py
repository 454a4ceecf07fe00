"""A live match as its last prep began, so that a restart need not replay it all. The log stays the truth."""

from hashlib import sha256

import msgspec

from referee.protocol.battle import Verdict
from referee.record.entries import Release
from referee.record.logged import LoggedMatch
from referee.record.seats import SeatStanding
from storage.writes import SaveSnapshot

CHECKSUM_BYTES = 16


class Snapshot(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    match: str
    release: Release
    records: int  # of the log, whose last is the state record of `state`
    head: bytes
    seats: list[SeatStanding]
    verdicts: list[Verdict]
    state: bytes


def take_snapshot(logged: LoggedMatch, release: Release, verdicts: list[Verdict]) -> SaveSnapshot:
    """Straight after a state record, while no battle is open or owes a verdict."""
    chain = logged.journal.chain
    snapshot = Snapshot(
        match=chain.match,
        release=release,
        records=chain.length,
        head=chain.head,
        seats=logged.journal.seats,
        verdicts=verdicts,
        state=logged.match.saved_state(),
    )
    return snapshot_row(snapshot)


def snapshot_row(snapshot: Snapshot) -> SaveSnapshot:
    data = msgspec.msgpack.encode(snapshot)
    return SaveSnapshot(snapshot.match, _checksum(data) + data)


def read_snapshot(stored: bytes) -> Snapshot:
    """Raises `ValueError` if it is damaged, or another release's."""
    data = stored[CHECKSUM_BYTES:]
    if stored[:CHECKSUM_BYTES] != _checksum(data):
        raise ValueError("its checksum is wrong")
    return msgspec.msgpack.decode(data, type=Snapshot)


def _checksum(data: bytes) -> bytes:
    return sha256(data).digest()[:CHECKSUM_BYTES]

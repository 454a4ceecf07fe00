"""All that is kept of one match, read from the database in one snapshot or from an export."""

import msgspec
from sqlalchemy import Connection

from referee.protocol.signatures import Hex32, Signature
from referee.record.entries import Kind, Release, read_entry, read_header
from referee.record.errors import RecordError
from referee.record.keys import Handover, read_handovers
from rules.refusal import Code, RefusedError
from sim.model import Model
from storage import matches
from storage.blobs import get_blob
from storage.disputes import DisputeRow, list_disputes, read_disputes
from storage.keys import list_keys
from storage.logs import Record, read_log
from storage.rooms import find_room


class Index(msgspec.Struct, frozen=True, kw_only=True):
    """What the rest of the database says of the match."""

    match: matches.MatchRow | None
    seats: list[matches.SeatRow]
    verdicts: list[matches.VerdictRow]
    disputes: list[DisputeRow]
    room_open: bool
    keys: list[str]
    handovers: tuple[Handover, ...]


class Manifest(Model, frozen=True, kw_only=True):
    """Where both chains ended when the match was exported. No seal can show that a ruling is the last."""

    match: str
    log_head: Hex32
    disputes_head: Hex32
    exported: int
    handovers: tuple[Handover, ...] = ()


class MatchBundle(msgspec.Struct, frozen=True, kw_only=True):
    """Nothing in it has been checked. One from the database has an index, and an export a manifest."""

    match: str
    log: list[Record]
    disputes: list[Record]
    blobs: dict[str, bytes]
    index: Index | None = None
    manifest: Manifest | None = None
    signature: Signature | None = None  # of the manifest

    @property
    def sealed(self) -> bool:
        return bool(self.log) and self.log[-1].kind == Kind.SEAL

    @property
    def handovers(self) -> tuple[Handover, ...]:
        source = self.index or self.manifest
        return source.handovers if source else ()


def load_bundle(connection: Connection, match: str) -> MatchBundle:
    log, row = read_log(connection, match), matches.find_match(connection, match)
    if not log and row is None and not matches.has_rows(connection, match):
        raise no_such_match(match)
    index = Index(
        match=row,
        seats=matches.seats_of(connection, [match]),
        verdicts=matches.verdicts_of(connection, match),
        disputes=list_disputes(connection, match=match),
        room_open=row is not None and find_room(connection, row.room) is not None,
        keys=[each.key for each in list_keys(connection)],
        handovers=read_handovers(connection),
    )
    try:
        names = blob_names(log)
    except RecordError:
        names = set()  # the audit meets the same fault, and reports it
    blobs = {name: data for name in sorted(names) if (data := get_blob(connection, name)) is not None}
    return MatchBundle(
        match=match, log=log, disputes=read_disputes(connection, match), blobs=blobs, index=index
    )


def no_such_match(match: str) -> RefusedError:
    return RefusedError(Code.NOT_FOUND, f"there is no match {match!r}")


def releases_of(log: list[Record]) -> list[Release]:
    return [read_header(log).release, *(read_entry(record) for record in log if record.kind == Kind.UPGRADE)]


def blob_names(log: list[Record]) -> set[str]:
    kernels = (name for release in releases_of(log) for name in (release.module, release.layout))
    return {read_header(log).pack, *kernels}

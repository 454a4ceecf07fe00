"""All that is kept of one match, read from the database in one snapshot or from an export."""

import msgspec
from sqlalchemy import Connection

from referee.protocol.proofs import hash_of
from referee.protocol.signatures import Hex32, Signature
from referee.record.entries import Kind, Release, read_entry, read_header
from referee.record.errors import RecordError
from referee.record.keys import Handover, read_handovers
from referee.record.public_log.checkpoints import Checkpoint, read_checkpoint
from referee.record.public_log.excerpts import Excerpt, read_excerpt
from referee.record.public_log.proofs import Inclusion, inclusion_of, log_extends
from referee.record.texts import SaltedText
from rules.refusal import Code, RefusedError
from sim.model import Model
from storage import matches
from storage.blobs import get_blob
from storage.disputes import DisputeRow, list_disputes, read_disputes
from storage.keys import list_keys
from storage.logs import Record, read_log
from storage.public_log import entries_of_match
from storage.rooms import find_room
from storage.texts import texts_of


class Index(msgspec.Struct, frozen=True, kw_only=True):
    """What the rest of the database says of the match."""

    match: matches.MatchRow | None
    seats: list[matches.SeatRow]
    verdicts: list[matches.VerdictRow]
    disputes: list[DisputeRow]
    room_open: bool
    keys: list[str]
    handovers: tuple[Handover, ...]
    text_hashes: list[str]
    log_entries: list[bytes]  # the public log's of this match, queued ones too
    extends_checkpoint: bool | None  # whether that log does, if one of its origin was asked about


class Manifest(Model, frozen=True, kw_only=True):
    """Where both chains ended when the match was exported. No seal can show that a ruling is the last."""

    match: str
    log_head: Hex32
    disputes_head: Hex32
    exported: int
    handovers: tuple[Handover, ...] = ()
    attachments: Hex32 | None = None  # from format 2 on


class MatchBundle(msgspec.Struct, frozen=True, kw_only=True):
    """Nothing in it has been checked. One from the database has an index, and an export a manifest."""

    match: str
    log: list[Record]
    disputes: list[Record]
    blobs: dict[str, bytes]
    texts: tuple[SaltedText, ...] = ()
    inclusion: Inclusion | None = None
    excerpt: Excerpt | None = None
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

    @property
    def attachments_hash(self) -> str:
        """Of the parts that no chain covers."""
        return hash_of([self.texts, self.inclusion, self.excerpt]).hex()


class PrunedError(RefusedError):
    """The public log says that the match was removed."""


def load_bundle(connection: Connection, match: str, checkpoint: Checkpoint | None = None) -> MatchBundle:
    entries, texts = entries_of_match(connection, match), texts_of(connection, match)
    log, row = read_log(connection, match), matches.find_match(connection, match)
    if not log and row is None and not matches.has_rows(connection, match):
        raise (
            PrunedError(Code.NOT_FOUND, f"there is no match {match!r}: it was pruned")
            if entries
            else no_such_match(match)
        )
    inclusion = inclusion_of(connection, match)
    index = Index(
        match=row,
        seats=matches.seats_of(connection, [match]),
        verdicts=matches.verdicts_of(connection, match),
        disputes=list_disputes(connection, match=match),
        room_open=row is not None and find_room(connection, row.room) is not None,
        keys=[each.key for each in list_keys(connection)],
        handovers=read_handovers(connection),
        text_hashes=[each.hash for each in texts],
        log_entries=[each.data for each in entries],
        extends_checkpoint=None if checkpoint is None else log_extends(connection, checkpoint),
    )
    try:
        names = blob_names(log)
    except RecordError:
        names = set()  # the audit meets the same fault, and reports it
    blobs = {name: data for name in sorted(names) if (data := get_blob(connection, name)) is not None}
    return MatchBundle(
        match=match,
        log=log,
        disputes=read_disputes(connection, match),
        blobs=blobs,
        texts=tuple(SaltedText(salt=each.salt, text=each.text) for each in texts),
        inclusion=inclusion,
        index=index,
    )


def load_for_export(connection: Connection, match: str) -> MatchBundle:
    """With the public log from the match's start on."""
    bundle = load_bundle(connection, match)
    if bundle.inclusion is None or not bundle.inclusion.entries:
        return bundle
    start, size = bundle.inclusion.entries[0].index, read_checkpoint(bundle.inclusion.checkpoint).size
    return msgspec.structs.replace(bundle, excerpt=read_excerpt(connection, start, size))


def no_such_match(match: str) -> RefusedError:
    return RefusedError(Code.NOT_FOUND, f"there is no match {match!r}")


def releases_of(log: list[Record]) -> list[Release]:
    return [read_header(log).release, *(read_entry(record) for record in log if record.kind == Kind.UPGRADE)]


def blob_names(log: list[Record]) -> set[str]:
    kernels = (name for release in releases_of(log) for name in (release.module, release.layout))
    return {read_header(log).pack, *kernels}

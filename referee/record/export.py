"""One file with a match's log, disputes, pack, kernel and proofs. When read, it is a stranger's input."""

import zlib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from referee.protocol.proofs import text_hash
from referee.protocol.signatures import Purpose, Signature
from referee.record.bundle import Manifest, MatchBundle
from referee.record.chain import Chain
from referee.record.disputes import MAX_DISPUTES, MAX_DISPUTES_BYTES, MAX_RULINGS, DisputeChain
from referee.record.entries import read_header
from referee.record.errors import UnreadableError
from referee.record.files import read_capped
from referee.record.keys import Keyring
from referee.record.limits import MAX_SEAT_BYTES, RECORD_BYTES
from referee.record.public_log.excerpts import Excerpt
from referee.record.public_log.proofs import Inclusion
from referee.record.texts import SaltedText
from rules.refusal import Code, RefusedError
from sim.model import Model
from sim.spec import MAX_SEATS
from storage.blobs import MAX_BLOB_BYTES
from storage.clock import now_ms
from storage.compression import inflate
from storage.errors import DamagedError
from storage.logs import MAX_LOG_BYTES, Record

NAME = b"stronghold-referee export "
MAGIC = NAME + b"2\n"
READABLE = (NAME + b"1\n", MAGIC)
SUFFIX = ".match"
# A log cannot outgrow its archive. A server also bounds its disputes, and each of its files.
MAX_CONTENT_BYTES = MAX_LOG_BYTES + MAX_DISPUTES_BYTES + MAX_BLOB_BYTES + (16 << 20)
MAX_FILE_BYTES = MAX_CONTENT_BYTES  # what players send may not compress at all
MAX_RECORDS = (MAX_SEATS + 1) * MAX_SEAT_BYTES // RECORD_BYTES  # the server's own count as one more seat's
MAX_TEXTS = MAX_SEATS * (1 + MAX_DISPUTES * (1 + MAX_RULINGS))

Records = Annotated[list[Record], Meta(max_length=MAX_RECORDS)]


class Export(Model, frozen=True, kw_only=True):
    manifest: Manifest
    signature: Signature | None
    log: Records
    disputes: Records
    blobs: Annotated[dict[str, bytes], Meta(max_length=64)]
    texts: Annotated[tuple[SaltedText, ...], Meta(max_length=MAX_TEXTS)] = ()
    inclusion: Inclusion | None = None
    excerpt: Excerpt | None = None


def can_sign(bundle: MatchBundle, keyring: Keyring) -> bool:
    """Whether the home holds a key that the database has published."""
    return bundle.index is not None and keyring.path.exists() and keyring.public in bundle.index.keys


def export_bytes(bundle: MatchBundle, keyring: Keyring, player: str | None = None) -> bytes:
    """With `player`, other players' disputes are there without their notes."""
    if not bundle.sealed:
        raise RefusedError(
            Code.WRONG_PHASE, f"match {bundle.match} is not over, and its seed is still secret"
        )
    disputes = DisputeChain(bundle.match, bundle.disputes)
    visible = {seat.name_hash for seat in read_header(bundle.log).seats} | disputes.text_hashes(player)
    texts = tuple(each for each in bundle.texts if text_hash(each.salt, each.text) in visible)
    manifest = Manifest(
        match=bundle.match,
        log_head=Chain.of(bundle.match, bundle.log).head.hex(),
        disputes_head=disputes.chain.head.hex(),
        exported=now_ms(),
        handovers=bundle.handovers,
        attachments=replace(bundle, texts=texts).attachments_hash,
    )
    signature = keyring.sign(Purpose.EXPORT, manifest) if can_sign(bundle, keyring) else None
    return encode_export(
        Export(
            manifest=manifest,
            signature=signature,
            log=bundle.log,
            disputes=disputes.redacted(lambda author: player not in (None, author), keyring),
            blobs=bundle.blobs,
            texts=texts,
            inclusion=bundle.inclusion,
            excerpt=bundle.excerpt,
        )
    )


def encode_export(export: Export) -> bytes:
    return MAGIC + zlib.compress(msgspec.msgpack.encode(export))


def decode_export(data: bytes) -> Export:
    """Typed decoding refuses an oversized list before it builds any of it."""
    content = inflate(data[len(MAGIC) :], MAX_CONTENT_BYTES, "the export")
    try:
        return msgspec.msgpack.decode(content, type=Export)
    except ValueError as error:
        raise DamagedError(f"the export is damaged: {error}") from None


def read_export(path: Path) -> MatchBundle:
    """Raises `UnreadableError` for a file that is no export, and `DamagedError` for one that was."""
    data = read_capped(path, MAX_FILE_BYTES)
    if not data.startswith(READABLE):
        cause = (
            "has a format that this release does not read" if data.startswith(NAME) else "is not an export"
        )
        raise UnreadableError(f"{path} {cause}")
    return open_export(data)


def open_export(data: bytes) -> MatchBundle:
    export = decode_export(data)
    return MatchBundle(
        match=export.manifest.match,
        log=export.log,
        disputes=export.disputes,
        blobs=export.blobs,
        texts=export.texts,
        inclusion=export.inclusion,
        excerpt=export.excerpt,
        manifest=export.manifest,
        signature=export.signature,
    )

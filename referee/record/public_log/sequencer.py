"""Moves queued entries into the public log's tree, and signs its checkpoints."""

import logging
import secrets
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from referee.record.keys import Keyring
from referee.record.merkle import root_hash
from referee.record.public_entries import KEY, OriginEntry
from referee.record.public_log.checkpoints import Checkpoint, sign_checkpoint
from referee.record.public_log.proofs import log_extends, stored_checkpoint, stored_hashes
from referee.record.public_log.tiles import grown_tiles
from storage import public_log
from storage.database import Database
from storage.keys import published_key
from storage.public_log import LogHead

log = logging.getLogger(__name__)

ENTRIES_AT_ONCE = 2048


class Sequencer:
    """It signs only trees that an earlier transaction committed, so no crash leaves a signature on a fork."""

    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring
        self._signed: Checkpoint | None = None  # its own latest

    def has_work(self, connection: Connection) -> bool:
        head = public_log.read_head(connection)
        return head is not None and (_unsigned(head) or public_log.has_queued(connection))

    def advance(self, connection: Connection) -> bool:
        """Signs the tree as it stands, and then grows it. True if it grew: call again after the commit."""
        head = public_log.lock_head(connection)
        if head is None:
            return False
        if self._signed is not None and log_extends(connection, self._signed) is False:
            log.error("the database has lost entries of the public log, which takes a new origin")
            change_origin(connection, head, self._signed.note)
            return True
        # A monitor learns of a new key from the log, so that key signs no tree which lacks its entry.
        ready = _unsigned(head) and not public_log.has_queued(connection, KEY)
        if ready and self._keyring.holds(published_key(connection)):
            root, keyring = root_hash(stored_hashes(connection), head.size), self._keyring
            self._signed = sign_checkpoint(head.origin, head.size, root, keyring.public, keyring.sign_note)
            head = replace(head, checkpoint=self._signed.note)
        return grow(connection, head).size > head.size


def publish_now(database: Database, keyring: Keyring) -> None:
    """For a program that has no `Writer`."""
    sequencer, grew = Sequencer(keyring), True
    while grew:
        with database.write() as connection:
            grew = sequencer.advance(connection)


def empty_log() -> LogHead:
    return LogHead(f"stronghold-referee/{secrets.token_hex(12)}", 0, None)


def grow(connection: Connection, head: LogHead) -> LogHead:
    leaves = public_log.place_queued(connection, head.size, ENTRIES_AT_ONCE)
    for tile in grown_tiles(partial(public_log.read_tile, connection), head.size, leaves):
        public_log.save_tile(connection, *tile)
    public_log.save_head(connection, head := replace(head, size=head.size + len(leaves)))
    return head


def grow_fully(connection: Connection, head: LogHead) -> None:
    while (grown := grow(connection, head)) != head:
        head = grown


def change_origin(connection: Connection, old: LogHead, last_known: str | None) -> None:
    """For a database that has gone back in time: under its old origin it could sign a second history."""
    public_log.requeue_all(connection, OriginEntry(carried=old.size, checkpoint=last_known).queued())
    grow_fully(connection, empty_log())


def _unsigned(head: LogHead) -> bool:
    checkpoint = stored_checkpoint(head)
    return checkpoint is None or checkpoint.size < head.size

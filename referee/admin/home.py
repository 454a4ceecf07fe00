"""Makes a database ready to be served: its key, its public log, and what a backup needs before use."""

from contextlib import suppress

from sqlalchemy import Connection

from referee.record.chain import Chain
from referee.record.entries import read_header
from referee.record.errors import RecordError
from referee.record.journal import Journal
from referee.record.keys import Keyring
from referee.record.public_log.beginning import begin_log
from referee.record.public_log.sequencer import change_origin
from referee.record.recovery import abandon
from storage.copying import backup_mark, is_backup
from storage.errors import DamagedError
from storage.logs import read_log
from storage.matches import unfinished_matches
from storage.public_log import read_head
from storage.writes import write_now

RESTORED = "the server was restored from a backup, and this match may have gone on since"


def open_home(connection: Connection, keyring: Keyring) -> None:
    """Raises `UnreadableError` unless the home has the database's key, or the database has none."""
    keyring.open(connection)
    if is_backup(connection):
        leave_backup(connection)
        close_live_matches(connection, keyring)
    begin_log(connection)


def leave_backup(connection: Connection) -> None:
    """The server that was backed up may have signed more checkpoints, so the copy gets a log of its own."""
    if (head := read_head(connection)) is not None:
        change_origin(connection, head, head.checkpoint)
    backup_mark.drop(connection)


def close_live_matches(connection: Connection, keyring: Keyring) -> None:
    """If one was played to its end after the backup, its players know its seed."""
    begin_log(connection)  # so that their starts come before their seals
    for match in unfinished_matches(connection):
        with suppress(DamagedError, RecordError):  # a seal would vouch for the damage; recovery drops it
            log = read_log(connection, match.id)
            journal = Journal(read_header(log), log[0].body, Chain.of(match.id, log))
            write_now(connection, abandon(journal, log, keyring, RESTORED).writes)

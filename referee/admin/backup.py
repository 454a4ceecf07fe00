"""A backup is a home folder of its own: an SQLite snapshot of the database, and the signing key."""

import shutil
import tempfile
from pathlib import Path

import msgspec
from sqlalchemy import URL, Connection

from referee.record.errors import UnreadableError
from referee.record.files import read_capped, write_private
from referee.record.keys import KEY_FILE, MAX_KEY_BYTES, Keyring
from storage.database import SQLITE_FILE, Database, database_url
from storage.keys import list_keys
from storage.matches import count_matches
from storage.upkeep import copy_snapshot, copy_tables


class Copied(msgspec.Struct, frozen=True):
    matches: int
    key: str | None  # public; none if the database has never had one


def back_up(home: Path, url: URL, target: Path) -> Copied:
    """The folder appears only when it is complete."""
    try:
        if target.exists() and any(target.iterdir()):
            raise UnreadableError(f"{target} is not empty; a backup never replaces files")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=target.parent, prefix=f".{target.name}."))
        try:
            with Database(url) as database, database.read() as connection:
                copied = _survey(connection, home, partial)
                _copy_key(copied, home, partial)  # first, for it may be rotated during a long copy
                copy_snapshot(connection, partial / SQLITE_FILE)
            partial.replace(target)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise UnreadableError(f"cannot write {target}: {error.strerror}") from None
    return copied


def restore(backup: Path, home: Path, url: URL) -> Copied:
    """Refuses a database that has data, and a home with another key."""
    with Database(database_url(backup)) as old, old.read() as reading:
        copied = _survey(reading, backup, home)
        with Database(url, write=True) as new, new.write() as writing:
            copy_tables(reading, writing)
            _copy_key(copied, backup, home)
    return copied


def _survey(connection: Connection, source: Path, target: Path) -> Copied:
    key = next((each.key for each in list_keys(connection) if each.retired is None), None)
    ours, theirs = Keyring(source), Keyring(target)
    if key is not None and ours.public != key:
        raise UnreadableError(f"{ours.path} is not the database's signing key, {key}")
    if key is not None and theirs.path.exists() and theirs.public != key:
        raise UnreadableError(f"{theirs.path} holds another key; restore into a new home")
    return Copied(count_matches(connection), key)


def _copy_key(copied: Copied, source: Path, target: Path) -> None:
    if copied.key is not None:
        write_private(target / KEY_FILE, read_capped(source / KEY_FILE, MAX_KEY_BYTES))

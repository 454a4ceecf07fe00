"""A backup is a home folder of its own: an SQLite snapshot of the database, and the signing key."""

import shutil
import tempfile
from pathlib import Path

import msgspec
from sqlalchemy import URL

from referee.record.errors import UnreadableError
from referee.record.files import read_capped, write_private
from referee.record.keys import KEY_FILE, MAX_KEY_BYTES, Keyring
from storage.database import Database, database_url
from storage.keys import list_keys
from storage.matches import count_matches
from storage.upkeep import copy_tables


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
            copied = copy_home(home, url, partial, database_url(partial))
            partial.replace(target)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise UnreadableError(f"cannot write {target}: {error.strerror}") from None
    return copied


def restore(backup: Path, home: Path, url: URL) -> Copied:
    return copy_home(backup, database_url(backup), home, url)


def copy_home(source: Path, source_url: URL, target: Path, target_url: URL) -> Copied:
    """Refuses a target that has data, or another key."""
    with Database(source_url) as old, old.read() as reading:
        key = next((each.key for each in list_keys(reading) if each.retired is None), None)
        if key is not None:
            _check_keys(Keyring(source), Keyring(target), key)
        with Database(target_url, write=True) as new, new.write() as writing:
            copy_tables(reading, writing)
            if key is not None:
                write_private(target / KEY_FILE, read_capped(source / KEY_FILE, MAX_KEY_BYTES))
        return Copied(count_matches(reading), key)


def _check_keys(source: Keyring, target: Keyring, key: str) -> None:
    if source.public != key:
        raise UnreadableError(f"{source.path} is not the database's signing key, {key}")
    if target.path.exists() and target.public != key:
        raise UnreadableError(f"{target.path} holds another key; restore into a new home")

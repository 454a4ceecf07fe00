"""A backup is a home folder of its own: an SQLite snapshot of the database, and the signing key."""

from pathlib import Path

import msgspec
from sqlalchemy import URL

from referee.admin.home import close_live_matches, leave_backup
from referee.record.errors import UnreadableError
from referee.record.files import PRIVATE_FOLDER, appearing, make_folder, scratch_beside, write_file
from referee.record.keys import KEY_FILE, Keyring
from storage.copying import copy_snapshot, copy_tables
from storage.database import Database, database_url
from storage.keys import published_key
from storage.matches import count_matches, unfinished_matches
from storage.urls import SQLITE_FILE


class Copied(msgspec.Struct, frozen=True):
    matches: int
    key: str | None  # public; none if no key went with the data


class Restored(Copied, frozen=True):
    live: int  # matches that were running at the backup
    closed: int  # of those; without the key, the first start closes them


def back_up(home: Path, url: URL, target: Path) -> Copied:
    """Changes nothing in the database, not even its schema. The folder appears only when it is complete."""
    with Database(url, revision=None) as database, database.read() as connection:
        make_folder(target.parent)
        with appearing(target) as partial:
            key = published_key(connection)
            key_file = Keyring(home).file_of(key)  # now, for it may be rotated during a long copy
            partial.mkdir(PRIVATE_FOLDER)
            copy_snapshot(connection, partial / SQLITE_FILE)
            if key_file:
                write_file(partial / KEY_FILE, key_file, private=True)
            return Copied(count_matches(connection), key if key_file else None)


def restore(backup: Path, home: Path, url: URL, *, resume: bool = False) -> Restored:
    """Refuses a database that has data, and a home with another key. The backup stays as it is.

    `resume` is the operator's word that the old server never ran after the backup.
    """
    if backup.is_file():
        raise UnreadableError(f"{backup} is a file; name the folder that `referee backup` wrote")
    file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
    place = file or home / SQLITE_FILE
    with Database(database_url(backup), revision=None) as old, old.read() as reading:
        key, ours = published_key(reading), Keyring(home)
        if key is not None and ours.path.exists() and not ours.holds(key):
            raise UnreadableError(f"{ours.path} holds another key; restore into a new home")
        key_file = Keyring(backup).file_of(key)
        make_folder(place.parent)
        with scratch_beside(place) as scratch:
            copy_snapshot(reading, scratch / SQLITE_FILE)
            restored = _put_to_use(scratch, Keyring(backup) if key_file else ours, resume)
            if file is not None and not any(file.parent.glob(f"{file.name}*")):
                with appearing(file) as partial:
                    (scratch / SQLITE_FILE).rename(partial)
                    _keep_key(ours, key_file)
                return restored
            with (
                Database(database_url(scratch)) as ready,
                ready.read() as source,
                Database(url, write=True) as new,
                new.write() as writing,
            ):
                copy_tables(source, writing)
                _keep_key(ours, key_file)
    return restored


def _put_to_use(copy: Path, keyring: Keyring, resume: bool) -> Restored:
    with Database(database_url(copy), write=True) as database, database.write() as connection:
        key, live = published_key(connection), len(unfinished_matches(connection))
        signs = keyring.holds(key)
        if signs or resume:
            leave_backup(connection)
        if signs and not resume:
            close_live_matches(connection, keyring)
        closed = live - len(unfinished_matches(connection))
        return Restored(count_matches(connection), key if signs else None, live, closed)


def _keep_key(keyring: Keyring, key_file: bytes | None) -> None:
    if key_file and not keyring.path.exists():
        write_file(keyring.path, key_file, private=True)

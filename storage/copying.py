"""Copies a database while it is in use, into one of the same kind or the other."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Column, Connection, Integer, MetaData, Table, func, insert, inspect, select

from storage.database import Database
from storage.errors import StorageError
from storage.schema import revision_of

COPY_BATCH_ROWS = 200

# A backup has this table until it is put to use. It is in no migration, since backups of any schema get it.
backup_mark = Table("backup_mark", MetaData(), Column("unused", Integer))
_NOT_COPIED = ("alembic_version", "nodes", backup_mark.name)  # nodes serve the source


def is_backup(connection: Connection) -> bool:
    return inspect(connection).has_table(backup_mark.name)


def copy_tables(source: Connection, target: Connection) -> None:
    """Copies one snapshot into an empty database of the same schema."""
    schema = MetaData()
    schema.reflect(target)
    present = set(inspect(source).get_table_names()).difference(_NOT_COPIED)
    for table in (each for each in schema.sorted_tables if each.name in present):
        if target.execute(select(table).limit(1)).first() is not None:
            raise StorageError(f"the target database is not empty: it has {table.name}")
        query = select(table).order_by(*table.primary_key).execution_options(yield_per=COPY_BATCH_ROWS)
        for rows in source.execute(query).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])
        if target.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(select(func.setval(sequence, func.max(serial))))  # or it would hand out taken ids
    if is_backup(source):
        backup_mark.create(target)


def copy_snapshot(source: Connection, target: Path) -> None:
    """Writes what a read transaction sees to a new SQLite file, marked as a backup. Its schema stays."""
    paged = source.dialect.name == "sqlite"
    if not paged:
        url = URL.create("sqlite", database=str(target))
        with Database(url, write=True, revision=revision_of(source)) as new, new.write() as writing:
            copy_tables(source, writing)
    target.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(target)) as file:
            if paged:
                source.connection.backup(file)
            file.execute("PRAGMA journal_mode=DELETE")  # or reading it would need a writable folder
            file.execute(f"CREATE TABLE IF NOT EXISTS {backup_mark.name} (unused INTEGER)")
    except sqlite3.Error as error:
        raise StorageError(f"cannot write {target}: {error}") from error

"""What the commands that use the database share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from referee.admin.operator import Operation, perform
from referee.cli.common import FAULT_FOUND, fail
from referee.record.errors import RecordError, UnreadableError
from rules.refusal import RefusedError
from storage.database import Database, database_url
from storage.errors import StorageError

R = TypeVar("R")


@contextmanager
def explained() -> Iterator[None]:
    """Ends the command with the cause, instead of a traceback."""
    try:
        yield
    except RecordError as error:
        fail(f"record {error.seq} does not hold: {error}", FAULT_FOUND)
    except (RefusedError, StorageError, UnreadableError) as error:
        fail(error)
    except UnicodeEncodeError:
        fail("an argument is not valid Unicode text")


@contextmanager
def reading(home: Path, db: str | None) -> Iterator[Connection]:
    with explained(), Database(database_url(home, db)) as database, database.read() as connection:
        yield connection


def operate(operation: Operation[R], home: Path, db: str | None) -> R:
    with explained():
        return perform(operation, home, db)

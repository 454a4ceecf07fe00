"""What can go wrong with a database, in words that an operator can act on."""

from sqlalchemy.exc import DBAPIError


class StorageError(Exception):
    """The database cannot be opened, read or written. The message names the cause."""


class InUseError(StorageError):
    """Another process is the one writer of this SQLite database."""


class DamagedError(StorageError):
    """Stored bytes do not decode."""


def cause_of(error: BaseException) -> str:
    """The driver's own first line, without the statement and its parameters, which may be secret."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).partition("\n")[0] or type(cause).__name__

"""What can go wrong with a database, in words that an operator can act on."""

from sqlalchemy.exc import DBAPIError

READ_ONLY = "25006"  # PostgreSQL's code for a write to a standby
_PUBLIC_CAUSES = {
    "it is locked": ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03"),
    "its disk is full": ("SQLITE_FULL", "53100"),
    "it is read-only": ("SQLITE_READONLY", READ_ONLY),
    "its disk fails": ("SQLITE_IOERR", "58030"),
    "it is damaged": ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX"),
}


class StorageError(Exception):
    """The database cannot be opened, read or written. The message names the cause."""


class InUseError(StorageError):
    """Another process is the one writer of this SQLite database."""


class DamagedError(StorageError):
    """Stored bytes do not decode."""


def driver_error(error: BaseException) -> BaseException:
    return error.orig or error if isinstance(error, DBAPIError) else error


def code_of(error: BaseException) -> str:
    """SQLite's name for an error, or PostgreSQL's SQLSTATE."""
    cause = driver_error(error)
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""


def public_cause(error: BaseException) -> str:
    """Fixed words that anyone may read. The driver's own name addresses, paths and users."""
    found = (words for words, codes in _PUBLIC_CAUSES.items() if code_of(error).startswith(codes))
    return next(found, "it cannot be reached, or refuses this server")


def cause_of(error: BaseException) -> str:
    """The driver's own first line, without the statement and its parameters, which may be secret."""
    cause = driver_error(error)
    return str(cause).partition("\n")[0] or type(cause).__name__

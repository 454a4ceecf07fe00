"""Opens a database: any number of readers, and at most one writing connection."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from urllib.parse import unquote

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from storage.errors import READ_ONLY, InUseError, StorageError, cause_of, code_of
from storage.schema import revision_of, upgrade
from storage.tables import REVISION
from storage.urls import database_url

__all__ = ["SQLITE_BUSY_SECONDS", "Database", "database_url"]

SQLITE_BUSY_SECONDS = 1
SQLITE_WRITER_PRAGMAS = (
    "auto_vacuum=FULL",  # sealing and pruning shrink the file
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # macOS's plain fsync leaves data in the drive's cache
    "secure_delete=ON",  # erasure rests on it
    "journal_size_limit=16777216",
    "wal_autocheckpoint=600",  # pages; no commit is made meanwhile, for about a millisecond a hundred
    "cache_size=-32768",  # KB
)
POSTGRES_TIMEOUTS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
# A frozen node loses its transaction, and with it the row locks that would keep its rooms from a successor.
POSTGRES_WRITER_SETTINGS = ("idle_in_transaction_session_timeout=5000", "lock_timeout=8000")
# Only remote_apply waits for more than on does.
POSTGRES_DURABILITY = (
    "SELECT set_config(name, CASE setting WHEN 'remote_apply' THEN setting ELSE 'on' END, false)"
    " FROM pg_settings WHERE name = 'synchronous_commit'"
)


class Database:
    """With `write`, creates what is missing and, on SQLite, shuts out other writers until `close`.

    An older schema is migrated to `revision`. A reader that gives none takes the schema as it finds it.
    """

    def __init__(self, url: URL, *, write: bool = False, revision: str | None = REVISION) -> None:
        self.url = url
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self._lock: FileLock | None = None
        self._copy: TemporaryDirectory[str] | None = None
        if write and self.file is None and "target_session_attrs" not in url.query:
            url = url.update_query_dict({"target_session_attrs": "read-write"})  # a standby's rows are stale
        self._readers = _engine(url, writing=False)
        self._writer = _engine(url, writing=True) if write else None
        try:
            self._prepare_to_write(revision or REVISION) if write else self._prepare_to_read(revision)
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str:
        """For messages: it shows no password."""
        place = {name: value for name, value in self.url.query.items() if name in ("host", "port")}
        return str(self.file or unquote(str(self.url.set(query=place))))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot. Keep it short: SQLite cannot shrink its write-ahead log meanwhile."""
        with self._explained(), self._readers.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. While a `Writer` runs, it holds the connection: use `Writer.run` instead."""
        with self._explained(), self.connect_writer() as connection, connection.begin():
            yield connection

    def connect_writer(self) -> Connection:
        if self._writer is None:
            raise StorageError(f"{self.name} was opened for reading")
        return self._writer.connect()

    def leave_standby(self, error: BaseException) -> None:
        """If the error shows that the server has become a standby, connects afresh from now on."""
        if code_of(error) == READ_ONLY:
            self._disconnect()

    def _disconnect(self) -> None:
        self._readers.dispose()
        if self._writer is not None:
            self._writer.dispose()

    def close(self) -> None:
        self._disconnect()
        if self._lock is not None:
            self._lock.release()
        if self._copy is not None:
            self._copy.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare_to_write(self, revision: str) -> None:
        if self.file is not None:
            try:
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock = FileLock(f"{self.file.resolve()}.lock", thread_local=False)
                self._lock.acquire(timeout=0)
                if not self.file.exists():
                    self.file.touch(mode=0o600)  # it holds the seeds of live matches
            except Timeout:
                raise InUseError(f"{self.name} is in use by another referee process") from None
            except OSError as error:
                raise StorageError(f"cannot open {self.name}: {error.strerror}") from error
        with self.write() as connection:
            upgrade(connection, revision)

    def _prepare_to_read(self, revision: str | None) -> None:
        if self.file is not None and not self.file.is_file():
            raise StorageError(f"there is no database at {self.name}; name one with --home or --db")
        with self.read() as connection:
            found = revision_of(connection)
            served = self.file is None or connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        if found is None:
            raise StorageError(f"{self.name} is not a referee database")
        if revision in (None, found):
            return
        url = self.url
        if self.file is not None and not served:  # a backup, which its own release must still be able to open
            self._copy = TemporaryDirectory()
            url = database_url(Path(self._copy.name))
            try:
                shutil.copyfile(self.file, url.database or "")
            except OSError as error:
                raise StorageError(f"cannot copy {self.name} to upgrade it: {error.strerror}") from error
            self._disconnect()
            self._readers = _engine(url, writing=False)
        Database(url, write=True).close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, self._readers.dialect.loaded_dbapi.Error) as error:
            self.leave_standby(error)
            raise StorageError(f"{self.name}: {cause_of(error)}") from error


def _engine(url: URL, *, writing: bool) -> Engine:
    options: dict[str, Any] = {"hide_parameters": True}
    if writing:
        options |= {"pool_size": 1, "max_overflow": 0, "pool_timeout": 5}
    if url.get_backend_name() == "sqlite":
        return _sqlite_engine(url, writing, options)
    return _postgres_engine(url, writing, options)


def _sqlite_engine(url: URL, writing: bool, options: dict[str, Any]) -> Engine:
    # The driver would open no transaction for reads or DDL, so it is told to open none and we do.
    arguments = {"isolation_level": None, "timeout": SQLITE_BUSY_SECONDS}
    engine = create_engine(url, connect_args=arguments, paramstyle="qmark", **options)
    _on_connect(
        engine, [f"PRAGMA {each}" for each in (SQLITE_WRITER_PRAGMAS if writing else ["query_only=1"])]
    )
    begin = "BEGIN IMMEDIATE" if writing else "BEGIN"
    # On the driver's own cursor, at a tenth of the cost. So it raises the driver's own errors.
    event.listen(engine, "begin", lambda connection: connection.connection.cursor().execute(begin))
    return engine


def _postgres_engine(url: URL, writing: bool, options: dict[str, Any]) -> Engine:
    arguments = {name: value for name, value in POSTGRES_TIMEOUTS.items() if name not in url.query}
    isolation = "READ COMMITTED" if writing else "REPEATABLE READ"
    try:
        engine = create_engine(
            url,
            connect_args=arguments | {"client_encoding": "utf8"},
            isolation_level=isolation,
            paramstyle="format",
            pool_pre_ping=True,
            **options,
        )
    except ImportError:
        raise StorageError("PostgreSQL needs an extra: pip install 'stronghold-referee[postgres]'") from None
    except ArgumentError as error:
        raise StorageError(f"--db: {error}") from None
    if writing:
        event.listen(engine, "connect", _require_utf8)
        _on_connect(engine, [POSTGRES_DURABILITY, *(f"SET {each}" for each in POSTGRES_WRITER_SETTINGS)])
    return engine


def _require_utf8(driver_connection: Any, _: object) -> None:
    encoding = driver_connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise StorageError(
            f"the database's encoding is {encoding}, which cannot hold every name. Make another with "
            "`createdb --encoding UTF8 --template template0`; `referee backup` and `restore` move the data"
        )


def _on_connect(engine: Engine, statements: Sequence[str]) -> None:
    @event.listens_for(engine, "connect")
    def configure(driver_connection: Any, _: object) -> None:
        for statement in statements:
            driver_connection.execute(statement)
        driver_connection.commit()

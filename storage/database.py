"""Opens a database: any number of readers, and at most one writing connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from storage.errors import InUseError, StorageError, cause_of
from storage.schema import revision_of, upgrade
from storage.tables import REVISION

SQLITE_FILE = "referee.db"
SQLITE_BUSY_SECONDS = 1
SQLITE_WRITER_PRAGMAS = (
    "auto_vacuum=FULL",  # sealing and pruning shrink the file
    "journal_mode=WAL",
    "synchronous=FULL",
    "journal_size_limit=16777216",
    "wal_autocheckpoint=3500",  # pages, just within that; each copies a live match's last pages again
    "cache_size=-32768",  # KB
)
POSTGRES_TIMEOUTS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
# A frozen node loses its transaction, and with it the row locks that would keep its rooms from a successor.
POSTGRES_WRITER_SETTINGS = ("idle_in_transaction_session_timeout=5000", "lock_timeout=8000")


def database_url(home: Path, url: str | None = None) -> URL:
    """The database that `--home` and `--db` name."""
    if url is None:
        return URL.create("sqlite", database=str(home / SQLITE_FILE))
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise StorageError("--db is not a database URL, such as postgresql://user@host/name") from None
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        if "@" in f"{parsed.host}{parsed.database}":  # the rest of a password, which messages would show
            raise StorageError("--db has a second @; write one in a password or a name as %40")
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() != "sqlite" or parsed.database in (None, "", ":memory:"):
        raise StorageError("--db must name an SQLite file or a PostgreSQL database")
    return parsed.set(drivername="sqlite")


class Database:
    """With `write`, creates what is missing and, on SQLite, shuts out other writers until `close`."""

    def __init__(self, url: URL, *, write: bool = False) -> None:
        self.url = url
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self._lock: FileLock | None = None
        self._readers = _engine(url, writing=False)
        self._writer = _engine(url, writing=True) if write else None
        try:
            self._prepare_to_write() if write else self._prepare_to_read()
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str:
        """For messages: it shows no password."""
        return str(self.file or self.url.set(query={}))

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

    def close(self) -> None:
        self._readers.dispose()
        if self._writer is not None:
            self._writer.dispose()
        if self._lock is not None:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare_to_write(self) -> None:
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
            upgrade(connection)

    def _prepare_to_read(self) -> None:
        if self.file is not None and not self.file.is_file():
            raise StorageError(f"there is no database at {self.name}; name one with --home or --db")
        with self.read() as connection:
            found = revision_of(connection)
        if found is None:
            raise StorageError(f"{self.name} is not a referee database")
        if found != REVISION:
            Database(self.url, write=True).close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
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
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


def _postgres_engine(url: URL, writing: bool, options: dict[str, Any]) -> Engine:
    arguments = {name: value for name, value in POSTGRES_TIMEOUTS.items() if name not in url.query}
    isolation = "READ COMMITTED" if writing else "REPEATABLE READ"
    try:
        engine = create_engine(
            url,
            connect_args=arguments,
            isolation_level=isolation,
            paramstyle="format",
            pool_pre_ping=True,
            **options,
        )
    except ImportError:
        raise StorageError("PostgreSQL needs an extra: pip install 'stronghold-referee[postgres]'") from None
    if writing:
        _on_connect(engine, [f"SET {each}" for each in POSTGRES_WRITER_SETTINGS])
    return engine


def _on_connect(engine: Engine, statements: list[str]) -> None:
    @event.listens_for(engine, "connect")
    def configure(driver_connection: Any, _: object) -> None:
        for statement in statements:
            driver_connection.execute(statement)
        driver_connection.commit()

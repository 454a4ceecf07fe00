"""Reads the address of a database from `--home` and `--db`."""

import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from storage.errors import StorageError

SQLITE_FILE = "referee.db"
POSTGRES_PORT = "5432"
_HOST_LIST = re.compile(r"(postgres[\w+]*://(?:[^@/]*@)?)([^@/?]*,[^@/?]*)((?:[/?].*)?)")


def database_url(home: Path, url: str | None = None) -> URL:
    if url is None:
        return URL.create("sqlite", database=str(home / SQLITE_FILE))
    try:
        parsed = _parse(url.strip())
    except (ArgumentError, ValueError):
        raise StorageError("--db is not a database URL, such as postgresql://user@host/name") from None
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        if "@" in f"{parsed.host}{parsed.database}":  # the rest of a password, which messages would show
            raise StorageError("--db has a second @; write one in a password or a name as %40")
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() != "sqlite" or parsed.database in (None, "", ":memory:"):
        raise StorageError("--db must name an SQLite file or a PostgreSQL database")
    return parsed.set(drivername="sqlite")


def _parse(url: str) -> URL:
    """libpq takes several hosts before the database's name, and SQLAlchemy only in the query."""
    several = _HOST_LIST.fullmatch(url)
    if several is None:
        return make_url(url)
    scheme, hosts, rest = several.groups()
    each = [make_url(f"postgresql://{host}") for host in hosts.split(",")]
    listed = {
        "host": ",".join(unquote(one.host or "") for one in each),
        "port": ",".join(str(one.port or POSTGRES_PORT) for one in each),
    }
    return make_url(scheme + rest).update_query_dict(listed)

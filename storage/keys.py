"""The public halves of the keys that have signed for this database."""

from sqlalchemy import Connection, select, update

from storage.rows import Row, fetch, insert_once, select_as
from storage.tables import public_keys


class PublicKey(Row, frozen=True):
    key: str
    created: int
    retired: int | None


def list_keys(connection: Connection) -> list[PublicKey]:
    return fetch(connection, PublicKey, select_as(PublicKey, public_keys).order_by(public_keys.c.number))


def published_key(connection: Connection) -> str | None:
    """It reads a database of any schema, as a backup must."""
    key: str | None = connection.scalar(select(public_keys.c.key).where(public_keys.c.retired.is_(None)))
    return key


def current_key(connection: Connection) -> str | None:
    """On PostgreSQL this holds off other changes of key until the transaction ends."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE public_keys IN SHARE ROW EXCLUSIVE MODE")
    return published_key(connection)


def publish_key(connection: Connection, key: str, now: int, handover: bytes | None = None) -> None:
    """Retires the key before it."""
    connection.execute(update(public_keys).where(public_keys.c.retired.is_(None)).values(retired=now))
    row = {"key": key, "created": now, "handover": handover}
    connection.execute(insert_once(public_keys, connection.dialect.name).inline(), row)


def list_handovers(connection: Connection) -> list[bytes]:
    query = select(public_keys.c.handover).where(public_keys.c.handover.is_not(None))
    return list(connection.scalars(query.order_by(public_keys.c.number)))

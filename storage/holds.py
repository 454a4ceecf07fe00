"""Automatic bans that wait for a moderator's review."""

from sqlalchemy import Connection, delete

from storage.rows import Row, fetch, fetch_one, select_as
from storage.tables import holds


class Hold(Row, frozen=True):
    player: str
    created: int
    build: str
    failure: str
    length: int | None  # of the ban that it stands for, in ms; none is for ever


def find_hold(connection: Connection, player: str) -> Hold | None:
    return fetch_one(connection, Hold, select_as(Hold, holds, holds.c.player == player))


def list_holds(connection: Connection, limit: int) -> list[Hold]:
    """Oldest first."""
    return fetch(connection, Hold, select_as(Hold, holds).order_by(holds.c.created).limit(limit))


def drop_hold(connection: Connection, player: str) -> None:
    connection.execute(delete(holds).where(holds.c.player == player))

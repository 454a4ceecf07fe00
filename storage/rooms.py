"""Rooms and who owns them. The database alone decides ownership."""

from sqlalchemy import Connection, func, select, update

from storage.rows import Row, fetch, fetch_one, select_as
from storage.tables import rooms


class Lease(Row, frozen=True):
    """A node's right to write for a room. It ends when another claim raises the room's epoch."""

    code: str
    owner: str  # unique to one run of one server
    epoch: int = 1


class StoredRoom(Row, frozen=True):
    code: str
    owner: str
    epoch: int
    state: bytes  # the server's own encoding
    creator: str | None = None
    parked_until: int | None = None

    @property
    def lease(self) -> Lease:
        return Lease(self.code, self.owner, self.epoch)

    def is_expired(self, now: int) -> bool:
        return self.parked_until is not None and self.parked_until <= now


def list_rooms(connection: Connection) -> list[StoredRoom]:
    return fetch(connection, StoredRoom, select_as(StoredRoom, rooms).order_by(rooms.c.code))


def count_rooms(connection: Connection) -> int:
    """Those that need a server's memory."""
    return connection.execute(select(func.count()).where(rooms.c.parked_until.is_(None))).scalar_one()


def count_parked(connection: Connection, creator: str) -> int:
    parked = rooms.c.creator == creator, rooms.c.parked_until.is_not(None)
    return connection.execute(select(func.count()).where(*parked)).scalar_one()


def expired_rooms(connection: Connection, now: int) -> list[str]:
    return list(connection.scalars(select(rooms.c.code).where(rooms.c.parked_until <= now)))


def find_room(connection: Connection, code: str) -> StoredRoom | None:
    return fetch_one(connection, StoredRoom, select_as(StoredRoom, rooms, rooms.c.code == code))


def claim_room(connection: Connection, held: Lease, node: str) -> StoredRoom | None:
    """Takes a room from the holder of a lease. Of several nodes that try at once, all but one get None."""
    claim = (
        update(rooms)
        .where(rooms.c.code == held.code, rooms.c.owner == held.owner, rooms.c.epoch == held.epoch)
        .values(owner=node, epoch=held.epoch + 1)
        .returning(*select_as(StoredRoom, rooms).selected_columns)
    )
    row = connection.execute(claim).first()
    return None if row is None else StoredRoom(*row)


def claim_all_rooms(connection: Connection, node: str) -> list[StoredRoom]:
    """For a server that knows it is the only one. Returns the rooms that are not parked."""
    connection.execute(update(rooms).values(owner=node, epoch=rooms.c.epoch + 1))
    return fetch(connection, StoredRoom, select_as(StoredRoom, rooms, rooms.c.parked_until.is_(None)))

"""The servers that share a PostgreSQL database.

A node is alive for as long as it has a row. Its lease, on the database's clock, says when the others may
delete that row. Each of its transactions begins by pinning the row, so none commits after the deletion.
"""

from msgspec.structs import asdict
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    and_,
    cast,
    delete,
    func,
    insert,
    or_,
    select,
    text,
    update,
)

from storage.players import Ban, PlayerRow, ban_in_force
from storage.rooms import Lease, StoredRoom, claim_room
from storage.rows import Row, fetch, select_as
from storage.tables import bans, nodes, players, rooms

NOBODY = ""  # the owner of a room that was given up

# The advisory lock excludes nothing. It marks the transaction, so that `evict` can find it.
_PIN = "SELECT pg_advisory_xact_lock_shared(hashtextextended(id, 0)) FROM nodes WHERE id = %s FOR KEY SHARE"
_END_TRANSACTIONS = text(
    """SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND usename = current_user
    AND (classid::bigint << 32 | objid::bigint) = hashtextextended(:node, 0)"""
)


class NodeRow(Row, frozen=True):
    id: str  # new for each run, and after each eviction
    url: str  # by which the other nodes reach it
    machine: str
    rules: str
    sim_id: str
    module: str  # hashes of stored files, as is `pack`
    layout: str
    pack: str
    adopts: bool  # whether it takes on the rooms and players of others


def list_nodes(connection: Connection) -> list[NodeRow]:
    return fetch(connection, NodeRow, select_as(NodeRow, nodes).order_by(nodes.c.id))


def unexpired_nodes(connection: Connection) -> list[NodeRow]:
    """For commands, which evict nobody. SQLite has no nodes."""
    if connection.dialect.name != "postgresql":
        return []
    return fetch(
        connection, NodeRow, select_as(NodeRow, nodes, nodes.c.expires >= _now()).order_by(nodes.c.id)
    )


def join(connection: Connection, node: NodeRow, lease_ms: int) -> None:
    connection.execute(insert(nodes).values(expires=_now() + lease_ms, **asdict(node)))


def pin(connection: Connection, node: str) -> bool:
    """False if the node was evicted. Otherwise it will not be before this transaction ends."""
    return connection.exec_driver_sql(_PIN, (node,)).first() is not None


def renew(connection: Connection, node: NodeRow, lease_ms: int) -> bool:
    """A lease that has run out can be renewed until somebody evicts its node."""
    renewal = update(nodes).where(nodes.c.id == node.id).values(expires=_now() + lease_ms, adopts=node.adopts)
    return connection.execute(renewal).rowcount > 0


def leave(connection: Connection, node: str) -> None:
    connection.execute(delete(nodes).where(nodes.c.id == node))


def expire_predecessors(connection: Connection, node: NodeRow) -> None:
    """Whoever listened at this address of this machine before has stopped."""
    before = and_(nodes.c.url == node.url, nodes.c.machine == node.machine, nodes.c.id != node.id)
    connection.execute(update(nodes).where(nodes.c.id.in_(_unlocked(before))).values(expires=0))


def evict(connection: Connection, by: str) -> list[str]:
    """Deletes the nodes whose leases have run out. One that is inside a transaction goes at a later call.

    A node that froze in the middle of a statement would hold its row locks for ever: no timeout of
    PostgreSQL's covers that. So its connections are ended.
    """
    expired = and_(nodes.c.expires < _now(), nodes.c.id != by)
    found = connection.scalars(select(nodes.c.id).where(expired)).all()
    if not found:
        return []
    for node in found:
        connection.execute(_END_TRANSACTIONS, {"node": node})
    return list(
        connection.scalars(delete(nodes).where(nodes.c.id.in_(_unlocked(expired))).returning(nodes.c.id))
    )


def orphans(connection: Connection) -> list[str]:
    """The codes of rooms whose owner is no node, and that are not parked."""
    ownerless = rooms.c.owner.not_in(select(nodes.c.id)), rooms.c.parked_until.is_(None)
    return list(connection.scalars(select(rooms.c.code).where(*ownerless)))


def take_room(connection: Connection, held: Lease, node: str) -> StoredRoom | None:
    """Never waits for a rival, who might freeze and so stop all of this node's writes."""
    row = select(rooms.c.code).where(rooms.c.code == held.code).with_for_update(skip_locked=True)
    return None if connection.scalar(row) is None else claim_room(connection, held, node)


def give_up_rooms(connection: Connection, node: str) -> None:
    connection.execute(update(rooms).where(rooms.c.owner == node).values(owner=NOBODY))


def take_player(connection: Connection, seen: PlayerRow, node: str) -> bool:
    """For a player whom no node holds and no room expects. Of several that try at once, one succeeds."""
    unchanged = select(players.c.id).where(
        players.c.id == seen.id,
        players.c.node.is_not_distinct_from(seen.node),
        players.c.room.is_not_distinct_from(seen.room),
    )
    take = update(players).where(
        players.c.id.in_(unchanged.with_for_update(skip_locked=True).correlate(None))
    )
    return connection.execute(take.values(node=node, room=None)).rowcount > 0


def bans_at(connection: Connection, node: str, now: int) -> list[Ban]:
    """Those in force against players whom this node holds, or who have a place in one of its rooms."""
    here = or_(players.c.node == node, players.c.room.in_(select(rooms.c.code).where(rooms.c.owner == node)))
    return fetch(
        connection, Ban, select_as(Ban, bans, ban_in_force(now), bans.c.player == players.c.id, here)
    )


def _now() -> ColumnElement[int]:
    return cast(func.extract("epoch", func.clock_timestamp()) * 1000, BigInteger)


def _unlocked(condition: ColumnElement[bool]) -> Select[str]:
    return select(nodes.c.id).where(condition).with_for_update(skip_locked=True).correlate(None)

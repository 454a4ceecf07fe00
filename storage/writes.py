"""The writes that a server hands to the `Writer`, and their SQL.

Each can be applied twice to the same effect, because a commit whose answer was lost is sent again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import (
    Boolean,
    ClauseElement,
    Connection,
    Dialect,
    Table,
    Text,
    Update,
    bindparam,
    case,
    delete,
    or_,
    update,
)

from storage import tables
from storage.logs import Record, archive_log
from storage.matches import MatchRow, SeatRow, VerdictRow
from storage.rooms import Lease
from storage.rows import Row, insert_once


class AddPlayer(Row, frozen=True):
    id: str
    token_hash: bytes
    name: str
    created: int
    last_rid: int = -1
    room: str | None = None
    profile: bytes = b""


class SavePlayer(Row, frozen=True):
    player: str
    name: str
    room: str | None
    profile: bytes = b""


class SaveRid(Row, frozen=True):
    """Never lowers the stored rid."""

    player: str
    last_rid: int


class HoldPlayer(Row, frozen=True):
    """Notes that a node serves a player, or no longer does. The latter leaves another node's note alone."""

    player: str
    by: str
    held: bool


class OpenRoom(Row, frozen=True):
    """Submit it under `Lease(code, owner)`. If the code is taken, the batch is refused."""

    code: str
    owner: str
    state: bytes
    epoch: int = 1


class SaveRoom(Row, frozen=True):
    room: str
    state: bytes


class CloseRoom(Row, frozen=True):
    room: str


class FinishMatch(Row, frozen=True):
    """Also folds the match's records into its archive; none may follow."""

    match: str
    ended: int
    ending: str
    rounds: int
    receipt: bytes


Write = (
    AddPlayer
    | SavePlayer
    | SaveRid
    | HoldPlayer
    | OpenRoom
    | SaveRoom
    | CloseRoom
    | MatchRow
    | SeatRow
    | Record
    | VerdictRow
    | FinishMatch
)


def _insert(kind: type[Row], table: Table, dialect: Dialect) -> ClauseElement:
    return insert_once(table, dialect.name).inline().values({n: bindparam(n) for n in kind.__struct_fields__})


def _update(kind: type[Row], table: Table) -> Update:
    """The struct's first field is the row's key."""
    key, *columns = kind.__struct_fields__
    return (
        update(table)
        .where(table.primary_key.columns[0] == bindparam(key))
        .values({name: bindparam(name) for name in columns})
    )


class Statements:
    """Compiled once to the driver's own SQL: building a statement costs more than running it."""

    def __init__(self, dialect: Dialect) -> None:
        rooms, players = tables.rooms, tables.players
        held, by = bindparam("held", type_=Boolean), bindparam("by", type_=Text)
        in_order: dict[type[Row], ClauseElement] = {
            AddPlayer: _insert(AddPlayer, players, dialect),
            SavePlayer: _update(SavePlayer, players),
            SaveRid: _update(SaveRid, players).where(players.c.last_rid < bindparam("last_rid")),
            HoldPlayer: update(players)
            .where(players.c.id == bindparam("player"), or_(held, players.c.node == by))
            .values(node=case((held, by))),
            SaveRoom: _update(SaveRoom, rooms),
            MatchRow: _insert(MatchRow, tables.matches, dialect),
            SeatRow: _insert(SeatRow, tables.seats, dialect),
            Record: _insert(Record, tables.records, dialect),
            VerdictRow: _insert(VerdictRow, tables.verdicts, dialect),
            FinishMatch: _update(FinishMatch, tables.matches),
            CloseRoom: delete(rooms).where(rooms.c.code == bindparam("room")),
        }
        # An update that changes nothing, but locks the row against a claim until the commit.
        hold = update(rooms).values(state=rooms.c.state)
        hold = hold.where(*(rooms.c[name] == bindparam(name) for name in Lease.__struct_fields__))
        self._hold = str(hold.compile(dialect=dialect))
        self._open_room = str(_insert(OpenRoom, rooms, dialect).compile(dialect=dialect))
        self._sql = {kind: str(statement.compile(dialect=dialect)) for kind, statement in in_order.items()}

    def open_rooms(self, connection: Connection, rooms: Sequence[OpenRoom]) -> None:
        if rooms:
            _execute(connection, self._open_room, rooms)

    def lost_leases(self, connection: Connection, leases: set[Lease]) -> set[Lease]:
        if not leases or _execute(connection, self._hold, leases) == len(leases):
            return set()
        return {lease for lease in leases if not _execute(connection, self._hold, [lease])}

    def apply(self, connection: Connection, writes: Iterable[Write]) -> None:
        """One statement for each kind of write. Writes of one kind keep their order."""
        by_kind: dict[type[Row], list[Any]] = defaultdict(list)
        for write in writes:
            by_kind[type(write)].append(write)
        for kind, sql in self._sql.items():
            if kind in by_kind:
                _execute(connection, sql, by_kind[kind])
        for finish in by_kind.get(FinishMatch, ()):
            archive_log(connection, finish.match)


def write_now(connection: Connection, writes: Sequence[Write]) -> None:
    """For tools that have no `Writer`. It checks no lease."""
    statements = Statements(connection.dialect)
    statements.open_rooms(connection, [each for each in writes if isinstance(each, OpenRoom)])
    statements.apply(connection, writes)


def _execute(connection: Connection, sql: str, rows: Iterable[Row]) -> int:
    """On the driver's own cursor, so it raises the driver's own errors."""
    cursor = connection.connection.cursor()
    try:
        cursor.executemany(sql, [asdict(row) for row in rows])
        return cursor.rowcount
    finally:
        cursor.close()

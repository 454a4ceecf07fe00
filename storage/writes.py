"""The writes that a server hands to the `Writer`, and their SQL.

Each can be applied twice to the same effect, because a commit whose answer was lost is sent again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    ClauseElement,
    Connection,
    Dialect,
    Table,
    Text,
    and_,
    case,
    cast,
    delete,
    or_,
    select,
    update,
)

from storage import tables
from storage.bulk import Bulk, Parameters
from storage.faults import NewFault
from storage.logs import Record, build_archive, fold_log
from storage.matches import MatchRow, SeatRow, VerdictRow
from storage.names import PlayedName, fold
from storage.public_log import QueuedEntry
from storage.results import ResultRow
from storage.rooms import Lease
from storage.rows import Row, insert_once, upsert
from storage.sightings import Sighting
from storage.texts import TextRow


class AddPlayer(Row, frozen=True):
    id: str
    token_hash: bytes
    name: str
    created: int
    last_rid: int = -1
    room: str | None = None
    profile: bytes = b""
    invite: str | None = None


class SaveBuild(Row, frozen=True):
    player: str
    build: str


class SavePlayer(Row, frozen=True):
    player: str
    name: str
    room: str | None
    profile: bytes = b""


class SaveLoadout(Row, frozen=True):
    player: str
    loadout: bytes


class SaveRid(Row, frozen=True):
    """Never lowers the stored rid."""

    player: str
    last_rid: int


class SaveRefusal(Row, frozen=True):
    """So that a request which is sent again after a restart gets its first answer."""

    player: str
    refused_rid: int
    refusal: bytes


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
    creator: str | None = None


class SaveRoom(Row, frozen=True):
    room: str
    state: bytes
    parked_until: int | None = None


class CloseRoom(Row, frozen=True):
    room: str


class SaveSnapshot(Row, frozen=True):
    """In the place of the match's last."""

    match: str
    data: bytes


class _DropSnapshot(Row, frozen=True):
    match: str


class FinishMatch(Row, frozen=True):
    """No record may follow. The log is folded into its archive later."""

    match: str
    ended: int
    ending: str
    rounds: int
    receipt: bytes


Write = (
    AddPlayer
    | SavePlayer
    | SaveBuild
    | Sighting
    | SaveLoadout
    | SaveRid
    | SaveRefusal
    | HoldPlayer
    | OpenRoom
    | SaveRoom
    | CloseRoom
    | MatchRow
    | SeatRow
    | Record
    | VerdictRow
    | ResultRow
    | SaveSnapshot
    | FinishMatch
    | TextRow
    | QueuedEntry
)


class _FoldedName(Row, frozen=True):
    player: str
    folded: str


class _SeatBuilds(Row, frozen=True):
    match: str


class _Unfolded(Row, frozen=True):
    match: str


class _Repeated(Row, frozen=True):
    """Drops the records that a repeated commit adds to a log which another node has folded since."""

    match: str


Rows = Sequence[Parameters]
ROWS_AT_ONCE = 24


def _insert(table: Table, dialect: Dialect, rows: Rows) -> ClauseElement:
    return insert_once(table, dialect.name).inline().values([dict(row) for row in rows])


def _update(table: Table, rows: Rows) -> ClauseElement:
    """The struct's first field is the row's key."""
    [row] = rows
    (_, key), *columns = row.items()
    return update(table).where(table.primary_key.columns[0] == key).values(dict(columns))


def _raise_rids(rows: Rows) -> ClauseElement:
    """No player may come twice."""
    players = tables.players
    rid = case(*((players.c.id == row["player"], cast(row["last_rid"], BigInteger)) for row in rows))
    named = players.c.id.in_([row["player"] for row in rows])
    return update(players).where(named, players.c.last_rid < rid).values(last_rid=rid)


def _hold_player(rows: Rows) -> ClauseElement:
    [row], players = rows, tables.players
    held, by = cast(row["held"], Boolean), cast(row["by"], Text)
    ours = players.c.id == row["player"], or_(held, players.c.node == by)
    return update(players).where(*ours).values(node=case((held, by)))


def _hold_rooms(rows: Rows) -> ClauseElement:
    """An update that changes nothing, but locks the rows against a claim until the commit."""
    rooms = tables.rooms
    leased = (and_(*(rooms.c[name] == value for name, value in row.items())) for row in rows)
    return update(rooms).where(or_(*leased)).values(state=rooms.c.state)


def _drop_snapshot(rows: Rows) -> ClauseElement:
    return delete(tables.snapshots).where(tables.snapshots.c.match == rows[0]["match"])


def _sight(dialect: Dialect, rows: Rows) -> ClauseElement:
    return upsert(tables.sightings, dialect.name, rows[0], ("build", "last")).inline()


def _note_builds(rows: Rows) -> ClauseElement:
    seats, players = tables.seats, tables.players
    build = select(players.c.build).where(players.c.id == seats.c.player).scalar_subquery()
    return update(seats).where(seats.c.match == rows[0]["match"]).values(build=build)


def _close_room(rows: Rows) -> ClauseElement:
    return delete(tables.rooms).where(tables.rooms.c.code == rows[0]["room"])


def _drop_repeated(rows: Rows) -> ClauseElement:
    folded = select(tables.archives.c.match).where(tables.archives.c.match == rows[0]["match"])
    return delete(tables.records).where(tables.records.c.match == folded.scalar_subquery())


class Statements:
    def __init__(self, dialect: Dialect) -> None:
        def inserting(kind: type[Row], table: Table, most: int = 1) -> Bulk:
            return Bulk(kind, partial(_insert, table, dialect), dialect, most)

        def updating(kind: type[Row], table: Table) -> Bulk:
            return Bulk(kind, partial(_update, table), dialect)

        self._open_rooms = inserting(OpenRoom, tables.rooms)
        self._hold = Bulk(Lease, _hold_rooms, dialect, ROWS_AT_ONCE)
        self._in_order: dict[type[Row], Bulk] = {
            AddPlayer: inserting(AddPlayer, tables.players),
            SavePlayer: updating(SavePlayer, tables.players),
            SaveBuild: updating(SaveBuild, tables.players),
            Sighting: Bulk(Sighting, partial(_sight, dialect), dialect),
            SaveLoadout: updating(SaveLoadout, tables.players),
            SaveRid: Bulk(SaveRid, _raise_rids, dialect, ROWS_AT_ONCE),
            SaveRefusal: updating(SaveRefusal, tables.players),
            HoldPlayer: Bulk(HoldPlayer, _hold_player, dialect),
            SaveRoom: updating(SaveRoom, tables.rooms),
            MatchRow: inserting(MatchRow, tables.matches),
            SeatRow: inserting(SeatRow, tables.seats),
            _SeatBuilds: Bulk(_SeatBuilds, _note_builds, dialect),
            Record: inserting(Record, tables.records, ROWS_AT_ONCE),
            VerdictRow: inserting(VerdictRow, tables.verdicts),
            NewFault: inserting(NewFault, tables.faults),
            ResultRow: inserting(ResultRow, tables.results),
            _DropSnapshot: Bulk(_DropSnapshot, _drop_snapshot, dialect),
            SaveSnapshot: inserting(SaveSnapshot, tables.snapshots),
            FinishMatch: updating(FinishMatch, tables.matches),
            _Unfolded: inserting(_Unfolded, tables.unfolded),
            _Repeated: Bulk(_Repeated, _drop_repeated, dialect),
            _FoldedName: updating(_FoldedName, tables.players),
            PlayedName: inserting(PlayedName, tables.names),
            TextRow: inserting(TextRow, tables.texts),
            QueuedEntry: inserting(QueuedEntry, tables.log_entries),
            CloseRoom: Bulk(CloseRoom, _close_room, dialect),
        }

    def open_rooms(self, connection: Connection, rooms: Sequence[OpenRoom]) -> None:
        if rooms:
            self._open_rooms.run(connection, rooms)

    def lost_leases(self, connection: Connection, leases: set[Lease]) -> set[Lease]:
        if not leases or self._hold.run(connection, list(leases)) == len(leases):
            return set()
        return {lease for lease in leases if not self._hold.run(connection, [lease])}

    def apply(self, connection: Connection, writes: Iterable[Write]) -> None:
        """Kind by kind. Writes of one kind keep their order."""
        by_kind: dict[type[Row], list[Any]] = defaultdict(list)
        for write in writes:
            by_kind[type(write)].append(write)
        for kind in list(filter(by_kind.get, _IMPLIED)):
            for each in chain.from_iterable(map(_IMPLIED[kind], by_kind[kind])):
                by_kind[type(each)].append(each)
        if len(by_kind.get(SaveRid, ())) > 1:
            rising = sorted(by_kind[SaveRid], key=attrgetter("last_rid"))
            by_kind[SaveRid] = list({each.player: each for each in rising}.values())
        if SaveSnapshot in by_kind:
            latest = {each.match: each for each in by_kind[SaveSnapshot]}
            finished = {each.match for each in by_kind[FinishMatch]}
            by_kind[SaveSnapshot] = [each for match, each in latest.items() if match not in finished]
        for kind in filter(by_kind.get, self._in_order):
            self._in_order[kind].run(connection, by_kind[kind])


def _new_fault(row: VerdictRow) -> list[Row]:
    if not (row.fault and row.player):
        return []
    return [NewFault(row.match, row.seq, row.player, row.battle, row.round, row.verdict, row.detail)]


def _played_name(row: SeatRow) -> list[Row]:
    return [PlayedName(row.player, row.name, fold(row.name))] if row.player else []


# The further rows that a write of each kind brings with it.
_IMPLIED: dict[type[Row], Callable[[Any], list[Row]]] = {
    AddPlayer: lambda row: [_FoldedName(row.id, fold(row.name))],
    SavePlayer: lambda row: [_FoldedName(row.player, fold(row.name))],
    MatchRow: lambda row: [_SeatBuilds(row.id)],
    SeatRow: _played_name,
    VerdictRow: _new_fault,
    FinishMatch: lambda row: [_Unfolded(row.match), _Repeated(row.match), _DropSnapshot(row.match)],
    SaveSnapshot: lambda row: [_DropSnapshot(row.match)],
}


def write_now(connection: Connection, writes: Sequence[Write]) -> None:
    """For tools that have no `Writer`. It checks no lease, and folds sealed logs at once."""
    statements = Statements(connection.dialect)
    statements.open_rooms(connection, [each for each in writes if isinstance(each, OpenRoom)])
    statements.apply(connection, writes)
    for each in writes:
        if isinstance(each, FinishMatch):
            fold_log(connection, each.match, build_archive(connection, each.match))

"""Finds the node at which a room or a player is served, and makes it this one if there is none."""

import asyncio
import logging
import random
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from referee.cluster.lease import NodeLease
from referee.record.bundle import releases_of
from referee.record.errors import RecordError
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from referee.rooms.state import StoredState
from referee.sessions.admission import Admission
from referee.sessions.placement import ElsewhereError
from rules.refusal import Code, RefusedError, require
from storage import nodes
from storage.clock import now_ms
from storage.errors import DamagedError, StorageError
from storage.logs import read_log
from storage.nodes import NodeRow
from storage.players import PlayerRow, player_by_id
from storage.rooms import StoredRoom, find_room
from storage.writes import HoldPlayer

log = logging.getLogger(__name__)

ATTEMPTS = 40  # each one that fails was beaten by another node
RETRY_SECONDS = 0.05


class RoomLocation(NamedTuple):
    room: StoredRoom | None
    node: str  # its owner, or one that should adopt it


class Locator:
    """A player is served by the owner of their room, or else by the node that `players.node` names."""

    def __init__(
        self, commits: Commits, directory: Directory, admission: Admission, lease: NodeLease
    ) -> None:
        self._commits = commits
        self._directory = directory
        self._admission = admission
        self._lease = lease
        self._holds: Counter[str] = Counter()  # sessions here, by player
        self._adopting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._replaying = asyncio.Lock()  # many replays at once would starve the running matches
        self._unfinished: set[str] = set()  # rooms that may have been claimed, and are not running
        self._unreadable: set[str] = set()

    async def sweep(self) -> None:
        """Adopts the rooms that have no owner, one at a time, so that the nodes share them out."""
        if not self._lease.row.adopts:
            return
        orphans = await self._commits.read(nodes.orphans)
        codes = [*orphans, *self._unfinished]
        for code in random.sample(codes, len(codes)):
            if not self._directory.has_place() and code not in self._unfinished:
                continue
            with suppress(ElsewhereError, RefusedError):
                await self.find_room(code)

    async def find_room(self, code: str) -> None:
        """Afterwards the room is in this node's directory, unless there is no such room."""
        if not code.isalnum():  # PostgreSQL takes no null character
            return
        async with self._adopting.setdefault(code, asyncio.Lock()):
            for _ in range(ATTEMPTS):
                if self._directory.find(code) or code in self._unreadable:
                    return
                me = self._lease.row
                stored, where = await self._commits.read(partial(_locate, code, me))
                if stored is not None and where != me.id:
                    self._unfinished.discard(code)
                    raise ElsewhereError(where)
                if stored is None or not self._lease.row.adopts:
                    self._unfinished.discard(code)
                    if stored is None or not self._lease.recovers:
                        return
                    break
                async with self._replaying:
                    if await self._adopt(stored):
                        return
                await asyncio.sleep(RETRY_SECONDS)
        raise RefusedError(Code.BUSY, "no server can take this room now; try again shortly")

    def hold(self, player: str) -> None:
        """Counts a session that has, or is about to ask for, this player."""
        self._holds[player] += 1

    def release(self, player: str) -> None:
        self._holds[player] -= 1
        if not self._holds[player]:
            del self._holds[player]
            if not self._admission.stopping:  # leaving the cluster frees them all
                self._commits.submit([HoldPlayer(player, self._directory.node_id, held=False)])

    def keep(self, player: str) -> None:
        """For a player whom no other node can want: a new one, or one in a room of ours."""
        self._commits.submit([HoldPlayer(player, self._directory.node_id, held=True)])

    async def claim(self, player: str) -> None:
        """Afterwards no other node serves the player, until every hold is released."""
        for _ in range(ATTEMPTS):
            if self._seated(player):
                self.keep(player)
                return
            seen, alive = await self._commits.read(partial(_look_up, player))
            if seen.room is not None:
                await self.find_room(seen.room)
            if not self._seated(player):
                if await self._take(seen, alive):
                    return
                await asyncio.sleep(RETRY_SECONDS)
        raise RefusedError(Code.BUSY, "your token is changing hands; try again shortly")

    def pass_on(self, alive: Iterable[NodeRow]) -> None:
        """A draining node serves no player whom another could."""
        others = [each.id for each in alive if each.adopts and each.id != self._directory.node_id]
        if self._admission.draining and others:
            raise ElsewhereError(random.choice(others))

    def _seated(self, player: str) -> bool:
        known = self._directory.known_player(player)
        return known is not None and known.room_code is not None

    async def _take(self, seen: PlayerRow, alive: list[NodeRow]) -> bool:
        me = self._directory.node_id
        if seen.node is not None and seen.node != me and any(each.id == seen.node for each in alive):
            raise ElsewhereError(seen.node)
        if seen.node != me:
            self.pass_on(alive)
        return await self._commits.write(partial(nodes.take_player, seen=seen, node=me))

    async def _adopt(self, stored: StoredRoom) -> bool:
        # With no owner its clock stands still. One room too many would slow every running match.
        fits = (
            (stored.owner == self._directory.node_id and stored.parked_until is None)
            or stored.is_expired(now_ms())
            or self._directory.has_place()
        )
        require(fits, Code.BUSY, "this room is waiting for a server with space; try again shortly")
        self._unfinished.add(stored.code)
        claimed = await self._commits.write(
            partial(nodes.take_room, held=stored.lease, node=self._directory.node_id)
        )
        if claimed is None:
            self._unfinished.discard(stored.code)
            return False
        try:
            room = await self._directory.adopt(claimed)
        except (StorageError, RefusedError):
            raise
        except Exception:  # it stays in the database, for a release that can read it
            log.exception("a room could not be recovered")
            self._unreadable.add(stored.code)
            self._unfinished.discard(stored.code)
            return True
        self._unfinished.discard(stored.code)
        if (
            claimed.owner != self._directory.node_id or not self._lease.row.adopts
        ):  # evicted, or told to go, meanwhile
            self._directory.drop(claimed.lease)
            await self._commits.write(lambda db: nodes.take_room(db, claimed.lease, nodes.NOBODY))
            return False
        log.info("room adopted", extra={"match": room.state.match})
        return True


def _look_up(player: str, db: Connection) -> tuple[PlayerRow, list[NodeRow]]:
    found = player_by_id(db, player)
    if found is None:
        raise RefusedError(Code.BAD_TOKEN, "no player has this token")
    return found, nodes.list_nodes(db)


def _locate(code: str, me: NodeRow, db: Connection) -> RoomLocation:
    stored = find_room(db, code)
    if stored is None:
        return RoomLocation(None, me.id)
    others = [each for each in nodes.list_nodes(db) if each.id != me.id]
    if any(each.id == stored.owner for each in others):
        return RoomLocation(stored, stored.owner)
    willing = [each for each in (me, *others) if each.adopts]
    if len({(each.rules, each.sim_id) for each in willing}) > 1:
        # Other rules might fail to replay the match, and would then have to end it.
        release = _release_of(db, stored)
        willing = [each for each in willing if (each.rules, each.sim_id) == release] or willing
    return RoomLocation(stored, me.id if me in willing or not willing else random.choice(willing).id)


def _release_of(db: Connection, stored: StoredRoom) -> tuple[str, str] | None:
    with suppress(DamagedError, RecordError, ValueError):  # whoever adopts it reports that
        if (match := StoredState.from_bytes(stored.state).match) is not None:
            release = releases_of(read_log(db, match))[-1]
            return release.rules, release.sim_id
    return None

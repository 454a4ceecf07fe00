"""Loads a lone server's stored rooms: at once for a player who returns, and the rest in the background."""

import asyncio
import logging
from functools import partial
from weakref import WeakValueDictionary

from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from rules.refusal import Code, RefusedError, require
from storage.clock import now_ms
from storage.errors import StorageError
from storage.rooms import StoredRoom, claim_all_rooms, claim_room, find_room

log = logging.getLogger(__name__)


class RoomLoader:
    def __init__(self, directory: Directory, commits: Commits) -> None:
        self._directory = directory
        self._commits = commits
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._unreadable: set[str] = set()

    async def claim_all(self) -> None:
        claimed = await self._commits.write(partial(claim_all_rooms, node=self._directory.node_id))
        self._directory.unloaded = {each.code: each for each in claimed}

    async def load_claimed(self) -> None:
        while unloaded := self._directory.unloaded:
            await self.load(next(iter(unloaded)))

    async def load(self, code: str) -> None:
        """Afterwards the room is in the directory, unless there is no such room."""
        directory = self._directory
        async with self._loading.setdefault(code, asyncio.Lock()):
            if directory.find(code) or code in self._unreadable or not code.isalnum():
                return
            if stored := directory.unloaded.get(code) or await self._claim(code):
                try:
                    await directory.adopt(stored)
                except (StorageError, RefusedError):
                    raise
                except Exception:  # it stays in the database, for a release that can read it
                    log.exception("a room could not be recovered")
                    self._unreadable.add(code)
                directory.unloaded.pop(code, None)

    async def _claim(self, code: str) -> StoredRoom | None:
        await self._commits.settled()  # it may have been parked or closed a moment ago
        stored = await self._commits.read(partial(find_room, code=code))
        if stored is None or stored.owner != self._directory.node_id:
            return None
        fits = stored.is_expired(now_ms()) or self._directory.has_place()
        require(
            fits, Code.BUSY, "the server is full, and your room is waiting for a place; try again shortly"
        )
        return await self._commits.write(partial(claim_room, held=stored.lease, node=stored.owner))

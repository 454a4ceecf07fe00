"""What API routes and operator commands work with, whether or not a server is running."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from referee.protocol.errors import Code, RefusalError
from referee.record.keys import Keyring
from storage.database import Database
from storage.writer import Writer

T = TypeVar("T")

MAX_WAITING_REPLAYS = 16


class Office:
    """A server gives its `writer`, and itself as `live` for the operations that act on rooms and sockets."""

    def __init__(
        self,
        home: Path,
        database: Database,
        keyring: Keyring,
        writer: Writer | None = None,
        live: object = None,
    ) -> None:
        self.home = home
        self.database = database
        self.keyring = keyring
        self.live = live
        self._writer = writer
        self._replaying = asyncio.Lock()
        self._waiting = 0

    async def read(self, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self.database.read() as connection:
                return query(connection)

        return await asyncio.to_thread(run)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """One transaction, durable when this returns."""
        if self._writer is not None:
            return await asyncio.wrap_future(self._writer.run(work))
        with self.database.write() as connection:
            return work(connection)

    async def replay(self, work: Callable[[], T]) -> T:
        """Heavy work, off the event loop and one job at a time, so that it cannot starve live matches."""
        if self._waiting >= MAX_WAITING_REPLAYS:
            raise RefusalError(Code.BUSY, "too many replays are waiting; try again shortly")
        self._waiting += 1
        try:
            async with self._replaying:
                return await asyncio.to_thread(work)
        finally:
            self._waiting -= 1

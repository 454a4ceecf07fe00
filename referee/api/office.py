"""What API routes and operator commands work with, whether or not a server is running."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection

from referee.protocol.errors import Code, RefusalError
from referee.record.dossier import Dossier, load_dossier
from referee.record.keys import Keyring
from storage.database import Database
from storage.writer import Writer

if TYPE_CHECKING:
    from referee.audit.workshop import Workshop
    from sim.build import Kernel

T = TypeVar("T")

MAX_WAITING_REPLAYS = 32
MAX_REPLAYS_EACH = 4  # of those, for one player or auditor


class Office:
    """A server gives its `writer`, and itself as `live` for the operations that act on rooms and sockets."""

    def __init__(
        self,
        home: Path,
        database: Database,
        keyring: Keyring,
        writer: Writer | None = None,
        live: object = None,
        kernel: "Kernel | None" = None,
    ) -> None:
        self.home = home
        self.database = database
        self.keyring = keyring
        self.live = live
        self._writer = writer
        self._kernel = kernel
        self._replaying = asyncio.Lock()
        self._waiting: list[str] = []

    @cached_property
    def workshop(self) -> "Workshop":
        from referee.audit.workshop import Workshop  # most commands need no kernel

        kernel = self._kernel
        return Workshop() if kernel is None else Workshop(lambda: kernel)

    def dossier(self, match: str) -> Dossier:
        """It blocks, so call it inside `replay`."""
        with self.database.read() as connection:
            return load_dossier(connection, match)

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

    async def replay(self, asker: str, work: Callable[[], T]) -> T:
        """Heavy work, off the event loop and one job at a time, so that it cannot starve live matches."""
        if len(self._waiting) >= MAX_WAITING_REPLAYS or self._waiting.count(asker) >= MAX_REPLAYS_EACH:
            raise RefusalError(Code.BUSY, "too many replays are waiting; try again shortly")
        self._waiting.append(asker)
        try:
            async with self._replaying:
                return await asyncio.to_thread(work)
        finally:
            self._waiting.remove(asker)

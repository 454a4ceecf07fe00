"""What API routes and operator commands work with, whether or not a server is running."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection

from referee.admin.live import LiveServer
from referee.audit.queue import JobContext, ReplayQueue
from referee.record.keys import Keyring
from referee.record.public_log.sequencer import Sequencer
from storage.database import Database
from storage.writer import Writer

if TYPE_CHECKING:
    from sim.build import Kernel

T = TypeVar("T")


class AdminContext:
    """A server gives its `writer`, and itself as `live` for the operations that act on rooms and sockets."""

    def __init__(
        self,
        home: Path,
        database: Database,
        keyring: Keyring,
        writer: Writer | None = None,
        live: LiveServer | None = None,
        kernel: "Kernel | None" = None,
        *,
        replay_process: bool = False,
    ) -> None:
        self.home = home
        self.database = database
        self.keyring = keyring
        self.live = live
        self._writer = writer
        self._sequencer = Sequencer(keyring)
        self.replays = ReplayQueue(JobContext(home, database, kernel), apart=replay_process)

    async def read(self, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self.database.read() as connection:
                return query(connection)

        return await asyncio.to_thread(run)

    async def write(self, work: Callable[[Connection], T], *, long: bool = False) -> T:
        """One transaction, durable when this returns. While a `long` one lasts, match clocks stand still."""
        if self._writer is not None:
            return await asyncio.wrap_future((self._writer.run_long if long else self._writer.run)(work))
        with self.database.write() as connection:
            return work(connection)

    async def publish(self) -> None:
        """Puts all that is queued under a checkpoint, unless another node is doing so."""
        if await self.read(self._sequencer.has_work):
            while await self.write(self._sequencer.advance):
                pass

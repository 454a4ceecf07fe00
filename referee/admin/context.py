"""What API routes and operator commands work with, whether or not a server is running."""

import asyncio
import copy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.live import LiveServer
from referee.admin.roles import OPERATOR, Actor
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
        self.actor = OPERATOR  # to whom the moderation log puts down what is done
        self.home = home
        self.database = database
        self.keyring = keyring
        self.live = live
        self._writer = writer
        self._sequencer = Sequencer(keyring)
        self.replays = ReplayQueue(JobContext(home, database, kernel), apart=replay_process)

    def acting_for(self, actor: Actor) -> Self:
        acting = copy.copy(self)
        acting.actor = actor
        return acting

    async def record(self, act: Act, **entry: Any) -> None:
        """Logs an act that is not one transaction. It takes the keywords of `record_act`."""
        await self.write(partial(record_act, actor=self.actor, act=act, **entry))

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

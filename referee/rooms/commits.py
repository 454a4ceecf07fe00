"""The event loop's side of the storage writer: what is durable, and what waits for it."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Connection

from storage.database import SQLITE_BUSY_SECONDS, Database
from storage.errors import StorageError
from storage.rooms import Lease
from storage.writer import Committed, Writer
from storage.writes import Write

T = TypeVar("T")
log = logging.getLogger(__name__)


class Commits:
    """Set `on_lease_lost` and `on_outage` before submitting anything."""

    on_lease_lost: Callable[[Lease, str], None]  # with the cause
    on_outage: Callable[[], None]  # one has begun or ended

    def __init__(self, database: Database) -> None:
        post = asyncio.get_running_loop().call_soon_threadsafe
        self.database = database
        self.outage: str | None = None
        self.submitted = 0  # tickets, which the writer commits in order
        self.durable = 0
        self.owned_until = math.inf  # monotonic seconds; in a cluster, the earliest end of the node's lease
        self._waiting: dict[int, list[Callable[[], object]]] = {}
        self._awaited: dict[int, asyncio.Future[None]] = {}
        self.writer = Writer(
            database,
            on_commit=lambda committed: post(self._committed, committed),
            on_outage=lambda cause: post(self._outage_changed, cause),
        )

    @property
    def in_doubt(self) -> bool:
        """Other nodes may have taken this one's rooms."""
        return time.monotonic() > self.owned_until

    def submit(self, writes: Sequence[Write], lease: Lease | None = None) -> int:
        self.submitted = self.writer.submit(writes, lease)
        return self.submitted

    def after(self, ticket: int, then: Callable[[], object]) -> None:
        """Calls back once the ticket is committed. A room whose writes were refused is dropped first."""
        if ticket <= self.durable:
            then()
        else:
            self._waiting.setdefault(ticket, []).append(then)

    async def settled(self) -> None:
        """Waits for everything submitted so far."""
        done = asyncio.Event()
        self.after(self.submitted, done.set)
        await done.wait()

    async def store(self, writes: Sequence[Write]) -> None:
        """Returns once they are durable. Raises `StorageError` if the database refused them."""
        stored = self._awaited[self.submit(writes)] = asyncio.get_running_loop().create_future()
        await stored

    async def probe(self) -> None:
        """An idle server would not notice a locked file. On PostgreSQL, renewing the lease does this."""
        if self.database.file is not None and self.durable == self.submitted:
            self.submit(())
            with suppress(TimeoutError):  # the writer has reported the outage by then
                await asyncio.wait_for(self.settled(), 2 * SQLITE_BUSY_SECONDS)

    async def read(self, query: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self.database.read() as connection:
                return query(connection)

        return await asyncio.to_thread(run)

    async def write(self, work: Callable[[Connection], T]) -> T:
        """One transaction of its own. In an outage it raises `StorageError`."""
        return await asyncio.wrap_future(self.writer.run(work))

    def _committed(self, committed: Committed) -> None:
        for refusal in committed.refused:
            if refusal.lease is None:
                log.error("write refused", extra={"cause": refusal.cause})
                if (awaited := self._awaited.pop(refusal.ticket, None)) and not awaited.done():
                    awaited.set_exception(StorageError(refusal.cause))
                self._waiting.pop(refusal.ticket, None)
            else:
                self.on_lease_lost(refusal.lease, refusal.cause)
        while self.durable < committed.through:
            self.durable += 1
            if (awaited := self._awaited.pop(self.durable, None)) and not awaited.done():
                awaited.set_result(None)
            for then in self._waiting.pop(self.durable, ()):
                then()

    def _outage_changed(self, cause: str | None) -> None:
        if cause is None:
            log.info("storage is back")
        else:
            log.error("storage is out", extra={"cause": cause})
        self.outage = cause
        self.on_outage()

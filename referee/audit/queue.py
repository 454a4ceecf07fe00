"""Work that reads a whole match. It runs one job at a time, and for a busy server in a process of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL

from referee.audit.turns import Requester, Turns
from referee.record.bundle import MatchBundle, load_bundle
from referee.workers import local_pool
from rules.refusal import Code, RefusedError
from storage.database import Database

if TYPE_CHECKING:
    from referee.audit.resources import AuditResources
    from sim.build import Kernel

P = ParamSpec("P")
T = TypeVar("T")

NICENESS = 5  # on a busy core, running matches get three quarters


class JobContext:
    """What a job reads from. Everything in it blocks."""

    def __init__(self, home: Path, database: Database, kernel: "Kernel | None" = None) -> None:
        self.home = home
        self.database = database
        self._kernel = kernel

    @cached_property
    def resources(self) -> "AuditResources":
        from referee.audit.resources import AuditResources  # most commands need no kernel

        kernel = self._kernel
        return AuditResources() if kernel is None else AuditResources(lambda: kernel)

    def bundle(self, match: str) -> MatchBundle:
        with self.database.read() as connection:
            return load_bundle(connection, match)


class ReplayQueue:
    """A thread shares the event loop's interpreter lock. With `apart`, the first job starts a process."""

    def __init__(self, context: JobContext, *, apart: bool = False) -> None:
        self._context = context
        self._apart = apart
        self._process: Executor | None = None
        self._turns = Turns()

    async def run(
        self,
        requester: Requester,
        job: Callable[Concatenate[JobContext, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """The job, its arguments, its result and its errors must all survive pickling."""
        async with self._turns.turn(requester):
            if not self._apart:
                return await asyncio.to_thread(job, self._context, *args, **kwargs)
            home, url = self._context.home, self._context.database.url
            return await self._in_process(partial(_work, home, url, job, *args, **kwargs))

    async def close(self) -> None:
        if self._process is not None:
            await asyncio.to_thread(self._process.shutdown, cancel_futures=True)

    async def _in_process(self, work: Callable[[], T]) -> T:
        process = self._process = self._process or local_pool(1, NICENESS)
        try:
            # Submitting the first job starts the process, which takes too long for the event loop.
            return await asyncio.wrap_future(await asyncio.to_thread(process.submit, work))
        except BrokenExecutor:
            self._process = None
            raise RefusedError(Code.BUSY, "the process that replays matches died; try again") from None


def _work(
    home: Path, url: URL, job: Callable[Concatenate[JobContext, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    return job(_worker_context(home, url), *args, **kwargs)


@cache
def _worker_context(home: Path, url: URL) -> JobContext:
    return JobContext(home, Database(url))

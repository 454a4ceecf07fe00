"""Work that reads a whole match. It runs one job at a time, and for a busy server in a process of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import msgspec
from sqlalchemy import URL
from xxhash import xxh3_128_digest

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
KEPT_VIEW_BYTES = 4 << 20  # about twenty matches


class JobContext:
    """What a job reads from. Everything in it blocks."""

    def __init__(self, home: Path, database: Database, kernel: "Kernel | None" = None) -> None:
        self.home = home
        self.database = database
        self._views: dict[bytes, bytes] = {}  # the latest that were replayed, oldest first
        self._kernel = kernel

    @cached_property
    def resources(self) -> "AuditResources":
        from referee.audit.resources import AuditResources  # most commands need no kernel

        kernel = self._kernel
        return AuditResources() if kernel is None else AuditResources(lambda: kernel)

    def bundle(self, match: str) -> MatchBundle:
        with self.database.read() as connection:
            return load_bundle(connection, match)

    def kept_view(self, bundle: MatchBundle, kind: object, make: Callable[[], object]) -> bytes:
        """As JSON. It is kept by all that it is made from, so a new record or an erasure shows at once."""
        key, kept = xxh3_128_digest(msgspec.msgpack.encode([kind, bundle.log, bundle.texts])), self._views
        if key not in kept:
            kept[key] = msgspec.json.encode(make())
        view = kept[key]
        while sum(map(len, kept.values())) > KEPT_VIEW_BYTES:
            del kept[next(iter(kept))]
        return view


class ReplayQueue:
    """A thread shares the event loop's interpreter lock. With `apart`, the first job starts a process.

    That takes a second or two, during which jobs run in a thread. If a job has killed the process, they wait
    for the next one instead.
    """

    def __init__(self, context: JobContext, *, apart: bool = False) -> None:
        self._context = context
        self._apart = apart
        self._has_died = False
        self._process: Executor | None = None
        self._started: asyncio.Task[None] | None = None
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
            if self._apart and self._started is None:
                self._started = asyncio.create_task(self._start())
            if self._started is not None and self._has_died:
                await asyncio.shield(self._started)
            if self._process is None:
                return await asyncio.to_thread(job, self._context, *args, **kwargs)
            try:
                return await self._submit(self._process, job, *args, **kwargs)
            except BrokenExecutor:
                self._process, self._started, self._has_died = None, None, True
                raise RefusedError(Code.BUSY, "the process that replays matches died; try again") from None

    async def close(self) -> None:
        if self._started is not None:
            await self._started
        if self._process is not None:
            await asyncio.to_thread(self._process.shutdown, cancel_futures=True)

    async def _start(self) -> None:
        process = local_pool(1, NICENESS)
        with suppress(Exception):  # the first job meets the same error, and reports it
            await self._submit(process, _load_kernel)
        self._process = process

    async def _submit(
        self,
        process: Executor,
        job: Callable[Concatenate[JobContext, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        work = partial(_work, self._context.home, self._context.database.url, job, *args, **kwargs)
        # Submitting the first job starts the process, which takes too long for the event loop.
        return await asyncio.wrap_future(await asyncio.to_thread(process.submit, work))


def _load_kernel(context: JobContext) -> None:
    import_module("referee.audit.jobs")
    _ = context.resources.kernel


def _work(
    home: Path, url: URL, job: Callable[Concatenate[JobContext, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    return job(_worker_context(home, url), *args, **kwargs)


@cache
def _worker_context(home: Path, url: URL) -> JobContext:
    return JobContext(home, Database(url))

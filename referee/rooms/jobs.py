"""The threads that run hosts' slow jobs."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from referee.authority.actions import Job
from referee.host.events import Effects


class JobThreads:
    """One thread for each kind: a second would only fight the event loop for the interpreter lock."""

    def __init__(self) -> None:
        self._battles = ThreadPoolExecutor(1, "battle")
        self._bots = ThreadPoolExecutor(1, "thought")

    def start(self, effects: Effects, done: Callable[[Job[Any]], None]) -> None:
        """`done` is called on the event loop."""
        for pool, jobs in ((self._battles, effects.battle_jobs), (self._bots, effects.bot_jobs)):
            for job in jobs:
                self._start(pool, job, done)

    def _start(self, pool: ThreadPoolExecutor, job: Job[Any], done: Callable[[Job[Any]], None]) -> None:
        running = asyncio.get_running_loop().run_in_executor(pool, job.run)
        running.add_done_callback(lambda future: None if future.cancelled() else done(job))

    def close(self) -> None:
        for pool in (self._battles, self._bots):
            pool.shutdown(cancel_futures=True)

"""Decides whose replay runs next: auditors first, then whoever has had the fewest turns."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from rules.refusal import Code, RefusedError

MAX_WAITING = 32
MAX_WAITING_EACH = 4  # for one player or auditor, the running job included
MOST_COUNTED = 4096  # requesters whose turns are remembered


class Requester(NamedTuple):
    name: str  # a player's id, or an auditor's name
    is_auditor: bool = False


class Turns:
    """One at a time. A full queue turns away the request that would run last, new or not."""

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[None], Requester] = {}
        self._running: Requester | None = None
        self._taken = Counter[Requester]()  # since the queue was last empty

    @asynccontextmanager
    async def turn(self, requester: Requester) -> AsyncIterator[None]:
        if [*self._waiting.values(), self._running].count(requester) >= MAX_WAITING_EACH:
            raise _busy()
        granted = asyncio.get_running_loop().create_future()
        self._waiting[granted] = requester
        if len(self._waiting) > MAX_WAITING:
            last = self._in_order()[-1]
            del self._waiting[last]
            last.set_exception(_busy())
        if self._running is None:
            self._grant_next()
        try:
            await granted
            yield
        finally:
            self._waiting.pop(granted, None)
            if granted.done() and not granted.cancelled() and granted.exception() is None:
                self._grant_next()

    def _in_order(self) -> list["asyncio.Future[None]"]:
        """Each of a requester's waiting jobs counts the ones before it as taken."""
        ahead, ranks = Counter[Requester](), {}
        for granted, requester in self._waiting.items():
            if not granted.cancelled():
                ranks[granted] = not requester.is_auditor, self._taken[requester] + ahead[requester]
                ahead[requester] += 1
        return sorted(ranks, key=ranks.__getitem__)

    def _grant_next(self) -> None:
        waiting = self._in_order()
        if not waiting or len(self._taken) > MOST_COUNTED:
            self._taken.clear()
        self._running = self._waiting.pop(waiting[0]) if waiting else None
        if self._running is not None:
            self._taken[self._running] += 1
            waiting[0].set_result(None)


def _busy() -> RefusedError:
    return RefusedError(Code.BUSY, "too many replays are waiting; try again shortly")

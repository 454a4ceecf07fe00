"""Setting up a process that holds thousands of sockets and must not pause."""

import asyncio
import gc
import sys
from collections import deque
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

OTHER_FILES = 1024
YOUNG_PER_SECOND = 10
SECONDS_BETWEEN_FULL = 600
SMALL_HEAP = 300_000  # blocks beyond those at the start; a full collection of them takes about 30 ms
LEAK_CHECKS = 144  # a day's


def run_busy(work: Coroutine[Any, Any, T], sockets: int) -> T:
    # A worker thread may otherwise keep the event loop waiting for 5 ms at each frame.
    sys.setswitchinterval(0.0003)
    if sys.platform == "win32":
        return asyncio.run(_with_short_pauses(work))
    import uvloop

    _allow_files(sockets + OTHER_FILES)
    return uvloop.run(_with_short_pauses(work))


async def _with_short_pauses(work: Coroutine[Any, Any, T]) -> T:
    gc.freeze()  # the libraries never become garbage, so no collection need walk them
    gc.disable()
    collecting = asyncio.create_task(_collect_garbage())
    try:
        return await work
    finally:
        collecting.cancel()
        gc.enable()


async def _collect_garbage() -> None:
    """Python's own schedule counts allocations less frees, so under steady load it collects seldom and long.

    A full collection stops every room, for about a millisecond a match. Rooms, hosts and sockets break their
    own cycles as they end, so one is made only while the heap is small, or has stayed doubled for a day.
    """
    at_start = allowed = sys.getallocatedblocks()
    lows: deque[int] = deque(maxlen=LEAK_CHECKS)
    while True:
        for _ in range(SECONDS_BETWEEN_FULL * YOUNG_PER_SECOND):
            await asyncio.sleep(1 / YOUNG_PER_SECOND)
            gc.collect(1)
        lows.append(sys.getallocatedblocks())
        leaking = len(lows) == LEAK_CHECKS and min(lows) > 2 * allowed
        if leaking or lows[-1] < at_start + SMALL_HEAP:
            gc.collect()
            allowed = sys.getallocatedblocks()
            lows.clear()


def file_limit() -> int:
    """How many files and sockets this process may hold."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return soft if soft >= 0 else sys.maxsize


def _allow_files(wanted: int) -> None:
    """Each socket is one, and a usual soft limit is 1024."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))

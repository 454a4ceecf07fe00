"""Setting up a process that holds thousands of sockets and must not pause."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

OTHER_FILES = 1024


def run_busy(work: Coroutine[Any, Any, T], sockets: int) -> T:
    # A worker thread may otherwise keep the event loop waiting for 5 ms at each turn.
    sys.setswitchinterval(0.001)
    # A full collection stops every room. The libraries never become garbage, so it need not walk them.
    gc.freeze()
    gc.set_threshold(5000)
    if sys.platform == "win32":
        return asyncio.run(work)
    import uvloop

    _allow_files(sockets + OTHER_FILES)
    return uvloop.run(work)


def _allow_files(wanted: int) -> None:
    """Each socket is one, and a usual soft limit is 1024."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))

"""What a server does between commits: it checkpoints the public log, and folds sealed logs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from referee.admin.context import AdminContext
from storage.errors import DamagedError, StorageError
from storage.logs import build_archive, fold_log, unfolded_matches

log = logging.getLogger(__name__)

PAUSE_SECONDS = 0.5
LAST_SECONDS = 3


async def keep_up(context: AdminContext) -> None:
    """Runs until it is cancelled. A long fold delays no checkpoint."""
    await asyncio.gather(repeat(context.publish), repeat(partial(_fold_logs, context)))


async def finish_up(context: AdminContext) -> None:
    """After a server's last commit. What it leaves undone waits for the next start."""
    with suppress(StorageError, TimeoutError):
        async with asyncio.timeout(LAST_SECONDS):
            await context.publish()
            await _fold_logs(context)


async def _fold_logs(context: AdminContext) -> None:
    for match in await context.read(unfolded_matches):
        with suppress(DamagedError):  # its rows stay, and its audit reports them
            archive = await context.read(partial(build_archive, match=match))
            await context.write(partial(fold_log, match=match, archive=archive))


async def repeat(work: Callable[[], Awaitable[None]], pause: float = PAUSE_SECONDS) -> None:
    """For ever. A failure is logged once for as long as it stays the same."""
    failure = None
    while True:
        await asyncio.sleep(pause)
        try:
            await work()
            failure = None
        except Exception as error:
            if repr(error) != failure:
                log.error(
                    "upkeep failed", extra={"cause": str(error)}, exc_info=not isinstance(error, StorageError)
                )
            failure = repr(error)

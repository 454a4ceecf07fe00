"""What a server does for its moderators by itself: faults, webhooks, audits, and forgetting addresses."""

import asyncio
from functools import partial

from sqlalchemy import Connection

from referee.admin.accusations import notice_faults
from referee.admin.background import audit_next
from referee.admin.context import AdminContext
from referee.admin.delivery import deliver_due
from referee.admin.holds import BanPolicy
from referee.admin.upkeep import repeat
from referee.audit.review_process import ReviewProcess
from storage.clock import DAY_MS, now_ms
from storage.sightings import forget_old_sightings
from storage.webhooks import drop_old_deliveries

POLL_SECONDS = 1
FORGET_SECONDS = 3600
FAILED_MESSAGE_DAYS = 30


async def moderate(context: AdminContext, policy: BanPolicy | None, *, audits: bool) -> None:
    """Runs until it is cancelled."""
    await asyncio.gather(
        repeat(partial(notice_faults, context, policy), POLL_SECONDS),
        repeat(partial(deliver_due, context), POLL_SECONDS),
        repeat(partial(_forget_hourly, context), POLL_SECONDS),
        *([_audit_all(context)] if audits else []),
    )


async def _forget_hourly(context: AdminContext) -> None:
    def forget(db: Connection) -> None:
        forget_old_sightings(db, now_ms())
        drop_old_deliveries(db, now_ms() - FAILED_MESSAGE_DAYS * DAY_MS)

    await context.write(forget)
    await asyncio.sleep(FORGET_SECONDS)


async def _audit_all(context: AdminContext) -> None:
    process = ReviewProcess(context.database.url)

    async def audit_due() -> None:
        while await audit_next(context, process.review):
            pass
        await process.stop_if_idle()

    try:
        await repeat(audit_due, POLL_SECONDS)
    finally:
        await process.stop()

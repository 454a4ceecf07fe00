"""Audits every sealed match in the background, and again each week, and stores what the audits find."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.announcements import Event, announce, quoted
from referee.admin.context import AdminContext
from referee.admin.roles import SERVER
from referee.audit.report import AuditOutcome, Report
from referee.audit.review import Review
from storage import audits, faults
from storage.audits import AuditState
from storage.clock import DAY_MS, now_ms
from storage.conduct import add_conduct
from storage.erasure import ERASED_NAME
from storage.errors import StorageError
from storage.players import players_by_id
from storage.results import replace_results

CLAIM_MS = 15 * 60_000  # after which a match whose audit never ended is taken again
AGAIN_DAYS = 7  # a record can be altered after its audit
LAST_SECONDS = 1


async def audit_next(context: AdminContext, review: Callable[[str], Awaitable[Review]]) -> bool:
    """False if no match is due."""
    now = now_ms()
    if await context.read(partial(audits.next_due, now=now)) is None:
        return False
    claim = await context.write(partial(audits.claim_next, now=now, until=now + CLAIM_MS))
    if claim is None:
        return False
    try:
        found = await review(claim.id)
    except asyncio.CancelledError:  # the server is stopping
        with suppress(StorageError, TimeoutError):
            await asyncio.wait_for(context.write(partial(audits.give_back, claim=claim)), LAST_SECONDS)
        raise
    if found.outcome is not AuditOutcome.UNREADABLE:  # it says nothing of the record, so the claim runs out
        await context.write(partial(store_review, claim, found))
    return True


def _kept_outcome(before: str | None, found: AuditOutcome) -> str:
    """Later rules cannot derive every old match again. That takes nothing from its first audit."""
    return before if (before, found) == (AuditOutcome.VERIFIED, AuditOutcome.INCOMPLETE) and before else found


def store_review(claim: AuditState, review: Review, db: Connection) -> None:
    now, outcome = now_ms(), _kept_outcome(claim.audit, review.outcome)
    finding = None if outcome == AuditOutcome.VERIFIED else review.finding
    if not audits.finish_audit(db, claim, str(outcome), finding, now + AGAIN_DAYS * DAY_MS):
        return
    if review.results:
        replace_results(db, claim.id, review.results)
    if claim.audit is None:
        known = {
            row.id
            for row in players_by_id(db, [each.player for each in review.conduct])
            if row.name != ERASED_NAME
        }
        for each in sorted(review.conduct, key=lambda each: each.player):  # the order of their locks
            if each.player in known:
                add_conduct(db, each)
    # Nobody is banned out of the blue for a match from before an upgrade; it counts with their next fault.
    ended = claim.ended or now
    faults.add_lies(db, review.lies, noticed=ended if ended < now - DAY_MS else None)
    if outcome == AuditOutcome.FAULT != claim.audit:
        record_act(db, SERVER, Act.AUDIT_FAIL, subject=claim.id, reason=finding or "")
        announce(
            db,
            Event.AUDIT_FAILED,
            f"Match {claim.id} fails its audit: {quoted(finding or '')}",
            match=claim.id,
        )


async def compare_with_stored(context: AdminContext, report: Report) -> None:
    """An audit that someone asked for may contradict the lists. The background audit then looks again."""
    stored = await context.read(partial(audits.stored_outcome, match=report.match))
    if stored is not None and stored != _kept_outcome(stored, report.outcome):
        await context.write(partial(audits.audit_again, match=report.match))

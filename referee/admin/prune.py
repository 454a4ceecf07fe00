"""Deleting old matches, each with an entry in the public log."""

from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from referee.admin.acts import Act
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.record.public_entries import PruneEntry
from rules.refusal import Code, require
from storage import pruning
from storage.clock import now_ms
from storage.pruning import PruneCounts
from storage.public_log import queue_entries

MATCHES_AT_ONCE = 20  # so that a live server's commits can pass in between


class Prune(Operation[PruneCounts], frozen=True):
    before: int
    dry_run: bool = False
    confirmed: bool = False  # that a date in the future is meant

    async def run(self, context: AdminContext) -> PruneCounts:
        meant = self.dry_run or self.confirmed or self.before <= now_ms()
        require(
            meant, Code.BAD_TARGET, "that date is in the future, so every match would go; --yes confirms it"
        )
        return await prune(context, pruning.started_before(self.before), dry_run=self.dry_run)


async def prune(context: AdminContext, wanted: pruning.Selection, *, dry_run: bool = False) -> PruneCounts:
    counts = await context.read(partial(pruning.count_prunable, wanted=wanted, now=now_ms()))
    if dry_run:
        return counts
    ids, pruned = await context.read(partial(pruning.prunable_ids, wanted=wanted, now=now_ms())), 0
    for first in range(0, len(ids), MATCHES_AT_ONCE):
        pruned += await context.write(partial(_delete, ids[first : first + MATCHES_AT_ONCE]))
    if pruned:
        await context.record(Act.PRUNE, detail=f"matches: {pruned}")
    await context.write(pruning.reclaim)
    return replace(counts, matches=pruned)


def _delete(ids: list[str], connection: Connection) -> int:
    deleted = pruning.delete_matches(connection, ids, now_ms())
    queue_entries(connection, [PruneEntry(match=each).queued() for each in deleted])
    return len(deleted)

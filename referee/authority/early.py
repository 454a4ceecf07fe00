"""Reports that are far ahead of the field clock. A true one is no fault: the server may have slept."""

from functools import partial

from referee.authority.checkpoints import Checkpoints, compare
from referee.authority.context import EARLY_TOLERANCE, RoundContext
from referee.authority.demotion import demote
from referee.authority.field import FieldAuthority
from referee.authority.runs import run_field
from referee.authority.viewers import FieldViewers
from referee.record.battles import Fault


class EarlyReports:
    """They are compared with an uncut run, as their sender cannot know of a cut that is still to come."""

    def __init__(self, context: RoundContext, viewers: FieldViewers) -> None:
        self._context = context
        self._viewers = viewers
        self._runs: dict[FieldAuthority, Checkpoints | None] = {}  # none until its job is done
        self._retime_at: dict[FieldAuthority, float] = {}

    def check(self, field: FieldAuthority) -> None:
        """A false one demotes its sender. A true one stays held, and its sender gets the clock again."""
        context, holder = self._context, field.holder
        if not (holder and holder.far_ahead and (run := self._run_of(field))):
            return
        while holder.far_ahead:
            entry = holder.far_ahead.popleft()
            if found := compare(entry.report, run):
                tick, lead = entry.report.tick, (entry.report.tick - entry.clock) / context.rate
                detail = f"a false report of tick {tick} came {lead:.1f} s ahead of the field clock"
                demote(field, entry, Fault("clock", detail), found)
                return
        if context.now.seconds >= self._retime_at.get(field, 0) and not field.has_outcome:
            self._retime_at[field] = context.now.seconds + EARLY_TOLERANCE
            self._viewers.show(field, self._viewers.following(field))

    def _run_of(self, field: FieldAuthority) -> Checkpoints | None:
        if field not in self._runs and field.state:
            self._runs[field] = None
            work = partial(run_field, self._context.kernel.engine, field.state, None)
            self._context.run(work, partial(self._runs.__setitem__, field), lambda: None)
        return self._runs.get(field)

"""The referee's own run decides, and reports are looked up in it: `--verify replay`, and all boss rounds.

Boss fields share a pool and the team's life, so there a report that came late or left a counter out would
change the outcome without being false.
"""

from referee.authority.actions import BossRunFailed, Feed
from referee.authority.checkpoints import compare
from referee.authority.demotion import demote
from referee.authority.field import FieldAuthority
from referee.authority.seat import SeatAuthority
from referee.authority.verifier import Verifier, counters_at
from referee.protocol.battle import EndReason
from referee.record.battles import LoggedReport
from rules.api import BossOutcome, BossTerms
from sim.result import Counters


class ReplayVerifier(Verifier):
    def follow_clock(self) -> None:
        terms = self.context.battles.boss
        if terms is None:
            self.give_field_outcomes()
        elif not self.fields[0].has_outcome:
            self._give_boss_outcome(terms)

    def _give_boss_outcome(self, terms: BossTerms) -> None:
        results = tuple(result for field in self.fields if (result := self.due_result(field)))
        if len(results) < len(self.fields):
            return
        won = terms.pool_left([result.counters for result in results]) == 0
        outcome = BossOutcome(max(result.tick for result in results), won, results)
        for field in self.fields:
            self.force_end(field, EndReason.VICTORY if won else EndReason.DEFEAT, outcome.tick)
            field.outcome_given()
        self.context.actions.append(BossRunFailed(outcome) if self._any_failed and not won else Feed(outcome))

    def weigh(self, field: FieldAuthority, holder: SeatAuthority, entry: LoggedReport) -> None:
        assert field.checkpoints, "a field without a run has no holder"
        if found := compare(entry.report, field.checkpoints):
            # Bounds only name the fault, so a report that matches the run can break none.
            holder.counters = counters_at(field, holder.good_tick)
            demote(field, entry, field.broken_bound(holder, entry.report), found)
        else:
            field.accept(holder, entry)

    def vacant(self, field: FieldAuthority) -> None:
        """Nothing waits on a client, so a player who comes back in time can still report."""
        if field.has_outcome:
            field.take_over()

    def counters(self, field: FieldAuthority) -> Counters:
        if field.has_outcome and field.checkpoints:
            return field.checkpoints.result.counters
        return counters_at(field, self.context.now.tick)

    def due_ticks(self) -> list[int]:
        return [field.checkpoints.end for field in self.fields if field.checkpoints]

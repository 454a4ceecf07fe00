"""`--verify bounds`: plausible reports count, and the referee runs only the fields that it takes over."""

from referee.authority.checkpoints import claimed_counters
from referee.authority.demotion import demote
from referee.authority.field import FieldAuthority
from referee.authority.seat import SeatAuthority
from referee.authority.verifier import Verifier, counters_at
from referee.protocol.battle import Result
from referee.record.battles import LoggedReport
from sim.result import Counters


class BoundsVerifier(Verifier):
    """For normal and unite fields."""

    def follow_clock(self) -> None:
        for field in self.fields:
            if field.holder is not None and self.context.now.tick >= self._last_chance(field):
                field.take_over("no result came in time")
                self.vacant(field)
        self.give_field_outcomes()

    def _last_chance(self, field: FieldAuthority) -> int:
        """A trickle of late reports must not hold the round for ever."""
        return field.battle.spec.time_limit + int(self.context.silence * self.context.rate)

    def weigh(self, field: FieldAuthority, holder: SeatAuthority, entry: LoggedReport) -> None:
        if fault := field.broken_bound(holder, entry.report):
            demote(field, entry, fault)
            return
        holder.counters = claimed_counters(entry.report, holder.counters)
        if isinstance(entry.report, Result):
            field.result = entry.report.result
        else:
            self.context.log(entry)  # for an audit to compare
        field.accept(holder, entry)

    def vacant(self, field: FieldAuthority) -> None:
        field.take_over()
        if not (field.has_outcome or field.result or field.checkpoints):
            self.rerun(field)

    def counters(self, field: FieldAuthority) -> Counters:
        if field.result:
            return field.result.counters
        return field.holder.counters if field.holder else counters_at(field, self.context.now.tick)

    def due_ticks(self) -> list[int]:
        waiting = (field for field in self.fields if not field.result)
        return [field.checkpoints.end if field.checkpoints else self._last_chance(field) for field in waiting]

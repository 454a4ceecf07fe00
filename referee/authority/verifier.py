"""What the two ways of verifying have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from referee.authority.actions import Feed
from referee.authority.checkpoints import Checkpoints
from referee.authority.context import RoundContext
from referee.authority.field import FieldAuthority
from referee.authority.runs import blank_result, run_field
from referee.authority.seat import SeatAuthority
from referee.authority.viewers import FieldViewers
from referee.protocol.battle import End, EndReason
from referee.record.battles import LoggedReport
from rules.api import FieldOutcome
from sim.result import BattleResult, Counters


class Verifier(ABC):
    """Decides what a round's reports are worth, and when its fields have their outcomes."""

    def __init__(
        self, context: RoundContext, fields: Sequence[FieldAuthority], viewers: FieldViewers
    ) -> None:
        self.context = context
        self.fields = fields
        self.running: set[FieldAuthority] = set()  # those that a job is running again
        self._viewers = viewers
        self._any_failed = False

    @abstractmethod
    def follow_clock(self) -> None:
        """Does what the field clock has made due."""

    @abstractmethod
    def weigh(self, field: FieldAuthority, holder: SeatAuthority, entry: LoggedReport) -> None:
        """Accepts a report that the field clock has reached, or demotes its sender."""

    @abstractmethod
    def vacant(self, field: FieldAuthority) -> None:
        """No client holds this field, and none can be given it now."""

    @abstractmethod
    def counters(self, field: FieldAuthority) -> Counters:
        """How a field stands, for showing."""

    @abstractmethod
    def due_ticks(self) -> list[int]:
        """When `follow_clock` has something to do."""

    def rerun(self, field: FieldAuthority) -> None:
        if field.state is None or field in self.running:
            return

        def arrive(checkpoints: Checkpoints) -> None:
            self.running.discard(field)
            field.checkpoints = checkpoints

        self.running.add(field)
        work = partial(run_field, self.context.kernel.engine, field.state, field.cut)
        self.context.run(work, arrive, partial(self.give_up, field))

    def give_up(self, field: FieldAuthority) -> None:
        self.running.discard(field)
        self._any_failed = True
        field.checkpoints, field.result = None, blank_result(field.battle.spec)
        field.take_over("the referee could not run this battle")

    def due_result(self, field: FieldAuthority) -> BattleResult | None:
        """A result that the field clock has reached. A run that passed a cut is made again."""
        if field.result or (run := field.checkpoints) is None or field in self.running:
            return field.result
        if field.cut is not None and run.end > field.cut:
            self.rerun(field)
            return None
        return run.result if run.end <= self.context.now.tick else None

    def give_field_outcomes(self) -> None:
        for field in self.fields:
            if not field.has_outcome and (result := self.due_result(field)):
                field.outcome_given()
                self.context.actions.append(Feed(FieldOutcome(field.battle.battle_id, result)))

    def force_end(self, field: FieldAuthority, reason: EndReason, tick: int) -> None:
        end = End(battle_id=field.battle.battle_id, reason=reason, tick=tick)
        field.force_end(end)
        self.context.send(self._viewers.following(field), end)


def counters_at(field: FieldAuthority, tick: int) -> Counters:
    """In the referee's own run."""
    point = field.checkpoints.latest(tick) if field.checkpoints else None
    return point.counters if point else field.opening

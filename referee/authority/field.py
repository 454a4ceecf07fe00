"""One field: which seat reports it, which reports count, and the verdict of each seat that did."""

from functools import cached_property
from typing import Any

from referee.authority.bounds import Limits
from referee.authority.checkpoints import Checkpoints, opening_counters, past_cut
from referee.authority.context import EARLY_TOLERANCE, RoundContext
from referee.authority.evidence import EvidenceRequest
from referee.authority.seat import MOST_HELD, SeatAuthority
from referee.protocol.battle import Claim, End, Progress, Refetch, Result, Verdict, VerdictKind
from referee.record.battles import Fault, LoggedReport
from rules.api import Field
from sim.result import BattleResult, Ending


class FieldAuthority:
    def __init__(self, context: RoundContext, battle: Field, epoch: int) -> None:
        self.context = context
        self.battle = battle
        self.epoch = epoch
        self.has_outcome = False  # the match has it; a client may still earn a verdict
        self.takes_reports = True
        self.opening = opening_counters(battle.spec)
        self.state: bytes | None = None  # the compressed starting record
        self.checkpoints: Checkpoints | None = None  # of the referee's run that counts
        self.result: BattleResult | None = None  # one that needs no run: a client's under bounds, or a blank
        self.end: End | None = None
        self.holder: SeatAuthority | None = None
        self.kept_until = 0.0  # after a restart, its players have this long to come back
        self.judged: set[int | None] = set()
        self.evidence_requests: list[EvidenceRequest] = []

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.battle.spec)

    @property
    def cut(self) -> int | None:
        return self.end.tick if self.end else None

    @property
    def done(self) -> bool:
        return self.has_outcome and not self.takes_reports and not self.evidence_requests

    def is_held_by(self, seat: int) -> bool:
        return self.holder is not None and self.holder.seat == seat

    def outcome_given(self) -> None:
        self.has_outcome = True

    def stop_reports(self) -> None:
        self.takes_reports = False

    def appoint(self, seat: int) -> None:
        if self.judged:
            self.epoch += 1
        self.holder = SeatAuthority(self.context, seat, self.opening)
        self.holder.restart_waits(self.cut)

    def force_end(self, end: End) -> None:
        self.end = end
        if self.holder:
            self.holder.cut_at(end.tick)

    def admit(self, holder: SeatAuthority, claim: Claim) -> None:
        """Queues a report until the field clock reaches it, unless it is stale."""
        context = self.context
        if claim.epoch != self.epoch:
            return
        if claim.sim_id != context.kernel.sim_id:
            context.send((holder.seat,), Refetch(battle_id=claim.battle_id, sim_id=context.kernel.sim_id))
        elif not self._superseded(holder, claim):
            entry = LoggedReport(seat=holder.seat, clock=context.now.tick, report=claim)
            holder.newest_tick = claim.tick
            holder.heard(context.now.seconds)
            holder.held.append(entry)
            if not self.has_outcome and claim.tick - entry.clock > EARLY_TOLERANCE * context.rate:
                holder.far_ahead.append(entry)

    def _superseded(self, holder: SeatAuthority, claim: Claim) -> bool:
        """A result is never stale by its tick, so a false one cannot hide behind earlier progress."""
        if holder.result_held or (self.end and past_cut(claim, self.end.tick)):
            return True
        if isinstance(claim, Progress):
            return claim.tick <= holder.newest_tick or len(holder.held) >= MOST_HELD
        # A forced end is not logged, so the client may be answering one that a restart has undone.
        return self.context.restored and claim.result.ending is Ending.CUT and claim.tick != self.cut

    def next_due(self) -> LoggedReport | None:
        held = self.holder.held if self.holder else None
        if held and (self.has_outcome or held[0].report.tick <= self.context.now.tick):
            return held.popleft()
        return None

    def broken_bound(self, holder: SeatAuthority, claim: Claim) -> Fault | None:
        if claim.tick < holder.good_tick:
            return Fault(
                "decrease", f"the battle ends at tick {claim.tick}, after a report of {holder.good_tick}"
            )
        return self.limits.check(claim, holder.counters, self.cut)

    def accept(self, holder: SeatAuthority, entry: LoggedReport) -> None:
        holder.good_tick = entry.report.tick
        if isinstance(entry.report, Result):
            self.context.log(entry)
            self.stop_reports()
            self.release(self.context.passing_verdict)

    def vacate(self) -> None:
        if self.holder:
            self.judged.add(self.holder.seat)
            self.holder = None

    def release(self, verdict: VerdictKind, detail: str = "") -> None:
        """Takes the field from its holder, if it has one, without blame."""
        if holder := self.holder:
            self.vacate()
            self.give_verdict(holder.seat, verdict, detail=detail)

    def take_over(self, detail: str = "") -> None:
        """From here on the field is the referee's."""
        self.stop_reports()
        self.release(VerdictKind.UNREPORTED, detail)
        if not self.judged:
            self.give_verdict(None, VerdictKind.SERVER_RUN, detail=detail)

    def give_verdict(self, seat: int | None, kind: VerdictKind, **grounds: Any) -> None:
        self.judged.add(seat)
        verdict = Verdict(
            battle_id=self.battle.battle_id,
            field_id=self.battle.field_id,
            kind=self.context.battles.kind,
            round=self.context.battles.round,
            seat=seat,
            verdict=kind,
            **grounds,
        )
        self.context.log(verdict)
        self.context.send(None, verdict)

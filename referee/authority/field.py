"""One field's authority: who holds it, which reports count, and the verdict of each holder."""

from collections import deque
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from referee.authority.bounds import Limits
from referee.authority.checkpoints import Checkpoints, claimed_counters, opening_counters, past_cut
from referee.authority.context import EARLY_TOLERANCE, NEVER, RESULT_WAIT, RoundContext
from referee.authority.evidence import EvidenceRequest, Finding
from referee.protocol.battle import Claim, Discrepancy, End, Progress, Refetch, Result, Verdict, VerdictKind
from referee.record.battles import Fault, LoggedReport
from rules.state.battles import Field
from sim.result import BattleResult, Ending

MOST_HELD = 128  # reports; the rate limit lets fewer through in the two seconds that one may be early


class FieldAuthority:
    def __init__(self, desk: RoundContext, field: Field, epoch: int) -> None:
        self._desk = desk
        self.field = field
        self.opening = opening_counters(field.spec)
        self.epoch = epoch
        self.state: bytes | None = None  # the compressed starting record
        self.track: Checkpoints | None = None
        self.result: BattleResult | None = None  # one that needs no run: a client's under bounds, or a blank
        self.end: End | None = None
        self.settled = False  # the match has its outcome
        self.concluded = False  # no client will hold it again
        self.kept_until = 0.0  # after a restart, its players have this long to come back
        self.judged: set[int | None] = set()
        self.inquiries: list[EvidenceRequest] = []

        self.holder: int | None = None
        self.counters = self.opening  # the holder's, as of `good_tick`
        self.good_tick = 0
        self._newest_tick = 0
        self._silent_at = NEVER
        self._result_due = NEVER
        self._held: deque[LoggedReport] = deque()

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.field.spec)

    @property
    def cut(self) -> int | None:
        return self.end.tick if self.end else None

    @property
    def done(self) -> bool:
        return self.concluded and not any(inquiry.open for inquiry in self.inquiries)

    def appoint(self, seat: int) -> None:
        if self.judged:
            self.epoch += 1
        self.holder = seat
        self.counters, self.good_tick, self._newest_tick = self.opening, 0, 0
        self.restart_waits()

    def restart_silence(self) -> None:
        self._silent_at = self._desk.now.seconds + self._desk.silence

    def restart_waits(self) -> None:
        self.restart_silence()
        self._result_due = self._desk.now.seconds + RESULT_WAIT if self.end else NEVER

    @property
    def deadline(self) -> float:
        """When the holder loses the field for saying nothing. One whose report is waiting is not silent."""
        return NEVER if self.holder is None or self._held else min(self._silent_at, self._result_due)

    @property
    def held_tick(self) -> int | None:
        return self._held[0].report.tick if self._held else None

    @property
    def result_held(self) -> bool:
        return bool(self._held) and isinstance(self._held[-1].report, Result)

    def force_end(self, end: End) -> None:
        self.end = end
        self._result_due = self._desk.now.seconds + RESULT_WAIT
        self._held = deque(entry for entry in self._held if not past_cut(entry.report, end.tick))

    def admit(self, claim: Claim) -> None:
        """Queue the holder's report until the field clock reaches it, unless it is stale or far too early."""
        desk, seat = self._desk, self.holder
        if seat is None or claim.epoch != self.epoch:
            return
        if claim.sim_id != desk.kernel.sim_id:
            desk.send((seat,), Refetch(battle_id=claim.battle_id, sim_id=desk.kernel.sim_id))
            return
        if self._superseded(claim):
            return
        entry = LoggedReport(seat=seat, clock=desk.now.tick, report=claim)
        # A client that finished while the clock stood still may repeat its result in the new epoch.
        excused = self.settled or (isinstance(claim, Result) and desk.once_reached(claim.tick))
        if not excused and (lead := desk.lead(claim.tick)) > EARLY_TOLERANCE:
            self.reject(
                entry, Fault("clock", f"tick {claim.tick} came {lead:.1f} s ahead of the field clock")
            )
            return
        self._newest_tick = claim.tick
        self.restart_silence()
        self._held.append(entry)

    def _superseded(self, claim: Claim) -> bool:
        """A result is never stale by its tick, so a false one cannot hide behind earlier progress."""
        if self.result_held or (self.end and past_cut(claim, self.end.tick)):
            return True
        if isinstance(claim, Progress):
            return claim.tick <= self._newest_tick or len(self._held) >= MOST_HELD
        # A forced end is not logged, so the client may be answering one that a restart has undone.
        return self._desk.restored and claim.result.ending is Ending.CUT and claim.tick != self.cut

    def next_due(self) -> LoggedReport | None:
        if self._held and (self.settled or self._held[0].report.tick <= self._desk.now.tick):
            return self._held.popleft()
        return None

    def fault_of(self, claim: Claim) -> Fault | None:
        if claim.tick < self.good_tick:
            return Fault(
                "decrease", f"the battle ends at tick {claim.tick}, after a report of {self.good_tick}"
            )
        return self.limits.check(claim, self.counters, self.cut)

    def accept(self, entry: LoggedReport, verdict: VerdictKind) -> None:
        claim = entry.report
        self.counters, self.good_tick = claimed_counters(claim, self.counters), claim.tick
        if isinstance(claim, Result) or verdict is VerdictKind.BOUNDED:
            self._desk.log(entry)
        if isinstance(claim, Result):
            self.concluded = True
            self.release(verdict)

    def reject(self, entry: LoggedReport, fault: Fault | None, found: tuple[Discrepancy, ...] = ()) -> None:
        self._desk.log(replace(entry, failed=True, fault=fault))
        self._vacate()
        if fault or not (self.state and self.track):
            self.convict(entry, fault, found)
            return
        conclude = partial(self.convict, entry, None, found)
        self.inquiries.append(
            EvidenceRequest(
                self._desk, entry, self.good_tick, self.field.spec, self.state, self.track, conclude
            )
        )

    def convict(
        self,
        entry: LoggedReport,
        fault: Fault | None,
        found: tuple[Discrepancy, ...] = (),
        finding: Finding | None = None,
    ) -> None:
        tick, evidence, evidence_tick = finding or Finding(entry.report.tick)
        shown = _describe(evidence_tick, evidence) or _describe(entry.report.tick, found)
        self.pronounce(
            entry.seat,
            VerdictKind.OUT_OF_BOUNDS if fault else VerdictKind.MISMATCH,
            detail=fault.detail if fault else shown,
            tick=tick,
            bound=fault.bound if fault else None,
            differences=found,
            evidence=evidence,
            evidence_tick=evidence_tick,
        )

    def release(self, verdict: VerdictKind, detail: str = "") -> None:
        """End the tenure of the holder, if there is one."""
        if (seat := self.holder) is not None:
            self._vacate()
            self.pronounce(seat, verdict, detail=detail)

    def conclude(self, detail: str = "") -> None:
        """From here on the field is the referee's."""
        self.concluded = True
        self.release(VerdictKind.UNREPORTED, detail)
        if not self.judged:
            self.pronounce(None, VerdictKind.SERVER_RUN, detail=detail)

    def pronounce(self, seat: int | None, kind: VerdictKind, **grounds: Any) -> None:
        self.judged.add(seat)
        field, battles = self.field, self._desk.battles
        verdict = Verdict(
            battle_id=field.battle_id,
            field_id=field.field_id,
            kind=battles.kind,
            round=battles.round,
            seat=seat,
            verdict=kind,
            **grounds,
        )
        self._desk.log(verdict)
        self._desk.send(None, verdict)

    def _vacate(self) -> None:
        self.judged.add(self.holder)
        self.holder = None
        self._held.clear()


def _describe(tick: int | None, found: tuple[Discrepancy, ...]) -> str:
    if not found:
        return ""
    first = found[0]
    subject = f"{first.unit}, {first.field}" if first.unit else first.field
    actual, claimed = ("nothing" if value is None else value for value in (first.actual, first.claimed))
    return f"tick {tick}, {subject}: {actual} here, {claimed} there"

"""The authority over the fields of one round. The match's host tells it the time and does what it asks."""

import logging
from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from referee.authority.actions import Action, History, Job, Moment, Show
from referee.authority.by_bounds import BoundsVerifier
from referee.authority.by_replay import ReplayVerifier
from referee.authority.context import CLOSING_WAIT, NEVER, RoundContext
from referee.authority.early import EarlyReports
from referee.authority.field import FieldAuthority
from referee.authority.recovery import logged_records, restore_outcomes, restore_reports
from referee.authority.runs import Prepared, prepare
from referee.authority.stream import Streams
from referee.authority.viewers import FieldViewers
from referee.protocol.battle import EndReason, Evidence, Pool, Progress, Report, VerdictKind
from referee.record.battles import LoggedStart, VerifyMode
from rules.api import BattleRound, Live
from sim.build import Kernel
from sim.result import Counters

log = logging.getLogger(__name__)

SHORTEST_SLEEP = 0.001  # real seconds
SHOW_GRID = 0.05  # rounds show their fields on multiples of this, so that one wake serves many rooms

_HAS_OUTCOME = attrgetter("has_outcome")


class RoundAuthority:
    """Each method returns what to do, in order. `wake_at` may have changed after any of them."""

    def __init__(
        self,
        battles: BattleRound,
        kernel: Kernel,
        mode: VerifyMode,
        *,
        time_scale: float = 1.0,
        first_epoch: int = 1,
        history: History | None = None,
    ) -> None:
        self.battles = battles
        self.wake_at = NEVER
        self._history = history
        self._context = context = RoundContext(
            battles, kernel, mode, time_scale, restored=history is not None
        )
        self._fields = [FieldAuthority(context, battle, first_epoch) for battle in battles.fields]
        self.by_id = {field.battle.battle_id: field for field in self._fields}
        self._viewers = FieldViewers(context, self._fields)
        self._streams = Streams(context, self._viewers)
        self._early = EarlyReports(context, self._viewers)
        verifier = ReplayVerifier if context.replays else BoundsVerifier
        self._verifier = verifier(context, self._fields, self._viewers)
        self._ready = False  # the starting records are built
        self._closing_at = NEVER
        self._due_at = 0.0  # the earliest time at which there is more to do than show the fields
        self._show_at = 0.0
        self._shown: list[Counters] = []
        self._pool: Pool | None = None
        if history:
            restore_outcomes(self.by_id, history)

    @property
    def settled(self) -> bool:
        """The match wants nothing more of this round."""
        return all(map(_HAS_OUTCOME, self._fields))

    @property
    def done(self) -> bool:
        """Every verdict is given, too."""
        return self._ready and all(field.done for field in self._fields)

    def open(self, now: Moment, viewers: Mapping[int, bool], paused: bool = False) -> list[Action]:
        """`viewers` says, of everyone who is connected, whether their client simulates."""
        context = self._context
        context.now, context.paused = now, paused
        self._viewers.simulates.update(viewers)
        fixed = logged_records(self.by_id, self._history) if self._history else {}
        work = partial(prepare, context.kernel.engine, self.battles, fixed, replay=context.replays)
        context.run(work, self._begin, partial(self._begin, [Prepared(None, None)] * len(self._fields)))
        return self._step()

    def receive(self, now: Moment, seat: int, report: Report) -> list[Action]:
        field = self.by_id.get(report.battle_id)
        if field and type(report) is Progress and self._confirms(now, field, seat, report):
            return []
        self._set(now)
        if field and isinstance(report, Evidence):
            for request in field.evidence_requests:
                if request.seat == seat:
                    request.hear(report)
        elif field and not isinstance(report, Evidence) and field.holder and field.holder.seat == seat:
            field.admit(field.holder, report)
        return self._step()

    def _confirms(self, now: Moment, field: FieldAuthority, seat: int, report: Progress) -> bool:
        """Nearly every report is timely and true, and moves nothing but its sender's deadline."""
        holder, run = field.holder, field.checkpoints
        if (
            holder is None
            or run is None
            or field.has_outcome
            or not field.takes_reports
            or holder.held
            or (holder.seat, field.epoch, self._context.kernel.sim_id) != (seat, report.epoch, report.sim_id)
            or not holder.newest_tick < report.tick <= now.tick
            or report.tick >= run.end
            or not run.holds(report)
        ):
            return False
        holder.good_tick = holder.newest_tick = report.tick
        holder.heard(now.seconds)
        return True

    def attend(self, now: Moment, viewer: int, simulates: bool) -> list[Action]:
        """A player or spectator has connected, or is back on another socket."""
        self._set(now)
        self._viewers.simulates[viewer] = simulates
        seen = None if self.settled else self._viewers.seen_by(viewer)
        for field in sorted(self._fields, key=lambda field: field is seen) if self._ready else ():
            self._relieve(field)
            if field.holder and field.holder.seat == viewer:
                field.holder.heard(now.seconds)
            if self._fill(field) != viewer and (field is seen or field.is_held_by(viewer)):
                self._viewers.show(field, [viewer])
        if seen and self._pool:
            self._context.send((viewer,), self._pool)
        return self._step()

    def depart(self, now: Moment, viewer: int) -> list[Action]:
        self._set(now)
        self._viewers.simulates.pop(viewer, None)
        return self._step()

    def watch(self, now: Moment, viewer: int, field_id: str) -> list[Action]:
        """Shows another field. The caller has checked that this viewer may see it."""
        self._set(now)
        for field in self._fields:
            if field.battle.field_id == field_id:
                self._viewers.chosen[viewer] = field
                self._viewers.show(field, [viewer])
        return self._step()

    def cut(self, now: Moment, battle_id: str, tick: int) -> list[Action]:
        """A normal field's player has left the match."""
        self._set(now)
        field = self.by_id.get(battle_id)
        if field and not field.has_outcome and not field.end:
            self._verifier.force_end(field, EndReason.LEFT, tick)
            field.take_over("its player left")
        return self._step()

    def set_paused(self, now: Moment, paused: bool) -> list[Action]:
        self._set(now)
        if paused != self._context.paused:
            self._context.paused = paused
            for field in self._fields:
                if field.holder:
                    field.holder.restart_waits(field.cut)
                if not field.has_outcome:
                    field.epoch += 1
                    self._viewers.show(field, self._viewers.following(field))
        return self._step()

    def finished(self, now: Moment, job: Job[Any]) -> list[Action]:
        self._set(now)
        job.conclude()
        return self._step()

    def wake(self, now: Moment) -> list[Action]:
        if now.seconds >= self._due_at:
            self._set(now)
            return self._step()
        self._note_time(now)
        self._show()
        return self._take_actions()

    def close(self, now: Moment, wait: float = CLOSING_WAIT) -> list[Action]:
        """The match is over. Open fields are dropped, and the rest have this long for their verdicts."""
        self._set(now)
        self._closing_at = min(self._closing_at, now.seconds + wait)
        for field in self._fields:
            if not field.has_outcome:
                field.outcome_given()
                field.stop_reports()
                field.release(VerdictKind.UNREPORTED, "the match ended first")
        return self._step()

    def _set(self, now: Moment) -> None:
        """What fell due before an input comes first, however late the host wakes."""
        self._note_time(now)
        if self._ready:
            self._verifier.follow_clock()

    def _note_time(self, now: Moment) -> None:
        """The field clock never goes back, and stops once the round is settled."""
        context = self._context
        context.now = (
            now if now.tick > context.now.tick and not self.settled else Moment(now.seconds, context.now.tick)
        )

    def _begin(self, prepared: list[Prepared]) -> None:
        context = self._context
        logged = self._history.entries if self._history else ()
        for field, (state, checkpoints) in zip(self._fields, prepared, strict=True):
            field.state, field.checkpoints = state, checkpoints
            entry = LoggedStart(
                battle_id=field.battle.battle_id, sim_id=context.kernel.sim_id, state=state or b""
            )
            if state and entry not in logged:
                context.log(entry)
        if self._history:
            restore_reports(self.by_id, self._history)
        for field in self._fields:
            if field.state is None:
                self._verifier.give_up(field)
            holder = self._fill(field)
            if not field.has_outcome:
                self._viewers.show(field, [v for v in self._viewers.following(field) if v != holder])
        self._history, self._ready = None, True

    def _fill(self, field: FieldAuthority) -> int | None:
        """Gives a vacant field to a client, if one can take it. Returns the new holder."""
        if field.holder is not None or not field.takes_reports:
            return None
        if (field.has_outcome or field.end) and self._context.now.seconds >= field.kept_until:
            return None
        if (seat := self._viewers.candidate(field)) is not None:
            field.appoint(seat)
            self._viewers.show(field, [seat])
        return seat

    def _relieve(self, field: FieldAuthority) -> None:
        """Takes a field from a holder who can report no more, once their reports have been weighed."""
        if field.holder is None or field.holder.held:
            return
        if simulates := self._viewers.simulates.get(field.holder.seat):
            return
        # Under replay nothing waits on the holder, who keeps a field that nobody else can take.
        replaced = not self._context.replays or self._viewers.candidate(field) is not None
        if simulates is False:
            field.release(VerdictKind.UNREPORTED, "its client stopped simulating")
        elif replaced and not field.has_outcome:
            field.release(VerdictKind.UNREPORTED, "its player disconnected")

    def _step(self) -> list[Action]:
        context = self._context
        if self._ready:
            for field in self._fields:
                self._weigh_due(field)
                self._meet_deadlines(field)
            self._verifier.follow_clock()
            for field in self._fields:
                self._fill(field)
                if field.holder is None and (
                    not field.takes_reports or context.now.seconds >= field.kept_until
                ):
                    self._verifier.vacant(field)
            self._show()
            self._streams.follow_clock(stop=self.settled)
            self._due_at = self._next_due()
        return self._take_actions()

    def _take_actions(self) -> list[Action]:
        context = self._context
        if self._ready:
            soonest = self._due_at if context.paused else min(self._due_at, self._show_at)
            self.wake_at = max(soonest, context.now.seconds + SHORTEST_SLEEP)
        actions, context.actions = context.actions, []
        return actions

    def _weigh_due(self, field: FieldAuthority) -> None:
        try:
            self._early.check(field)
            while field.holder and field not in self._verifier.running and (entry := field.next_due()):
                self._verifier.weigh(field, field.holder, entry)
        except Exception:  # a fault of ours accuses nobody, and spares the other fields
            log.exception("cannot weigh a report of battle %s", field.battle.battle_id)
            field.take_over("the referee could not check this battle's reports")

    def _meet_deadlines(self, field: FieldAuthority) -> None:
        now = self._context.now.seconds
        self._relieve(field)
        if field.holder and now >= field.holder.deadline and not self._context.paused:
            field.release(VerdictKind.UNREPORTED, "its client fell silent")
        for request in field.evidence_requests:
            if now >= self._closing_at:
                request.finish()
            elif request.asking and now >= request.deadline:
                request.stop_asking()
        if field.evidence_requests:
            field.evidence_requests = [request for request in field.evidence_requests if request.open]
        if now >= self._closing_at:
            field.kept_until = 0.0
            field.stop_reports()
            field.release(VerdictKind.UNREPORTED, "the match ended first")

    def _show(self) -> None:
        if self._show_at == NEVER:
            return
        context, settled = self._context, self.settled
        if context.now.seconds < self._show_at and not settled:
            return
        show_at = round((context.now.seconds + context.report_period) / SHOW_GRID) * SHOW_GRID
        self._show_at = NEVER if settled else show_at
        counters = [self._verifier.counters(field) for field in self._fields]
        if counters == self._shown and not self.battles.boss:  # only there does time itself cost life
            return
        self._shown = counters
        cut = self._fields[0].cut if self.battles.boss else None
        tick = context.now.tick if cut is None else cut
        if not settled:
            context.actions.append(
                Show(Live(tick=tick, counters=dict(zip(self.by_id, counters, strict=True))))
            )
        if terms := self.battles.boss:
            acked = {each.field_id: c.boss_dmg for each, c in zip(self.battles.fields, counters, strict=True)}
            life = terms.life_left(tick, counters)
            pool = Pool(hp=terms.pool_left(counters), max=terms.pool, team_lp=life, acked=acked)
            if pool != self._pool:
                self._pool = pool
                context.send(tuple(self._viewers.simulates), pool)

    def _next_due(self) -> float:
        context = self._context
        times = [NEVER if self.done else self._closing_at]
        for field in self._fields:
            times += [request.deadline for request in field.evidence_requests if request.asking]
            if field.kept_until > context.now.seconds and field.takes_reports:
                times.append(field.kept_until)
        if not context.paused:
            holders = [field.holder for field in self._fields if field.holder]
            times += [self._streams.wake_at, *(holder.deadline for holder in holders)]
            if not self.settled:
                ticks = [*self._verifier.due_ticks(), *(h.held[0].report.tick for h in holders if h.held)]
                times += [context.when(tick) for tick in ticks if tick > context.now.tick]
        return min(times)

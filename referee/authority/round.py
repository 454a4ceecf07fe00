"""The authority over the fields of one round. It has no I/O and no clock: its room supplies both."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import Any

from referee.authority.actions import Action, History, Job, Moment, Show
from referee.authority.by_bounds import BossBoundsVerifier, BoundsVerifier
from referee.authority.by_replay import ReplayVerifier
from referee.authority.context import CLOSING_WAIT, NEVER, RoundContext
from referee.authority.field import FieldAuthority
from referee.authority.recovery import logged_records, restore_reports, restore_standing
from referee.authority.runs import Prepared, prepare
from referee.authority.stream import Streams
from referee.authority.verifier import Verifier
from referee.authority.viewers import FieldViewers
from referee.protocol.battle import EndReason, Evidence, Pool, Report, VerdictKind
from referee.record.battles import LoggedStart, VerifyMode
from rules.state.battles import BattleRound, Live
from sim.build import Kernel

log = logging.getLogger(__name__)

SHORTEST_SLEEP = 0.001  # real seconds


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
        self._mode = mode
        self._history = history
        self._desk = desk = RoundContext(battles, kernel, time_scale, restored=history is not None)
        self._stations = [FieldAuthority(desk, field, first_epoch) for field in battles.fields]
        self._by_id = {station.field.battle_id: station for station in self._stations}
        self._audience = FieldViewers(desk, self._stations)
        self._streams = Streams(desk, self._audience)
        self._judge = self._choose_judge()
        self._ready = False
        self._closing_at = NEVER
        self._show_at = 0.0
        self._pool: Pool | None = None
        if history:
            restore_standing(self._judge, history)

    def _choose_judge(self) -> Verifier:
        parts = (self._desk, self._stations, self._audience)
        if self._mode is VerifyMode.REPLAY:
            return ReplayVerifier(*parts)
        return BossBoundsVerifier(*parts, self.battles.boss) if self.battles.boss else BoundsVerifier(*parts)

    def __contains__(self, battle_id: str) -> bool:
        return battle_id in self._by_id

    @property
    def settled(self) -> bool:
        """The match wants nothing more of this round."""
        return all(station.settled for station in self._stations)

    @property
    def done(self) -> bool:
        """Every verdict is given, too."""
        return self._ready and self.settled and all(station.done for station in self._stations)

    def open(self, now: Moment, viewers: Mapping[int, bool], paused: bool = False) -> list[Action]:
        """`viewers` says, of everyone who is connected, whether their client simulates."""
        desk = self._desk
        desk.now = desk.opened = desk.announced = now
        desk.paused = paused
        self._audience.simulates.update(viewers)
        fixed = logged_records(self._judge, self._history) if self._history else {}
        work = partial(
            prepare, desk.kernel.engine, self.battles, fixed, replay=self._mode is VerifyMode.REPLAY
        )
        desk.run(work, self._begin, partial(self._begin, [Prepared(None, None)] * len(self._stations)))
        return self._step()

    def receive(self, now: Moment, seat: int, report: Report) -> list[Action]:
        self._set(now)
        station = self._by_id.get(report.battle_id)
        if station and isinstance(report, Evidence):
            for inquiry in station.inquiries:
                if inquiry.seat == seat:
                    inquiry.hear(report)
        elif station and not isinstance(report, Evidence) and seat == station.holder:
            station.admit(report)
            if station.holder is None:
                self._judge.revoke(station)
        return self._step()

    def attend(self, now: Moment, viewer: int, simulates: bool) -> list[Action]:
        """A player or spectator has connected, or is back on another socket."""
        self._set(now)
        self._audience.simulates[viewer] = simulates
        seen = None if self.settled else self._audience.seen_by(viewer)
        for station in sorted(self._stations, key=lambda station: station is seen) if self._ready else ():
            self._relieve(station)
            if station.holder == viewer:
                station.restart_silence()
            if self._fill(station) != viewer and (station is seen or station.holder == viewer):
                self._audience.show(station, [viewer])
        if seen and self._pool:
            self._desk.send((viewer,), self._pool)
        return self._step()

    def depart(self, now: Moment, viewer: int) -> list[Action]:
        self._set(now)
        self._audience.simulates.pop(viewer, None)
        return self._step()

    def watch(self, now: Moment, viewer: int, field_id: str) -> list[Action]:
        """Show another field. The caller has checked that this viewer may see it."""
        self._set(now)
        for station in self._stations:
            if station.field.field_id == field_id:
                self._audience.choose(viewer, station)
                self._audience.show(station, [viewer])
        return self._step()

    def cut(self, now: Moment, battle_id: str, tick: int) -> list[Action]:
        """A normal field's player has left the match."""
        self._set(now)
        station = self._by_id.get(battle_id)
        if station and not station.settled and not station.end:
            self._judge.force_end(station, EndReason.LEFT, tick)
            station.conclude("its player left")
        return self._step()

    def set_paused(self, now: Moment, paused: bool) -> list[Action]:
        self._set(now)
        if paused != self._desk.paused:
            self._desk.paused, self._desk.announced = paused, self._desk.now
            for station in self._stations:
                station.restart_waits()
                if not station.settled:
                    station.epoch += 1
                    self._audience.show(station, self._audience.following(station))
        return self._step()

    def finished(self, now: Moment, job: Job[Any]) -> list[Action]:
        self._set(now)
        job.conclude()
        return self._step()

    def wake(self, now: Moment) -> list[Action]:
        self._set(now)
        return self._step()

    def close(self, now: Moment, wait: float = CLOSING_WAIT) -> list[Action]:
        """The match is over. Open fields are dropped, and the rest have this long for their verdicts."""
        self._set(now)
        self._closing_at = min(self._closing_at, now.seconds + wait)
        for station in self._stations:
            if not station.settled:
                station.settled = station.concluded = True
                station.release(VerdictKind.UNREPORTED, "the match ended first")
        return self._step()

    def _set(self, now: Moment) -> None:
        """What fell due before an input comes first, however late the room wakes."""
        desk = self._desk
        desk.now = Moment(now.seconds, desk.now.tick if self.settled else max(desk.now.tick, now.tick))
        if self._ready:
            self._judge.follow_clock()

    def _begin(self, prepared: list[Prepared]) -> None:
        desk = self._desk
        logged = self._history.entries if self._history else ()
        for station, (state, track) in zip(self._stations, prepared, strict=True):
            station.state, station.track = state, track
            entry = LoggedStart(
                battle_id=station.field.battle_id, sim_id=desk.kernel.sim_id, state=state or b""
            )
            if state and entry not in logged:
                desk.log(entry)
        if self._history:
            restore_reports(self._judge, self._history)
        for station in self._stations:
            if station.state is None:
                self._judge.give_up(station)
            holder = self._fill(station)
            if not station.settled:
                self._audience.show(station, [v for v in self._audience.following(station) if v != holder])
        self._history, self._ready = None, True

    def _fill(self, station: FieldAuthority) -> int | None:
        """Give a vacant field to a client, if one can take it. Returns the new holder."""
        if station.holder is not None or station.concluded:
            return None
        ended = station.settled or station.end is not None
        if ended and self._desk.now.seconds >= station.kept_until:
            return None
        if (seat := self._audience.candidate(station)) is not None:
            station.appoint(seat)
            self._audience.show(station, [seat])
        return seat

    def _relieve(self, station: FieldAuthority) -> None:
        """Take a field from a holder who can report no more, once what they did report has been weighed."""
        if station.holder is None or station.held_tick is not None:
            return
        if simulates := self._audience.simulates.get(station.holder):
            return
        # Under replay nothing waits on the holder, who keeps a field that nobody else can take.
        replaced = self._mode is VerifyMode.BOUNDS or self._audience.candidate(station) is not None
        if simulates is False:
            station.release(VerdictKind.UNREPORTED, "its client stopped simulating")
        elif replaced and not station.settled:
            station.release(VerdictKind.UNREPORTED, "its player disconnected")

    def _step(self) -> list[Action]:
        desk = self._desk
        if self._ready:
            for station in self._stations:
                self._tend(station)
            self._judge.follow_clock()
            for station in self._stations:
                self._staff(station)
            self._show()
            self._streams.follow_clock(stop=self.settled)
            self.wake_at = self._next_wake()
        actions, desk.actions = desk.actions, []
        return actions

    def _tend(self, station: FieldAuthority) -> None:
        now = self._desk.now.seconds
        while not self._judge.busy(station) and (entry := station.next_due()):
            try:
                self._judge.weigh(station, entry)
            except Exception:  # a fault of ours accuses nobody, and spares the other fields
                log.exception("cannot weigh a report of battle %s", station.field.battle_id)
                station.conclude("the referee could not check this battle's reports")
        self._relieve(station)
        if now >= station.deadline and not self._desk.paused:
            station.release(VerdictKind.UNREPORTED, "its client fell silent")
        for inquiry in station.inquiries:
            if now >= self._closing_at:
                inquiry.finish()
            elif inquiry.asking and now >= inquiry.deadline:
                inquiry.stop_asking()
        if now >= self._closing_at:
            station.kept_until, station.concluded = 0.0, True
            station.release(VerdictKind.UNREPORTED, "the match ended first")

    def _staff(self, station: FieldAuthority) -> None:
        self._fill(station)
        if station.holder is None and (station.concluded or self._desk.now.seconds >= station.kept_until):
            self._judge.vacant(station)

    def _show(self) -> None:
        desk = self._desk
        ending = self._judge.won is not None or self.settled
        if self._show_at == NEVER or (desk.now.seconds < self._show_at and not ending):
            return
        self._show_at = NEVER if ending else desk.now.seconds + desk.report_period
        counters = [self._judge.counters(station) for station in self._stations]
        cut = self._stations[0].cut if self.battles.boss else None
        tick = desk.now.tick if cut is None else cut
        if not self.settled:
            desk.actions.append(Show(Live(tick=tick, counters=dict(zip(self._by_id, counters, strict=True)))))
        if terms := self.battles.boss:
            acked = {
                field.field_id: c.boss_dmg for field, c in zip(self.battles.fields, counters, strict=True)
            }
            life = terms.life_left(tick, counters)
            pool = Pool(hp=terms.pool_left(counters), max=terms.pool, team_lp=life, acked=acked)
            if pool != self._pool:
                self._pool = pool
                desk.send(tuple(self._audience.simulates), pool)

    def _next_wake(self) -> float:
        desk = self._desk
        times = [NEVER if self.done else self._closing_at]
        for station in self._stations:
            times += [inquiry.deadline for inquiry in station.inquiries if inquiry.asking]
            if station.kept_until > desk.now.seconds and not station.concluded:
                times.append(station.kept_until)
        if not desk.paused:
            ticks = [*self._judge.due_ticks(), *(station.held_tick or 0 for station in self._stations)]
            times += [desk.when(tick) for tick in ticks if tick > desk.now.tick and not self.settled]
            times += [self._show_at, self._streams.wake_at, *(station.deadline for station in self._stations)]
        return max(min(times), desk.now.seconds + SHORTEST_SLEEP)

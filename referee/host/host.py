"""One running match: its rules, its fields' authority, its bots and its log. Events in, effects out."""

import math
from collections import deque
from contextlib import suppress

from referee.authority.actions import History, Moment
from referee.host import signatures, watching
from referee.host.battles import Battles
from referee.host.bots import Bots
from referee.host.clock import MatchClock
from referee.host.config import HostConfig
from referee.host.events import (
    NO_EFFECTS,
    Attend,
    Depart,
    Effects,
    Event,
    IntentsSigned,
    JobDone,
    Look,
    Now,
    Outage,
    Output,
    Reported,
    Request,
    Stop,
    Wake,
)
from referee.host.seal import seal
from referee.host.views import Views
from referee.protocol.battle import Verdict
from referee.protocol.match import ClockState, PackInUse, RoundSigned
from referee.record.battles import BattleEntry, LoggedReport
from referee.record.logged import LoggedMatch
from referee.record.recovery import OpenRound, Resumed
from referee.record.snapshot import take_snapshot
from rules.api import (
    Act,
    Announce,
    BattlesOpened,
    BossOutcome,
    Connection,
    Deadline,
    FieldCut,
    Input,
    PauseChanged,
    PhaseChanged,
    Step,
    result_view,
)
from rules.match.intents import Leave
from rules.match.views import Phase
from rules.refusal import Code, RefusedError

LATECOMER_SECONDS = 3  # after a restart, once one player is back


class MatchHost:
    """It awaits nothing, reads no clock and holds no socket."""

    def __init__(
        self, config: HostConfig, logged: LoggedMatch, now: Now, *, at: int = 0, owner_epoch: int = 1
    ) -> None:
        self.logged = logged
        self.match = logged.match
        self._journal = logged.journal
        self._signs = logged.journal.header.format > 1  # an older match is played to its end as it began
        self.verdicts: list[Verdict] = []
        self._config = config
        self._now = now
        self._clock = MatchClock(config.time_scale, now.seconds, at)
        self._at = at  # the match time of the event that is being handled
        self._output = Output()
        self._views = Views(self.match, self._output)
        self._battles = Battles(
            config, self, self._views, self._output, logged.journal.header.verify, owner_epoch
        )
        self._bots = Bots(config, logged, self._output, self.feed)
        self._steps: deque[Step] = deque([Step()])  # applied and logged, but not yet acted on
        self._outage = False
        self._unopened: list[OpenRound] = []  # of a recovered match, which waits for its players
        self._held_until: float | None = None  # the end of that wait
        self._closing = False  # only verdicts are still to come
        self._failure: str | None = None  # a fault of ours, for which the match stops before its end

    @classmethod
    def resume(cls, config: HostConfig, resumed: Resumed, now: Now, at: int, owner_epoch: int) -> "MatchHost":
        """It stands still for a while, so that those who come back at once have missed nothing."""
        host = cls(config, resumed.logged, now, at=max(at, resumed.at), owner_epoch=owner_epoch)
        host.verdicts, host._unopened = resumed.verdicts, resumed.rounds
        host._held_until = now.seconds + config.recovery_seconds
        host._sync_clock()
        return host

    def handle(self, now: Now, event: Event) -> Effects:
        """Raises `RefusedError` for a request or a look. What was due before comes with the next event."""
        self._now, self._at = now, self._clock.read(now.seconds)
        if type(event) is Reported:
            if not (
                self._journal.has_room_for(event.seat) and self._battles.receive(event.seat, event.report)
            ):
                return NO_EFFECTS
        elif type(event) is Request:
            self._request(Act(event.seat, event.intent, event.rid if self._signs else None))
        elif type(event) is Wake:
            self._wake()
        elif type(event) is Stop:
            return self._seal(event.cause)
        else:
            self._handle_seldom(event)
        self._settle()
        return self._seal(self._failure) if self._closing and self._battles.done else self._effects()

    def _handle_seldom(self, event: Event) -> None:
        match event:
            case IntentsSigned(seat, signed):
                signatures.note_signed_intents(self._journal, self._at, seat, signed)
            case JobDone(job) if self._battles.owns(job):
                self._battles.finish(job)
            case JobDone(job):
                job.conclude()
            case Attend():
                self._attend(event)
            case Depart():
                self._depart(event)
            case Look(player, request):
                viewer = self._views.viewers[player]
                if view := watching.look(self.match, self._config.kernel, self._battles, viewer, request):
                    self._output.send((player,), view)
            case Outage(on):
                self._outage = on
                self._sync_clock()

    def discard(self) -> None:
        """After its last use. It breaks its reference cycles, which only a long collection would find."""
        del self._battles, self._bots
        self.match.discard()

    def time_at(self, seconds: float) -> int:
        """The match time."""
        return self._clock.read(seconds)

    @property
    def timed(self) -> bool:
        """Whether time that passes now matters to the match."""
        return self._clock.running and self.match.timed

    @property
    def idle(self) -> bool:
        """Nothing will happen until a player acts."""
        return self._wake_at() == math.inf and self._battles.done and not self._bots.thinking

    def moment(self) -> Moment:
        return Moment(self._now.seconds, self.match.field_tick(self._at))

    def feed(self, given: Input) -> RefusedError | None:
        step = self.logged.apply(self._at, given)
        if step.error is None:
            self._steps.append(step)
            new_phase = step.events and PhaseChanged in map(type, step.events)
            if new_phase and self.match.phase is Phase.PREP and self._battles.done and not self._unopened:
                self._journal.writes.append(
                    take_snapshot(self.logged, self._config.content.release, self.verdicts)
                )
        return step.error

    def boss_run_failed(self, outcome: BossOutcome) -> None:
        if self.match.leader_beaten:  # losing the hidden round leaves the victory standing
            self.feed(outcome)
        else:
            self._failure = "the referee could not run a boss field"
            self._steps.append(Step())

    def note(self, entry: BattleEntry) -> None:
        if isinstance(entry, LoggedReport):
            state = self._battles.starting_record(entry.report.battle_id)
            entry = signatures.checked_report(self._journal, self._config.content.release, state, entry)
        self._journal.append(self._at, entry)
        if isinstance(entry, Verdict):
            player = None if entry.seat is None else self.match.setup.seats[entry.seat].player_id
            self.verdicts.append(entry)
            self._output.effects.verdicts.append((player, entry))

    def _request(self, act: Act) -> None:
        if self._held_until is not None:
            self._end_hold()
        self._meet_deadline()
        if not (self._journal.has_room_for(act.seat) or isinstance(act.intent, Leave)):
            raise RefusedError(Code.LIMIT, "you have sent more than one match can hold")
        if refusal := self.feed(act):
            raise refusal

    def _wake(self) -> None:
        if self._held_until is not None and self._now.seconds >= self._held_until:
            self._end_hold()
        self._meet_deadline()
        self._battles.wake()
        if self._steps:
            self._settle()
        if self._now.seconds >= self._bots.wake_at and self._clock.running and not self._closing:
            self._bots.move(self._now.seconds)

    def _attend(self, event: Attend) -> None:
        to, pack = (event.player,), self._journal.header.pack
        if event.seat is not None:
            self._set_connected(event.seat, True)
            self._settle()
        if event.seat is not None and self._signs and event.greeting.hello.public_key:
            signatures.note_key(self._journal, self._at, event.seat, event.greeting.hello)
            self._output.send(to, signatures.header_frame(self._journal, self._config.keyring))
            self._output.send(to, self._round_receipt())
        if pack != event.greeting.pack_hash:
            self._output.send(to, PackInUse(pack_hash=pack))
        self._output.send(to, self._clock_state())
        viewer = self._views.attend(event.player, event.seat, event.greeting.hello)
        for verdict in self.verdicts:
            self._output.send(to, verdict)
        self._battles.attend(viewer)
        if self._held_until is not None and event.seat is not None:
            self._held_until = min(self._held_until, self._now.seconds + LATECOMER_SECONDS)
            if not self._missing_seats():
                self._end_hold()

    def _depart(self, event: Depart) -> None:
        if event.for_good and event.seat is not None:
            with suppress(RefusedError):  # the match is over
                self._request(Act(event.seat, Leave()))
        self._settle()  # they see what they did last
        if viewer := self._views.viewers.pop(event.player, None):
            self._battles.depart(viewer)
        if event.seat is not None:
            self._set_connected(event.seat, False)
        if event.for_good and self.match.finished:  # they are gone before the last verdicts let it be sealed
            self._output.send((event.player,), result_view(self.match, event.seat))

    def _settle(self) -> None:
        """Acts on every step so far, and on those that they lead to."""
        while self._steps:
            self._act_on(self._steps.popleft())
            if (self.match.finished or self._failure) and not self._closing:
                self._closing = True
                self._battles.close()
        self._views.refresh(self._now.seconds)

    def _act_on(self, step: Step) -> None:
        self._views.changed(step.touched)
        for event in step.events:
            match event:
                case Announce():
                    self._views.send(None if event.seat is None else [event.seat], event.message)
                case PhaseChanged() | PauseChanged():
                    self._views.refresh(self._now.seconds, urgent=True)
                    self._sync_clock()
                    if isinstance(event, PhaseChanged) and event.phase is Phase.ROUND_START and self._signs:
                        viewers = self._views.viewers.values()
                        keyed = [
                            each.player for each in viewers if each.seat is not None and each.hello.public_key
                        ]
                        self._output.send(keyed, self._round_receipt())
                case BattlesOpened():
                    self._views.clear_live()
                    self._battles.open(event.battles)
                case FieldCut():
                    self._battles.cut(event.battle_id, event.tick)
        if not self.match.finished:
            self._bots.notice(step.events, self._now.seconds)

    def _effects(self) -> Effects:
        effects = self._output.take()
        effects.writes, effects.wake_at = self._journal.take_writes(), self._wake_at()
        return effects

    def _seal(self, cause: str | None) -> Effects:
        self._battles.abandon()
        self._output.effects.last_frames = seal(
            self.logged, self._config.keyring, self._at, self._now.date, cause
        )
        return self._effects()

    def _wake_at(self) -> float:
        soonest = min(self._views.wake_at, self._battles.wake_at, self._held_until or math.inf)
        if not self._clock.running or self._closing:
            return soonest
        deadline = self.match.next_deadline
        return min(soonest, self._bots.wake_at, math.inf if deadline is None else self._clock.when(deadline))

    def _sync_clock(self) -> None:
        """Stops or starts every clock of the match, as a storage outage or a recovery requires."""
        running = not self._outage and self._held_until is None
        if running != self._clock.running:
            self._clock.set_running(running, self._now.seconds)
            # A stop goes past the frames that an outage has blocked. A start must overtake nothing.
            effects = self._output.effects
            frames = effects.frames if running else effects.unstored_frames
            frames.append((tuple(self._views.viewers), self._clock_state()))
        self._battles.set_paused(self.match.paused or not running)

    def _meet_deadline(self) -> None:
        deadline = self.match.next_deadline
        if deadline is not None and self._at >= deadline and self._held_until is None:
            self.feed(Deadline())
            self._settle()

    def _set_connected(self, seat: int, connected: bool) -> None:
        """A seat that has filled its share of the log stays disconnected, as far as the rules know."""
        player = self.match.player(seat)
        changed = player.connected != connected and not player.left and not self.match.finished
        if changed and (not connected or self._journal.has_room_for(seat)):
            self.feed(Connection(seat, connected))

    def _people(self) -> list[int]:
        seats = enumerate(self.match.setup.seats)
        return [seat for seat, each in seats if not each.is_bot and not self.match.player(seat).left]

    def _missing_seats(self) -> list[int]:
        """Those whom the match takes to be connected, and who are not."""
        here = {viewer.number for viewer in self._views.viewers.values()}
        return [seat for seat in self._people() if seat not in here and self.match.player(seat).connected]

    def _end_hold(self) -> None:
        self._held_until = None
        self._sync_clock()
        while self._unopened:
            each = self._unopened.pop(0)
            self._battles.open(each.battles, History(each.entries, each.outcomes, self._people()))
            for cut in each.cuts:
                self._battles.cut(cut.battle_id, cut.tick)
        for seat in self._missing_seats():
            self._set_connected(seat, False)
        self._steps.append(Step())
        self._settle()

    def _round_receipt(self) -> RoundSigned:
        return signatures.round_frame(self._journal, self._config.keyring, self.match.round)

    def _clock_state(self) -> ClockState:
        return ClockState(at=self._at, rate=self._clock.rate, server_now=self._now.date)

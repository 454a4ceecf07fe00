"""Drives one match: gives it the time and its inputs, and passes on what follows from them."""

import math
import time
from collections import deque
from collections.abc import Callable

from msgspec import Struct, msgpack

from referee.protocol.battle import Verdict
from referee.protocol.match import ClockState, PackInUse
from referee.record.battles import BattleEntry
from referee.record.logged import LoggedMatch
from referee.rooms.battles import Battles
from referee.rooms.bots import Bots
from referee.rooms.clock import MatchClock
from referee.rooms.outbox import Outbox
from referee.rooms.player import Link
from referee.rooms.screens import Screens
from referee.rooms.services import Services
from referee.rooms.turns import Turn
from rules.match.inputs import Act, BossOutcome, Connection, Deadline, Input
from rules.match.intents import Intent, Leave
from rules.refusal import Code, RefusedError
from rules.state.events import Announce, BattlesOpened, FieldCut, PauseChanged, PhaseChanged, Step
from storage.clock import now_ms

LATECOMER_SECONDS = 3  # after a restart, once one player is back
# Of one seat's intents. Without it, a player could swell the log until no audit would open it.
MAX_LOGGED_BYTES = 10 << 20
RECORD_BYTES = 100  # beside the intent itself


class Game:
    def __init__(
        self, services: Services, outbox: Outbox, turn: Turn, logged: LoggedMatch, at: int, owner_epoch: int
    ) -> None:
        self.logged = logged
        self.match = logged.match
        self.clock = MatchClock(services.settings.time_scale, time.monotonic(), at)
        self.screens = Screens(self.match, outbox)
        self.battles = Battles(services, self, self.screens, turn, owner_epoch, logged.header.verify)
        self._bots = Bots(services, self.match, self.match.game.seed, self.feed, turn)
        self._services = services
        self._outbox = outbox
        self._steps: deque[Step] = deque()  # applied and logged, but not yet acted on
        self._reopen: Callable[[], None] | None = None  # set while a recovered match waits for its players
        self._held_until = math.inf
        self._closing = False
        self.failure: str | None = None  # a fault of ours, for which the match stops before its end
        self._logged_bytes = [0] * len(self.match.setup.seats)

    @property
    def at(self) -> int:
        return self.clock.read(time.monotonic())

    @property
    def over(self) -> bool:
        """Nothing more will be logged, so the match can be sealed."""
        return self._closing and self.battles.done

    @property
    def timed(self) -> bool:
        """Whether time that passes now matters to the match."""
        waiting = self.match.next_deadline is None and self.match.battles is None
        return self.clock.running and not self.match.paused and not waiting

    @property
    def wake_at(self) -> float:
        soonest = min(self.screens.wake_at, self.battles.wake_at, self._held_until)
        if not self.clock.running or self._closing:
            return soonest
        deadline = self.match.next_deadline
        return min(soonest, self._bots.wake_at, math.inf if deadline is None else self.clock.when(deadline))

    def begin(self, step: Step) -> None:
        self._steps.append(step)
        self.sync_clock()

    def hold(self, reopen: Callable[[], None]) -> None:
        """Stands still for a while, so that those who come back at once have missed nothing."""
        self._reopen = reopen
        self.sync_clock()

    def expect_players(self) -> None:
        """Begins to count the hold, now that players can reach the room."""
        if self._reopen is not None:
            self._held_until = time.monotonic() + self._services.settings.recovery_seconds

    def attend(self, player_id: str, seat: int | None, link: Link) -> None:
        if seat is not None:
            self._set_connected(seat, True)
            self.settle()
        if self.logged.header.pack != link.pack_hash:
            self._outbox.send(link, PackInUse(pack_hash=self.logged.header.pack))
        self._outbox.send(link, self._clock_state(time.monotonic()))
        self.battles.attend(self.screens.attend(player_id, seat, link))
        if self._reopen and seat is not None:
            self._held_until = min(self._held_until, time.monotonic() + LATECOMER_SECONDS)
            if not self._missing_seats():
                self._release()

    def depart(self, player_id: str, seat: int | None) -> None:
        self.settle()  # they see what they did last
        if viewer := self.screens.viewers.pop(player_id, None):
            self.battles.depart(viewer)
        if seat is not None:
            self._set_connected(seat, False)

    def act(self, seat: int, intent: Intent) -> RefusedError | None:
        self._release()
        self._meet_deadline()
        if self._logged_bytes[seat] > MAX_LOGGED_BYTES and not isinstance(intent, Leave):
            return RefusedError(Code.LIMIT, "you have sent more intents than one match can hold")
        refused = self.feed(Act(seat, intent))
        if refused is None:
            self._logged_bytes[seat] += RECORD_BYTES + len(msgpack.encode(intent))
        return refused

    def wake(self, now: float) -> None:
        if now >= self._held_until:
            self._release()
        self._meet_deadline()
        self.battles.wake()
        self.settle()
        if self.clock.running and not self._closing:
            self._bots.move(now)

    def sync_clock(self) -> None:
        """Stops or starts every clock of the match, as a storage outage or a recovery requires."""
        running = self._services.ledger.outage is None and self._reopen is None
        if running != self.clock.running:
            now = time.monotonic()
            self.clock.set_running(running, now)
            # A stop goes past the outbox, which an outage has blocked. A start must overtake nothing.
            send = self._outbox.broadcast if running else self._outbox.send_at_once
            send((each.link for each in self.screens.viewers.values()), self._clock_state(now))
        self.battles.set_paused(self.match.paused or not running)

    def settle(self) -> None:
        """Acts on every step so far, and on those that they lead to."""
        now = time.monotonic()
        while self._steps:
            self._act_on(self._steps.popleft(), now)
            if (self.match.finished or self.failure) and not self._closing:
                self._close()
        self.screens.refresh(now)
        self._outbox.store(*self.logged.take_writes())

    def field_tick(self) -> int:
        return self.match.field_tick(self.at) if self.match.battles else 0

    def feed(self, given: Input) -> RefusedError | None:
        step = self.logged.apply(self.at, given)
        if step.error is None:
            self._steps.append(step)
        return step.error

    def spoil(self, outcome: BossOutcome) -> None:
        if self.match.game.state.leader_beaten:  # losing the hidden round leaves the victory standing
            self.feed(outcome)
        else:
            self.failure = "the referee could not run a boss field"
            self._steps.append(Step())

    def note(self, entry: BattleEntry) -> None:
        self.logged.note(self.at, entry)
        if isinstance(entry, Verdict):
            player = None if entry.seat is None else self.match.setup.seats[entry.seat].player_id
            self._services.on_verdict(player, entry)

    def _act_on(self, step: Step, now: float) -> None:
        self.screens.changed(step.touched)
        for event in step.events:
            match event:
                case Announce():
                    self.screens.send(None if event.seat is None else [event.seat], event.message)
                case PhaseChanged():
                    self.screens.refresh(now, urgent=True)
                    self.sync_clock()
                case BattlesOpened():
                    self.screens.clear_live()
                    self.battles.open(event.battles)
                case FieldCut():
                    self.battles.cut(event.battle_id, event.tick)
                case PauseChanged():
                    self.screens.refresh(now, urgent=True)
                    self.sync_clock()
        if not self.match.finished:
            self._bots.notice(step.events, now)

    def _meet_deadline(self) -> None:
        deadline = self.match.next_deadline
        if deadline is not None and self.at >= deadline and self._reopen is None:
            self.feed(Deadline())
            self.settle()

    def _set_connected(self, seat: int, connected: bool) -> None:
        player = self.match.player(seat)
        if player.connected != connected and not player.left and not self.match.finished:
            self.feed(Connection(seat, connected))

    def _missing_seats(self) -> list[int]:
        """Those whom the match takes to be connected, and who are not."""
        return [
            seat
            for seat, each in enumerate(self.match.setup.seats)
            if not each.is_bot and each.player_id not in self.screens.viewers
            if self.match.player(seat).connected and not self.match.player(seat).left
        ]

    def _release(self) -> None:
        if self._reopen is None:
            return
        reopen, self._reopen, self._held_until = self._reopen, None, math.inf
        self.sync_clock()
        reopen()
        for seat in self._missing_seats():
            self._set_connected(seat, False)
        self._steps.append(Step())
        self.settle()

    def _close(self) -> None:
        self._closing = True
        self.battles.close()

    def _clock_state(self, now: float) -> Struct:
        return ClockState(at=self.clock.read(now), rate=self.clock.rate, server_now=now_ms())

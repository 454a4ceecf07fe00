"""One round in virtual time: the real authority and the SDK's reporters, over a simulated network."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random
from typing import Any

from referee.authority.actions import Action, BossRunFailed, Feed, History, Job, Log, Moment, Send, Show
from referee.authority.round import RoundAuthority
from referee.client.battles import Cue, ReporterFactory, Reporters
from referee.protocol.battle import BattleFrame, Report, Verdict
from referee.record.battles import BattleEntry, Outcome, VerifyMode
from rules.state.battles import TICKS_PER_REAL_SECOND, BattleRound, Live
from sim.build import Kernel

MOST_EVENTS = 1_000_000


@dataclass
class Network:
    """Each socket keeps its order. Copies of reports do not: they may come much later."""

    random: Random = field(default_factory=Random)
    latency: float = 0.01  # seconds
    jitter: float = 0  # at most this much more
    stall_chance: float = 0
    longest_stall: float = 0
    copy_chance: float = 0
    job_seconds: float = 0.001

    def delay(self) -> float:
        stall = self.longest_stall if self.random.random() < self.stall_chance else 0
        return self.latency + self.random.random() * (self.jitter + stall)


class VirtualRound:
    """Times are real seconds since the round opened. A player whose reporter is None sends nothing itself."""

    def __init__(
        self,
        battles: BattleRound,
        kernel: Kernel,
        mode: VerifyMode,
        players: Mapping[int, ReporterFactory | None],
        *,
        absent: Collection[int] = (),
        time_scale: float = 1,
        network: Network | None = None,
    ) -> None:
        self.now = 0.0
        self._slept = 0.0  # by which the clients' clocks are ahead
        self.entries: list[BattleEntry] = []
        self.outcomes: list[Outcome] = []
        self.spoiled = False
        self.settled_at: float | None = None
        self.shown: list[Live] = []
        self.frames: dict[int, list[BattleFrame]] = defaultdict(list)  # as they arrived, by viewer
        self.network = network or Network()
        self._new_authority = partial(
            RoundAuthority, battles=battles, kernel=kernel, mode=mode, time_scale=time_scale
        )
        self._rate = TICKS_PER_REAL_SECOND * time_scale
        self._clients = {
            seat: Reporters(lambda _: kernel.engine, reporter)
            for seat, reporter in players.items()
            if reporter
        }
        self._people = list(players)
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._numbers = count()
        self._sockets = {seat: next(self._numbers) for seat in players if seat not in absent}
        self._arrivals: dict[tuple[int, bool], float] = {}  # the last on each socket, each way
        self._paused_for, self._paused_at = 0.0, math.inf
        self.authority = self._new_authority()
        self.tell(RoundAuthority.open, dict.fromkeys(self._sockets, True))

    @property
    def verdicts(self) -> list[Verdict]:
        return [entry for entry in self.entries if isinstance(entry, Verdict)]

    @property
    def tick(self) -> int:
        return int((min(self.now, self._paused_at) - self._paused_for) * self._rate + 1e-6)

    def at(self, seconds: float, event: Callable[[], object]) -> None:
        heapq.heappush(self._events, (seconds, next(self._numbers), event))

    def run(self, until: float = math.inf) -> "VirtualRound":
        """To this time or, without one, until the authority is done and nothing is in flight."""
        for _ in range(MOST_EVENTS):
            clients = [] if self.authority.done else self._clients.items()
            due = [(client.wake_at - self._slept, partial(self._poll, seat)) for seat, client in clients]
            due.append((self.authority.wake_at, partial(self.tell, RoundAuthority.wake)))
            if self._events:
                due.insert(0, (self._events[0][0], lambda: heapq.heappop(self._events)[2]()))
            when, event = min(due, key=lambda each: each[0])
            if when > until or when == math.inf:
                self.now = self.now if until == math.inf else until
                return self
            self.now = max(self.now, when)
            event()
        raise RuntimeError("the round does not come to an end")

    def tell(self, method: Callable[..., list[Action]], *arguments: Any) -> None:
        """Call a method of the authority now, and do what it asks."""
        for action in method(self.authority, Moment(self.now, self.tick), *arguments):
            match action:
                case Log(entry):
                    self.entries.append(entry)
                case Feed(outcome):
                    self.outcomes.append(outcome)
                    self.settled_at = self.now
                case BossRunFailed():
                    self.spoiled = True
                case Show(live):
                    self.shown.append(live)
                case Send(viewers, frame):
                    for viewer in self._sockets if viewers is None else viewers:
                        self._carry(viewer, False, partial(self._arrive, viewer, frame))
                case Job():
                    self.at(self.now + self.network.job_seconds, partial(self._work, self.authority, action))

    def send(self, seat: int, report: Report) -> None:
        arrive = partial(self.tell, RoundAuthority.receive, seat, report)
        self._carry(seat, True, arrive)
        if self.network.random.random() < self.network.copy_chance:
            self.at(self.now + 5 * self.network.random.random(), partial(self._carry, seat, True, arrive))

    def disconnect(self, viewer: int, noticed: bool = True) -> None:
        if self._sockets.pop(viewer, None) is not None and noticed:
            self.tell(RoundAuthority.depart, viewer)

    def connect(self, viewer: int, simulates: bool = True) -> None:
        self._sockets[viewer] = next(self._numbers)
        if viewer in self._clients:
            self._clients[viewer].suspend()
        self.tell(RoundAuthority.attend, viewer, simulates)

    def stop_clock(self, stopped: bool) -> None:
        if stopped:
            self._paused_at = min(self._paused_at, self.now)
        else:
            self._paused_for += max(0, self.now - self._paused_at)
            self._paused_at = math.inf

    def sleep(self, seconds: float) -> None:
        """The server's machine sleeps: even its monotonic clock stands still, while the clients run on."""
        self._slept += seconds

    def pause(self, paused: bool) -> None:
        self.stop_clock(paused)
        self.tell(RoundAuthority.set_paused, paused)

    def restart(self, lost_seconds: float = 0, **release: Any) -> None:
        """A new server takes the round from the log. Everyone has to connect again.

        `release` may give it other `battles`, or another `kernel`.
        """
        self._sockets.clear()
        self._paused_for += lost_seconds
        history = History(list(self.entries), list(self.outcomes), self._people)
        self.authority = self._new_authority(
            first_epoch=1000 * next(self._numbers), history=history, **release
        )
        self.tell(RoundAuthority.open, {}, self._paused_at != math.inf)

    def _carry(self, viewer: int, upstream: bool, arrive: Callable[[], object]) -> None:
        if (socket := self._sockets.get(viewer)) is not None:
            when = max(self.now + self.network.delay(), self._arrivals.get((socket, upstream), 0))
            self._arrivals[socket, upstream] = when
            self.at(when, lambda: self._sockets.get(viewer) == socket and arrive())

    def _arrive(self, viewer: int, frame: BattleFrame) -> None:
        self.frames[viewer].append(frame)
        of_another = isinstance(frame, Verdict) and frame.seat != viewer
        if viewer in self._clients and isinstance(frame, Cue) and not of_another:
            evidence = self._clients[viewer].follow(frame, self.now + self._slept)
            if evidence:
                self.send(viewer, evidence)

    def _poll(self, seat: int) -> None:
        for claim in self._clients[seat].poll(self.now + self._slept + 1e-9):
            self.send(seat, claim)

    def _work(self, authority: RoundAuthority, job: Job[Any]) -> None:
        if authority is self.authority:
            job.run()
            self.tell(RoundAuthority.finished, job)

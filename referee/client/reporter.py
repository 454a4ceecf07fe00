"""Runs one battle on the field clock and says what to report. It has no I/O and no clock of its own."""

import math
from collections import deque

from msgspec.structs import replace

from referee.protocol.battle import Claim, End, Evidence, Progress, Result, Start, hex_digest
from sim.battle import Battle
from sim.engine import Engine
from sim.result import Checkpoint
from sim.spec import TICKS_PER_SECOND, FieldKind
from sim.start import compress, expand

RESULT_REPEAT = 1.0  # real seconds between copies of a result that has had no verdict
RESULT_COPIES = 15
RUN_AHEAD = 20 * TICKS_PER_SECOND  # a call into WebAssembly costs as much as a hundred ticks
PROMPTNESS = 0.9  # of the report period, so that jitter skips no checkpoint


class Reporter:
    """Times are real, monotonic seconds. Call `poll` at `wake_at`, and after telling it anything."""

    def __init__(self, engine: Engine, start: Start, now: float) -> None:
        self.engine = engine
        self._cut: int | None = None
        self._battle: Battle | None = None
        self._ahead: deque[Checkpoint] = deque()  # run, and not yet reported
        self._result: Result | None = None
        self._reported = 0  # the tick of the last progress
        self.restart(start, now)

    def restart(self, start: Start, now: float) -> None:
        """Takes the clock, the epoch and the role from another `b.start` of the same battle."""
        if self._cut is not None:  # an end that still stands is sent again
            self._cut = None
            self._forget_run()
        self.start = start
        # After an outage the clock goes back. Waiting for it to catch up would be taken for silence.
        if self._reported > self._start_tick:
            self._forget_run()
        self._started_at = now
        self._quiet_until = now
        self._copies = RESULT_COPIES
        self.wake_at = now if start.authoritative else math.inf

    def suspend(self) -> None:
        """Until the next `b.start`, which the server sends again to a client that still holds the field."""
        self._copies, self.wake_at = 0, math.inf

    def end(self, end: End, now: float) -> None:
        if end.tick == self._cut:
            return
        self._cut = end.tick
        reached = self._result.tick if self._result else self._battle.tick if self._battle else 0
        if reached > end.tick:
            self._forget_run()
        if self.start.authoritative and self._copies:
            self._quiet_until = self.wake_at = now

    def poll(self, now: float) -> Claim | None:
        """The report that is due, if any. Of several checkpoints only the latest, as they are cumulative."""
        if now < self.wake_at:
            return None
        clock = self.clock(now)
        self._run_past(clock + math.ceil(self._rate * self.start.report_every))
        if self._result and (self._result.tick <= clock or self._cut is not None):
            return self._repeat_result(self._result, now)
        due = None
        while now >= self._quiet_until and self._ahead and self._ahead[0].tick <= clock:
            due = self._ahead.popleft()
        if due:
            self._reported = due.tick
            self._quiet_until = now + self.start.report_every * PROMPTNESS
        next_report = self._when(self._ahead[0].tick) if self._ahead else now + self.start.report_every
        self.wake_at = max(next_report, self._quiet_until)
        if self._result:
            self.wake_at = min(self.wake_at, self._when(self._result.tick))
        return self._progress(due) if due else None

    def testify(self, tick: int) -> Evidence | None:
        """Answers a `b.challenge` from a fresh run."""
        battle = self.begin()
        battle.play(tick)
        digest = hex_digest(battle.advance(battle.tick).digest)
        state = compress(battle.live_state())
        return Evidence(battle_id=self.start.battle_id, tick=battle.tick, digest=digest, state=state)

    def clock(self, now: float) -> int:
        """The field tick. It lags the server's by the time that `b.start` took, so it is never early."""
        return math.floor(self._start_tick + (now - self._started_at) * self._rate)

    def begin(self) -> Battle:
        return Battle(self.engine, expand(self.start.state))

    @property
    def _rate(self) -> float:
        return self.start.speed * TICKS_PER_SECOND

    @property
    def _start_tick(self) -> int:
        return round(self.start.elapsed * TICKS_PER_SECOND)

    def _when(self, tick: int) -> float:
        """Half a tick late, so that rounding cannot wake it before the tick."""
        return self._started_at + (tick + 0.5 - self._start_tick) / self._rate if self._rate else math.inf

    def _forget_run(self) -> None:
        self._battle = self._result = None
        self._ahead.clear()
        self._reported = 0

    def _run_past(self, tick: int) -> None:
        if self._result or (self._battle and self._battle.tick >= tick and self._cut is None):
            return
        battle = self._battle = self._battle or self.begin()
        self._ahead += battle.play(tick + RUN_AHEAD if self._cut is None else self._cut)
        if battle.finished or self._cut is not None:
            last = battle.advance(self._cut)
            start = self.start
            self._result = Result(
                battle_id=start.battle_id,
                epoch=start.epoch,
                sim_id=start.sim_id,
                tick=last.tick,
                digest=hex_digest(last.digest),
                result=battle.result(),
            )
            self._battle = None

    def _repeat_result(self, result: Result, now: float) -> Result:
        self._copies -= 1
        self.wake_at = now + RESULT_REPEAT if self._copies > 0 else math.inf
        return replace(result, epoch=self.start.epoch)

    def _progress(self, point: Checkpoint) -> Progress:
        start, counters = self.start, point.counters
        boss = start.kind is FieldKind.BOSS
        return Progress(
            battle_id=start.battle_id,
            epoch=start.epoch,
            sim_id=start.sim_id,
            tick=point.tick,
            digest=hex_digest(point.digest),
            killed=counters.killed,
            total=counters.total,
            leaks=counters.leaks,
            left=counters.left if start.kind is FieldKind.UNITE else None,
            boss_dmg=counters.boss_dmg if boss else None,
            by=counters.by if boss else None,
            life_lost=counters.life_lost if boss else None,
        )

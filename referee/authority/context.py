"""What the parts of one round's authority share: the time, the kernel and the actions so far."""

from collections.abc import Callable
from typing import TypeVar

from referee.authority.actions import Action, Job, Log, Moment, Send
from referee.protocol.battle import BattleFrame, VerdictKind
from referee.record.battles import BattleEntry, VerifyMode
from rules.api import TICKS_PER_REAL_SECOND, BattleRound
from sim.build import Kernel
from sim.spec import FieldKind

T = TypeVar("T")

# Real seconds, at any time scale.
EARLY_TOLERANCE = 2.0  # a client that is further ahead is given the clock again
SILENCE = 12.0
RESULT_WAIT = 6.0  # after a forced end
EVIDENCE_WAIT = 3.0  # for each challenge
CLOSING_WAIT = 2.5  # once the match is over
REPORT_PERIOD = 1.0
BOSS_REPORT_PERIOD = 0.25

NEVER = float("inf")


class RoundContext:
    def __init__(
        self, battles: BattleRound, kernel: Kernel, mode: VerifyMode, time_scale: float, restored: bool
    ) -> None:
        self.battles = battles
        self.kernel = kernel
        self.replays = mode is VerifyMode.REPLAY or battles.boss is not None  # the referee's own runs decide
        self.passing_verdict = VerdictKind.VERIFIED if mode is VerifyMode.REPLAY else VerdictKind.BOUNDED
        self.time_scale = time_scale
        self.restored = restored  # from the log, so clients may know of a time and an end that it does not
        self.rate = TICKS_PER_REAL_SECOND * time_scale  # ticks in a real second
        self.report_period = BOSS_REPORT_PERIOD if battles.kind is FieldKind.BOSS else REPORT_PERIOD
        # A slowed clock spaces the checkpoints out, and with them the reports.
        self.silence = max(SILENCE, 2 * self.report_period / time_scale)
        self.now = Moment(0.0, 0)
        self.paused = False
        self.actions: list[Action] = []

    def send(self, viewers: tuple[int, ...] | None, frame: BattleFrame) -> None:
        if viewers != ():
            self.actions.append(Send(viewers, frame))

    def log(self, entry: BattleEntry) -> None:
        self.actions.append(Log(entry))

    def run(self, work: Callable[[], T], then: Callable[[T], None], otherwise: Callable[[], None]) -> None:
        self.actions.append(Job(work, then, otherwise))

    def when(self, tick: int) -> float:
        """The real time at which the field clock will show this tick."""
        return self.now.seconds + max(0, tick - self.now.tick) / self.rate

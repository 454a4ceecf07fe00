"""What a load run counts, and its report."""

from collections import Counter
from dataclasses import dataclass, field

from sim.model import Model

STEPS_PER_MS = 10


class Percentiles(Model, frozen=True, kw_only=True):
    p50: float
    p90: float
    p99: float
    max: float

    def __str__(self) -> str:
        return f"median {self.p50:g}, 90% {self.p90:g}, 99% {self.p99:g}, most {self.max:g} ms"


class Durations:
    """Counted in steps of 0.1 ms, so that a long run takes no more memory than a short one."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[round(seconds * 1000 * STEPS_PER_MS)] += 1

    def percentiles(self) -> Percentiles | None:
        if not self._counts:
            return None
        return Percentiles(p50=self._at(50), p90=self._at(90), p99=self._at(99), max=self._at(100))

    def _at(self, percent: int) -> float:
        """The least duration that this share of all do not exceed."""
        left = len(self) * percent
        for step in sorted(self._counts):
            left -= 100 * self._counts[step]
            if left <= 0:
                break
        return step / STEPS_PER_MS


@dataclass
class LoadCounts:
    acks: Durations = field(default_factory=Durations)
    own_lag: Durations = field(default_factory=Durations)
    verdicts: Counter[str] = field(default_factory=Counter)
    refusals: Counter[tuple[str, str]] = field(default_factory=Counter)  # by code and message
    refused_moves: Counter[str] = field(default_factory=Counter)
    started: int = 0
    finished: int = 0
    reconnections: int = 0

    def begin_measuring(self) -> None:
        self.acks, self.own_lag = Durations(), Durations()


class RefusalCount(Model, frozen=True, kw_only=True):
    code: str
    message: str
    count: int


class LoadReport(Model, frozen=True, kw_only=True):
    """Intents and times are of the measured seconds. The other counts include the ramp."""

    matches: int  # asked for
    running: int  # at the end
    started: int
    finished: int
    rounds: dict[int, int]  # of the running matches
    phases: dict[str, int]
    seconds: float
    intents: int
    ack_ms: Percentiles | None
    own_lag_ms: Percentiles | None  # of the generator's event loop; acknowledgement times include it
    own_cpu: float  # cores
    verdicts: dict[str, int]
    refusals: tuple[RefusalCount, ...]  # of connections, rooms and starts
    refused_moves: dict[str, int]  # by the rules, in the ordinary course of play
    reconnections: int
    advice: tuple[str, ...]
    ok: bool

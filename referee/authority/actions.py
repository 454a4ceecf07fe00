"""What a round's authority is told, and what it asks the match's host to do."""

import logging
from collections.abc import Callable, Collection, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from referee.protocol.battle import BattleFrame
from referee.record.battles import BattleEntry, Outcome
from rules.api import BossOutcome, Live

T = TypeVar("T")
log = logging.getLogger(__name__)


class Moment(Struct, frozen=True, gc=False):
    seconds: float  # real and monotonic
    tick: int  # the round's field clock, which stands still in a pause, an outage or downtime


class History(NamedTuple):
    """What the log holds of a round that a restart interrupted. The outcomes must be that round's own."""

    entries: Sequence[BattleEntry]
    outcomes: Sequence[Outcome]
    people: Collection[int]  # the seats whose players may come back


class Log(NamedTuple):
    """Store this before any frame that follows it is sent."""

    entry: BattleEntry


class Send(NamedTuple):
    """`viewers` are seats, or the host's numbers for spectators. None is everyone in the room."""

    viewers: tuple[int, ...] | None
    frame: BattleFrame


class Feed(NamedTuple):
    """Apply this to the match."""

    outcome: Outcome


class BossRunFailed(NamedTuple):
    """A boss round was lost without a field that the referee failed to run. It must not cost the match."""

    outcome: BossOutcome


class Show(NamedTuple):
    """How the fields stand, for the public view. It is not logged."""

    live: Live


class Job(Generic[T]):
    """Slow work. Call `run` on any thread, then hand the job back to whoever gave it. `run` never raises."""

    def __init__(
        self, work: Callable[[], T], then: Callable[[T], None], otherwise: Callable[[], None]
    ) -> None:
        self._work = work
        self._then = then
        self._otherwise = otherwise
        self._value: list[T] = []

    def run(self) -> None:
        try:
            self._value.append(self._work())
        except Exception:  # a fault of ours must not reach the match's other fields
            log.exception("a job failed")

    def conclude(self) -> None:
        if self._value:
            self._then(self._value.pop())
        else:
            self._otherwise()


Action = Log | Send | Feed | BossRunFailed | Show | Job[Any]

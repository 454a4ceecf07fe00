"""The seat that reports a field: its reports that wait for the field clock, and its deadlines."""

from collections import deque

from referee.authority.checkpoints import past_cut
from referee.authority.context import NEVER, RESULT_WAIT, RoundContext
from referee.protocol.battle import Result
from referee.record.battles import LoggedReport
from sim.result import Counters

MOST_HELD = 128  # progress reports. They are cumulative, so dropping more loses nothing.


class SeatAuthority:
    def __init__(self, context: RoundContext, seat: int, counters: Counters) -> None:
        self.seat = seat
        self.counters = counters  # as of `good_tick`
        self.good_tick = 0
        self.newest_tick = 0
        self.held: deque[LoggedReport] = deque()
        self.far_ahead: deque[LoggedReport] = deque()  # of those, the ones not yet compared with a run
        self._context = context
        self._silent_at = NEVER
        self._result_due = NEVER

    @property
    def deadline(self) -> float:
        """When it loses the field for saying nothing. One whose report is waiting is not silent."""
        return NEVER if self.held else min(self._silent_at, self._result_due)

    @property
    def result_held(self) -> bool:
        return bool(self.held) and isinstance(self.held[-1].report, Result)

    def heard(self, seconds: float) -> None:
        self._silent_at = seconds + self._context.silence

    def restart_waits(self, cut: int | None) -> None:
        self.heard(self._context.now.seconds)
        self._result_due = NEVER if cut is None else self._context.now.seconds + RESULT_WAIT

    def cut_at(self, tick: int) -> None:
        self._result_due = self._context.now.seconds + RESULT_WAIT
        self.held = deque(entry for entry in self.held if not past_cut(entry.report, tick))

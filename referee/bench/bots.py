"""The CPU that a whole match of four bots takes, and the longest that a bot holds the event loop."""

from statistics import fmean
from time import process_time, thread_time

from referee.bench.base import FOUR_BOTS, Bench, Figure
from rules.api import Match, seed_from_number
from rules.bots import Bot, Thought
from rules.match.intents import Intent
from rules.simulate import Table


class BotsFigure(Figure, frozen=True, kw_only=True):
    matches: int
    cpu_ms_per_match: float  # rules, battles and rehearsals included
    move_us: float  # the mean
    move_p99_us: float

    def describe(self) -> str:
        return (
            f"{self.cpu_ms_per_match:.0f} ms of CPU a four-bot match, rehearsals and battles included;"
            f" a move takes {self.move_us:.0f} µs, and 99% take under {self.move_p99_us:.0f} µs"
        )


class _TimedBot(Bot):
    def __init__(self, seat: int, seed: bytes, seconds: list[float]) -> None:
        super().__init__(seat, seed)
        self._seconds = seconds

    def next_move(self, match: Match) -> Intent | Thought | None:
        started = thread_time()
        move = super().next_move(match)
        if move is not None:
            self._seconds.append(thread_time() - started)
        return move


def measure(bench: Bench) -> BotsFigure:
    moves: list[float] = []
    started = process_time()
    for seed in map(seed_from_number, bench.seeds):
        table = Table(bench.pack, FOUR_BOTS, seed, bench.kernel.engine)
        table.bots = [_TimedBot(bot.seat, seed, moves) for bot in table.bots]
        table.finish()
    return BotsFigure(
        matches=len(bench.seeds),
        cpu_ms_per_match=round(1e3 * (process_time() - started) / len(bench.seeds), 1),
        move_us=round(1e6 * fmean(moves)),
        move_p99_us=round(1e6 * sorted(moves)[len(moves) * 99 // 100]),
    )

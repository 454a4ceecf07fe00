"""What many simulated matches say about each round's difficulty."""

from collections.abc import Sequence
from statistics import fmean, median

import msgspec

from rules.trials import RoundTrace, Trial


class RoundBalance(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    round: int
    matches: int  # that reached it
    players: float  # alive as it began, in those matches
    leaks: float  # a player, on their own field
    life: float  # a seat, after the round; an eliminated player counts as 0
    boss_kills: int | None = None
    boss_kill_seconds: float | None = None  # the median, in real seconds
    boss_share: float | None = None  # of the pool, dealt on average


def round_balance(trials: Sequence[Trial], seats: int) -> list[RoundBalance]:
    by_round: dict[int, list[RoundTrace]] = {}
    for trial in trials:
        for trace in trial.rounds:
            by_round.setdefault(trace.round, []).append(trace)
    return [_summary(number, traces, seats) for number, traces in sorted(by_round.items())]


def _summary(number: int, traces: list[RoundTrace], seats: int) -> RoundBalance:
    players = sum(trace.players for trace in traces)
    shares = [trace.boss_share for trace in traces if trace.boss_share is not None]
    kills = [trace.boss_seconds or 0 for trace in traces if trace.boss_share == 1]
    return RoundBalance(
        round=number,
        matches=len(traces),
        players=round(players / len(traces), 2),
        leaks=round(sum(trace.leaks for trace in traces) / players, 2),
        life=round(fmean(trace.life for trace in traces) / seats, 1),
        boss_kills=len(kills) if shares else None,
        boss_kill_seconds=round(median(kills), 1) if kills else None,
        boss_share=round(fmean(shares), 2) if shares else None,
    )

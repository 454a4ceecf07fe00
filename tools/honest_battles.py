"""Honest clients on a bad network must never be accused.

    python -m tools.honest_battles --battles 10000

Each round comes from a match of bots, and is played in virtual time by the real authority and the SDK's
reporters, with seeded delays, stalls, repeated reports, disconnections, pauses, outages and restarts.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from referee.client import Reporter
from referee.record.battles import Outcome, VerifyMode
from rules.loading.load import load_pack
from rules.pack.schema import Pack
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import seed_from_number
from rules.run_battles import outcomes, run_round
from rules.simulate import Table, bot_setup
from rules.state.battles import TICKS_PER_REAL_SECOND, BattleRound
from rules.state.events import BattlesOpened
from sim.build import Kernel, load_kernel
from sim.start import starting_record
from tools.virtual_round import Network, VirtualRound

TIME_SCALES = (0.5, 1, 1, 1, 8, 60, 1000)


@dataclass
class Tally:
    battles: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def rounds(pack: Pack, kernel: Kernel, first_seed: int) -> Iterator[BattleRound]:
    for seed in count(first_seed):
        mode, players = (GameMode.SOLO, 1) if seed % 5 == 4 else (GameMode.COOP, 4 - seed % 5 // 3)
        setup = bot_setup(mode, list(Difficulty)[seed % 4], players, match_id=f"seed{seed}")
        for _, step in Table(pack, setup, seed_from_number(seed), kernel.engine).steps():
            yield from (event.battles for event in step.events if isinstance(event, BattlesOpened))


def troubled(
    battles: BattleRound, kernel: Kernel, mode: VerifyMode, ticks: int, random: Random
) -> VirtualRound:
    """A round with its mishaps planned, and not yet run."""
    scale = random.choice(TIME_SCALES)
    network = Network(
        random,
        latency=random.choice((0, 0.02, 0.3, 2.5)),
        jitter=random.choice((0, 0.1, 1)),
        stall_chance=random.choice((0, 0, 0.03)),
        longest_stall=15,
        copy_chance=random.choice((0, 0.3, 1)),
        job_seconds=random.choice((0.001, 0.05, 0.5)),
    )
    seats = [seat for each in battles.fields for seat in each.seats]
    played = VirtualRound(
        battles, kernel, mode, dict.fromkeys(seats, Reporter), time_scale=scale, network=network
    )

    def spell() -> tuple[float, float]:
        begin = random.uniform(0, ticks / TICKS_PER_REAL_SECOND / scale + 1)
        return begin, begin + random.choice((0.05, 1, 5, 20))

    for seat in seats:
        for _ in range(random.choice((0, 0, 1, 2))):
            begin, end = spell()
            played.at(begin, partial(played.disconnect, seat, noticed=random.random() < 0.7))
            played.at(end, partial(played.connect, seat))
    # A stopped clock that nobody announces is the worst case of a storage outage.
    if stop := random.choice((None, None, None, played.pause, played.stop_clock)):
        for when, stopped in zip(spell(), (True, False), strict=True):
            played.at(when, partial(stop, stopped))
    if random.random() < 0.2:
        played.at(spell()[0], partial(played.sleep, random.choice((1, 4, 60))))
    if random.random() < 0.2 and stop != played.stop_clock:
        begin, _ = spell()
        played.at(begin, partial(played.restart, lost_seconds=min(begin, random.choice((0, 1, 5)))))
        for seat in seats:
            played.at(begin + random.choice((0.01, 1, 5, 20)), partial(played.connect, seat))
    return played


def faults_of(played: VirtualRound, truth: list[Outcome]) -> Iterator[str]:
    verdicts = played.verdicts
    yield from (f"accused seat {v.seat}: {v.verdict}, {v.detail}" for v in verdicts if v.verdict.accuses)
    if len({(verdict.battle_id, verdict.seat) for verdict in verdicts}) < len(verdicts):
        yield "a verdict was given twice"
    if {v.battle_id for v in verdicts} != {each.battle_id for each in played.authority.battles.fields}:
        yield "a field has no verdict"
    if not played.authority.done:
        yield "the authority never finished"
    if len(played.outcomes) != len(truth) or set(played.outcomes) != set(truth):
        yield "the outcome is not the battle's"


def soak(
    pack: Pack, kernel: Kernel, battles: int, seed: int = 0, repeats: int = 1
) -> dict[VerifyMode, Tally]:
    """Plays at least this many battles in each mode, each round under `repeats` different networks."""
    tallies = {mode: Tally() for mode in VerifyMode}
    for each in rounds(pack, kernel, seed):
        timelines = run_round(kernel.engine, each, [starting_record(one.spec) for one in each.fields])
        ticks = max(timeline.result.tick for timeline in timelines)
        for mode, tally in tallies.items():
            for repeat in range(repeats):
                name = f"{each.fields[0].battle_id} {mode} {repeat}"
                played = troubled(each, kernel, mode, ticks, Random(name)).run()
                tally.battles += len(each.fields)
                tally.verdicts.update(verdict.verdict.value for verdict in played.verdicts)
                tally.faults += [f"{name}: {f}" for f in faults_of(played, outcomes(each, timelines))]
        if tallies[VerifyMode.REPLAY].battles >= battles:
            break
    return tallies


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--battles", type=int, default=10_000, help="in each mode")
    parser.add_argument("--seed", type=int, default=0, help="of the first match")
    parser.add_argument("--repeats", type=int, default=1, help="networks for each round")
    parser.add_argument("--pack", type=Path)
    options = parser.parse_args()
    tallies = soak(load_pack(options.pack), load_kernel(), options.battles, options.seed, options.repeats)
    for mode, tally in tallies.items():
        print(f"{mode}: {tally.battles} battles, {len(tally.faults)} faults, {dict(tally.verdicts)}")
        for fault in tally.faults[:20]:
            print(" ", fault)
    print(f"{time.process_time():.0f} s of CPU")
    return int(any(tally.faults for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())

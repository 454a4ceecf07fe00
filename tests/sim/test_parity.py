"""The three ways to run the kernel agree. REFEREE_SWEEP multiplies the number of seeds."""

import os

import pytest

from sim.battle import Battle, run
from sim.evidence import differences
from sim.start import starting_record
from tests.sim.builders import skirmish
from tests.sim.random_boards import Boards
from tests.sim.uncompiled import live_states

SWEEP = int(os.environ.get("REFEREE_SWEEP", "1"))

# Final digests. They change with any rule or field: if that is intended, paste in the new ones.
GOLDEN = {
    "skirmish": "cbd1308ad42d1005",
    "board 0": "ff2280e073f49768",
    "board 1": "dc0b0e9af955cc0a",
    "board 2": "7835b6bdcbe96089",
    "board 3": "cbe68fe5df4a8be3",
    "board 4": "5cae5353f3bf7efe",
    "board 5": "9d0df2d5ba5b3a70",
    "board 6": "79a72315615840bf",
    "board 7": "fcc6af3728c6e341",
    "board 8": "98e0103abd86ca7e",
    "board 9": "105d1d3d334709a8",
    "board 10": "84cea497929202b0",
    "board 11": "71ab5d9134b61e6d",
}


def test_native_and_webassembly_agree_at_every_checkpoint_of_300_battles(kernel, wasm):
    kills = leaks = 0
    for seed in range(300 * SWEEP):
        record = starting_record(Boards(seed, extreme=seed % 5 == 0).spec())
        timeline = run(kernel.engine, record)
        assert run(wasm, record) == timeline, f"seed {seed}"
        counters = timeline.result.counters
        assert counters.killed + counters.leaks <= counters.total
        assert counters.boss_dmg == sum(counters.by)
        assert counters.leaks == len(timeline.result.leaked) <= sum(counters.left)
        kills += counters.killed
        leaks += counters.leaks
    assert min(kills, leaks) > 300


@pytest.mark.parametrize("extreme", [False, True], ids=["usual", "999 layers"])
@pytest.mark.parametrize("seed", range(6 * SWEEP))
def test_the_uncompiled_source_agrees(kernel, seed, extreme):
    record = starting_record(Boards(seed, extreme).spec(time_limit=360))
    battle = Battle(kernel.engine, record)
    for live_state in live_states(record):
        if live_state != battle.live_state():
            pytest.fail(
                f"tick {battle.tick}: {differences(kernel.layout, battle.live_state(), live_state)[:5]}"
            )
        was_finished = battle.finished
        battle.advance()
    assert was_finished


def test_golden_digests(kernel):
    specs = {"skirmish": skirmish()} | {f"board {seed}": Boards(seed).spec() for seed in range(12)}
    digests = {
        name: f"{run(kernel.engine, starting_record(spec)).checkpoints[-1].digest:016x}"
        for name, spec in specs.items()
    }
    assert digests == GOLDEN, digests

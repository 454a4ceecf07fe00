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
    "skirmish": "3908bf4d0db79774",
    "board 0": "ad053976562004b7",
    "board 1": "37dc1a87b63cb06f",
    "board 2": "1563d640a983c747",
    "board 3": "9a80f39235c01831",
    "board 4": "1381a8a5504bb304",
    "board 5": "ae82acb316bf8c39",
    "board 6": "3d1dc36a0eb3e2f4",
    "board 7": "64a8d819367a416f",
    "board 8": "0d0fc3706a10b046",
    "board 9": "677ae919680f9425",
    "board 10": "a80fa9d19d1be643",
    "board 11": "198d94d4571d8d42",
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

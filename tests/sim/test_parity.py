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
    "skirmish": "ea05a094c9fe29e9",
    "board 0": "0a80ac42833d2041",
    "board 1": "7e31f7b8000e7930",
    "board 2": "6d5d67bef61588b3",
    "board 3": "46ab657503dd48e3",
    "board 4": "4251c5336d6da175",
    "board 5": "d4fe2cf0340e1afa",
    "board 6": "bdd938611b215e5d",
    "board 7": "03a56f77f20432bf",
    "board 8": "438c64009b0928e1",
    "board 9": "e95cc4670dd43c46",
    "board 10": "fd1e4c01c00855d1",
    "board 11": "4dc9e0187700ee0a",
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

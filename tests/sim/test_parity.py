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
    "skirmish": "732fa0476d2f2f71",
    "board 0": "9416b7ab508407a1",
    "board 1": "a9c6be065ec00ea2",
    "board 2": "672120ff42ab992e",
    "board 3": "1af6b43fa36bfd25",
    "board 4": "0266a7a69f461fb4",
    "board 5": "f62c0443d5e87a8a",
    "board 6": "16f65f97c2f3168a",
    "board 7": "f615269aa7d621d4",
    "board 8": "b473b5d077cc2ec5",
    "board 9": "1f8ee8bb03632cba",
    "board 10": "33784a07715665df",
    "board 11": "0f24a3a3a8e328ef",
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

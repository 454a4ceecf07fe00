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
    "skirmish": "9b0b928d0bd83c3c",
    "board 0": "31a9502c09505fb1",
    "board 1": "06909d938ca29942",
    "board 2": "855c2f714e6e7670",
    "board 3": "545d94fbb5618b2e",
    "board 4": "2879f0d29d1bb77c",
    "board 5": "c3ebc485e9afe822",
    "board 6": "e76b59e8ff4f3e8d",
    "board 7": "9b0f2ccf1fe076df",
    "board 8": "f053400529dabd17",
    "board 9": "74757796269d43a1",
    "board 10": "8e3c0351afafca26",
    "board 11": "91e7a6c1a4a47b01",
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

"""Bots play the official season on both engines. REFEREE_SEEDS sets how many matches of each mode."""

import pytest

from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import seed_from_number
from rules.run_battles import run_round
from rules.simulate import Table, bot_setup
from rules.state.events import BattlesOpened
from sim.start import starting_record
from sim.wasm import WasmEngine
from tests.rules.test_whole_matches import SEEDS


@pytest.fixture(scope="module")
def wasm(kernel):
    return WasmEngine(kernel.wasm, kernel.layout)


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize(("mode", "players"), [(GameMode.SOLO, 1), (GameMode.COOP, 4)])
def test_both_engines_agree_on_every_battle(kernel, wasm, official_pack, mode, players, difficulty):
    for seed in SEEDS:
        setup = bot_setup(mode, difficulty, players)
        steps = Table(official_pack, setup, seed_from_number(seed), kernel.engine).steps()
        rounds = [
            each.battles for _, step in steps for each in step.events if isinstance(each, BattlesOpened)
        ]
        assert rounds
        for battles in rounds:
            records = [starting_record(field.spec) for field in battles.fields]
            native = run_round(kernel.engine, battles, records)
            assert run_round(wasm, battles, records) == native, (seed, battles.round)

"""Whole matches with skills, modules, potentials, stand-ins and candidates that bots would not choose."""

import os
from random import Random

import pytest
from msgspec.structs import replace

from referee.authority.bounds import Limits
from referee.authority.checkpoints import opening_counters
from referee.protocol.battle import Result
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import seed_from_number
from rules.simulate import Table, bot_setup
from rules.state.loadout import Entry, Growth, Loadout, Pick, check_loadout
from rules.trials import run_trial
from sim.battle import run
from sim.start import starting_record
from sim.wasm import WasmEngine

SEEDS = range(int(os.environ.get("REFEREE_SEEDS", "1")))
LAST_TICK = 6000  # a boss field has no limit of its own


def drawn_loadout(pack, rng):
    shown = {key: each for key, each in pack.operators.items() if not each.hidden}
    candidates = rng.sample(list(pack.candidates), len(pack.custom_slots))
    loadout = Loadout(
        entries={
            key: Entry(
                skill=rng.randrange(len(each.skills)), module=rng.choice([*range(len(each.modules)), "none"])
            )
            for key, each in shown.items()
        },
        ops={key: Growth(potential=rng.randint(1, len(pack.potentials))) for key in shown},
        not_owned=tuple(key for key, each in shown.items() if each.stand_in and rng.random() < 0.3),
        picks={slot: Pick(candidate=key) for slot, key in zip(pack.custom_slots, candidates, strict=True)},
    )
    check_loadout(pack, loadout)
    return loadout


def drawn_setup(pack, seed):
    rng, setup = Random(seed), bot_setup(GameMode.COOP, list(Difficulty)[(seed + 1) % 3], 4)
    return replace(
        setup, seats=tuple(replace(seat, loadout=drawn_loadout(pack, rng)) for seat in setup.seats)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_no_invariant_breaks(kernel, official_pack, seed):
    assert (
        run_trial(official_pack, drawn_setup(official_pack, seed), seed, kernel.engine, check=True).faults
        == ()
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_both_engines_agree_on_every_battle_and_its_result_is_plausible(kernel, official_pack, seed):
    wasm = WasmEngine(kernel.wasm, kernel.layout)
    table = Table(official_pack, drawn_setup(official_pack, seed), seed_from_number(seed), kernel.engine)
    specs = {
        each.battle_id: each.spec
        for _ in table.steps()
        if table.match.battles
        for each in table.match.battles.fields
    }
    assert len(specs) > 20
    for key, spec in specs.items():
        record = starting_record(spec)
        timeline = run(kernel.engine, record, LAST_TICK)
        assert run(wasm, record, LAST_TICK) == timeline, key
        result = timeline.result
        claim = Result(battle_id=key, epoch=1, sim_id="s", tick=result.tick, digest="0" * 16, result=result)
        assert Limits(spec).check(claim, opening_counters(spec), LAST_TICK) is None, key

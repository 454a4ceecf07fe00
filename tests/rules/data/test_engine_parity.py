"""The three ways to run the kernel agree on random legal boards of the bundled pack.

REFEREE_SWEEP multiplies the number of seeds.
"""

import os
import random

import pytest

from rules.loading.load import load_pack
from rules.match.boss import pool_size
from rules.match.specs import build_spec, field_mates, round_wave_for
from rules.pack.roster import ItemKind
from rules.pack.world import Difficulty
from rules.player.terrain import legal_tiles
from rules.state.loadout import Entry, Loadout
from rules.state.player import PieceKind
from sim.battle import Battle, run
from sim.evidence import differences
from sim.grid import Facing
from sim.start import starting_record
from sim.wasm import WasmEngine
from tests.rules.harness import Table, to_tile
from tests.sim.uncompiled import live_states

SWEEP = int(os.environ.get("REFEREE_SWEEP", "1"))
PACK = load_pack(None)
OPERATORS = [key for key, each in PACK.operators.items() if not each.hidden]
EQUIPMENT = [key for key, each in PACK.items.items() if each.kind is ItemKind.EQUIPMENT and not each.effects]
CORES = [key for key, bond in PACK.bonds.items() if bond.core]
LONGEST = 3600  # ticks
LONGEST_UNCOMPILED = 900


def random_battle(seed, extreme):
    """An extreme board has eight elites, six of one core bond, and 999 layers on every bond."""
    rng = random.Random(seed)
    skills = {key: Entry(skill=rng.randrange(len(PACK.operators[key].skills))) for key in OPERATORS}
    difficulty, players = rng.choice(list(Difficulty)), rng.choice([1, 2])
    table = Table(
        PACK, players, mode="coop", difficulty=difficulty, seed=seed, loadout=Loadout(entries=skills)
    )
    table.to_prep(14 if seed % 3 == 0 else rng.randint(6, 13))
    game = table.game
    for player in table.players:
        _fill_board(table, player, rng, extreme)
    mates = field_mates(game, table.player)
    pool = pool_size(game) if game.in_boss_round else 0
    return build_spec(game, mates, round_wave_for(game, mates), rng.getrandbits(32), pool=pool)


def _fill_board(table, player, rng, extreme):
    core = rng.choice(CORES)
    keys = rng.sample([key for key in OPERATORS if core in PACK.operators[key].bonds], 6 if extreme else 3)
    keys += rng.sample([key for key in OPERATORS if key not in keys], 8 - len(keys))
    items = iter(rng.sample(EQUIPMENT, 16))
    for key in keys:
        worn = [next(items) for _ in range(2 if extreme else rng.randrange(3))]
        piece = table.give(key, seat=player.seat, elite=extreme or rng.random() < 0.4)
        for item in worn:
            table.context(player.seat).equip_directly(
                table.give(item, seat=player.seat, elite=extreme), piece
            )
        _place(table, player, piece, rng)
    for stack in [piece for piece in player.stored() if piece.kind is PieceKind.SUMMON]:
        _place(table, player, stack, rng)
    most = PACK.battle.layer_cap
    player.layers = {
        key: most if extreme else player.layers.get(key, 0) + rng.randrange(80) for key in PACK.bonds
    }


def _place(table, player, piece, rng):
    if free := [tile for tile in legal_tiles(table.game, player, piece) if not player.at(tile)]:
        table.act(to_tile(piece, rng.choice(free), rng.choice(list(Facing))), player.seat)


@pytest.mark.parametrize("extreme", [False, True], ids=["usual", "eight elites at 999 layers"])
def test_native_and_webassembly_agree_at_every_checkpoint(kernel, extreme):
    wasm, kills = WasmEngine(kernel.wasm, kernel.layout), 0
    for seed in range(30 * SWEEP):
        spec = random_battle(seed, extreme)
        assert not extreme or sum(unit.elite for unit in spec.players[0].units) == 8
        record = starting_record(spec)
        timeline = run(kernel.engine, record, LONGEST)
        assert run(wasm, record, LONGEST) == timeline, f"seed {seed}"
        kills += timeline.result.counters.killed
    assert kills > 100


@pytest.mark.parametrize("extreme", [False, True], ids=["usual", "eight elites at 999 layers"])
@pytest.mark.parametrize("seed", range(5 * SWEEP))
def test_the_uncompiled_source_agrees(kernel, seed, extreme):
    record = starting_record(random_battle(seed, extreme))
    battle = Battle(kernel.engine, record)
    for live_state in live_states(record):
        assert differences(kernel.layout, battle.live_state(), live_state) == [], f"tick {battle.tick}"
        assert live_state == battle.live_state()
        if battle.tick >= LONGEST_UNCOMPILED:
            break
        battle.advance()
    assert battle.active_ticks() > 0

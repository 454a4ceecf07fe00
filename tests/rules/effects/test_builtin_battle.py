"""What effects put into a battle. A fighter has 1,000 health and 100 attack, and blocks 1."""

import pytest

from rules.match.inputs import FieldOutcome
from rules.match.specs import preview_spec
from rules.state.phases import Phase
from sim.battle import run
from sim.grid import Facing
from sim.kernel.limits import MAX_PASSIVES
from sim.sheet import opening_stats
from sim.start import starting_record
from tests.rules.effects.scenes import use, with_band, with_trait
from tests.rules.harness import Table, rule
from tests.rules.tiny import bond, item, operator, skill, tiny_pack
from tests.sim.builders import WHOLE_FIELD

STRONGER = {"effect": "modify", "stat": "attack", "amount": 10}
EACH_SECOND = {"effect": "layers", "on": "interval", "period": 1}


def attacks(table, kernel):
    stats = opening_stats(kernel.engine, preview_spec(table.game, table.player))
    return {piece.id: stats[piece.uid].attack for piece in table.player.board}


def layers_gained(table, kernel, seconds=6):
    spec = preview_spec(table.game, table.player)
    [player] = run(kernel.engine, starting_record(spec), until=30 * seconds + 15).result.players
    return dict(zip(spec.players[0].layers, player.layer_gains, strict=True))


def test_rows_are_given_and_multiplied_for_each_operator_apart(kernel):
    table = with_band(use("give_abilities", to="board", member="steel", per="worn", abilities=[STRONGER]))
    table.give("guard", (10, 3), items=["pebble", "pebble"]), table.give("pike", (10, 4))
    table.give("archer", (10, 5), items=["pebble"])
    assert attacks(table, kernel) == {"guard": 120, "pike": 100, "archer": 100}


@pytest.mark.parametrize(("cap", "gained"), [(0, 6 * 8), (24, 24), (30, 30), (5, 5)])
def test_battle_layers_stop_at_their_cap_to_the_layer(kernel, cap, gained):
    table = with_trait(use("battle_layers", abilities=[EACH_SECOND], bond=["a", "b"], amount=8, cap=cap))
    table.give("hero", (12, 5)), table.give("a", (12, 6))
    assert layers_gained(table, kernel) == {"a": gained}


def test_a_trait_lends_its_gain_to_the_operator_in_front_and_another_raises_it(kernel):
    helper = operator(effects=[use("raise_trait_layers", to="front", amount=2)])
    table = with_trait(
        use("battle_layers", abilities=[EACH_SECOND], to="front"), operators={"helper": helper}
    )
    table.give("hero", (12, 5)), table.give("a", (12, 6))
    assert layers_gained(table, kernel) == {"a": 6}
    table.give("helper", (11, 6), facing=Facing.UP)
    assert layers_gained(table, kernel) == {"a": 6 * 3}


def test_a_member_devours_the_operator_in_front_from_the_left(kernel):
    """The guard fells the knight before its turn, so the captain in front of that is spared."""
    table = Table(tiny_pack(bonds={"steel": {"effects": [use("devour", damage=5000)]}})).to_prep()
    for key, column in {"guard": 5, "knight": 6, "captain": 7}.items():
        table.give(key, (12, column))
    spec = preview_spec(table.game, table.player)
    [player] = run(kernel.engine, starting_record(spec), until=15).result.players
    assert ([unit.health for unit in player.units], player.layer_gains) == ([1000, 0, 1000], (2,))
    gains = {row.stat: row.amount for row in spec.players[0].units[0].kit.abilities if row.on == "interval"}
    assert (gains["attack"], gains["block"]) == (100, 1)


def test_a_guest_fights_with_a_share_of_the_members_stats(kernel):
    guest = use("guest", summon="turret", tile=[12, 9], share=30) | {"tier": 1}
    table = Table(tiny_pack(bonds={"steel": {"effects": [guest]}})).to_prep()
    table.give("guard", (12, 5)), table.give("archer", (12, 7))
    assert len(preview_spec(table.game, table.player).players[0].units) == 2
    table.give("pike", (12, 6), elite=True)
    spec = table.to(Phase.COMBAT).spec()
    unit = spec.players[0].units[-1]
    assert (unit.key, unit.tile, unit.kit.stats.health, unit.kit.stats.attack) == ("turret", (12, 9), 900, 90)
    assert run(kernel.engine, starting_record(spec), until=1).result.players[0].units[-1].health == 1000


def test_enemies_are_replaced_in_the_battle_but_not_in_its_preview():
    duck = {"name": "Duck", "stats": {"health": 7}}
    swap = use("replace_enemies", enemies=["duck"], fewest=2, most=2, coins=1, between=[50, 100])
    table = with_band(swap, enemies={"duck": duck})
    before = preview_spec(table.game, table.player).spawns
    after = table.to(Phase.COMBAT).spec().spawns
    changed = [place for place, spawn in enumerate(after) if spawn != before[place]]
    assert [(after[place].kit, after[place].coins) for place in changed] == [("duck", 1)] * 2
    assert min(changed) >= len(before) / 2
    assert "duck" in table.spec().kits


@rule("bond.joined")
def test_a_member_of_a_joining_bond_enjoys_the_active_core_bonds(kernel):
    core = bond(2, core=True, grants=[{"to": "members", "abilities": [STRONGER]}])
    bonds = {"oak": core, "accord": bond(1, harmony=1, joinsCores=True)}
    operators = {"elm": operator(bonds=["oak"]), "envoy": operator(bonds=["accord"])}
    table = Table(tiny_pack(bonds=bonds, operators=operators)).to_prep()
    table.give("envoy", (12, 5))
    assert attacks(table, kernel) == {"envoy": 100}
    table.give("elm", (12, 6))
    assert attacks(table, kernel) == {"envoy": 110, "elm": 110}


@rule("social.summons")
@pytest.mark.parametrize(("apart", "subject"), [(False, "Caller"), (True, "Imp")])
def test_summons_called_in_battle_have_a_damage_ticker_of_their_own_kind(kernel, apart, subject):
    call = {"effect": "summon", "on": "battle_start", "kit": "imp", "amount": 2}
    caller = operator("Caller", attack={"damage": "none"}, trait={"text": "", "abilities": [call]})
    imp = {
        "name": "Imp",
        "stats": {"health": 9, "attack": 999},
        "attack": {"ranged": True, "range": WHOLE_FIELD},
    }
    pack = tiny_pack(
        operators={"caller": caller},
        summons={"imp": imp},
        battle={"summonsCountApart": apart},
        tickers={"damage": {"text": "$subject", "thresholds": [1]}},
    )
    table = Table(pack).to_prep()
    table.give("caller", (12, 6))
    [field] = table.to(Phase.COMBAT).match.battles.fields
    table.apply(FieldOutcome(field.battle_id, run(kernel.engine, starting_record(field.spec)).result))
    assert table.tickers() == [(subject, None)]


def test_a_skill_lends_the_wearers_lesser_items_to_those_around_it_for_a_time(kernel):
    pays = {"effect": "coins", "on": "interval", "period": 1, "amount": 1}
    items = {"purse": item(abilities=[pays]), "vault": item(abilities=[pays | {"amount": 100}], tier=3)}
    cast = skill(kind="instant", cost=99, initial=98, casting="full")
    table = with_band(
        use("share_items", to="board", seconds=3, highestTier=2),
        items=items,
        operators={"guard": {"skills": [cast]}},
    )
    table.give("guard", (10, 3), items=["purse", "vault"])

    def coins():
        return (
            run(kernel.engine, starting_record(preview_spec(table.game, table.player)), until=200)
            .result.players[0]
            .coins
        )

    alone = coins()
    table.give("pike", (11, 4)), table.give("archer", (10, 6))
    assert coins() == alone + 3


def test_passives_beyond_the_kernels_capacity_are_left_out(kernel):
    rows = [STRONGER | {"label": str(number)} for number in range(MAX_PASSIVES + 5)]
    table = with_band(use("give_abilities", to="board", abilities=rows))
    table.give("guard", (10, 3))
    assert attacks(table, kernel) == {"guard": 100 + 10 * MAX_PASSIVES}


def test_what_follows_a_gain_of_an_inactive_bond_knows_that_it_missed(kernel):
    gain, coins = EACH_SECOND | {"bond": "wind", "amount": 1}, EACH_SECOND | {"effect": "coins"}
    rows = [
        coins | {"amount": 1},
        gain,
        coins | {"amount": 10, "follows": "fired"},
        coins | {"amount": 100, "follows": "missed"},
    ]
    table = with_band(use("give_abilities", to="board", abilities=rows))
    table.give("guard", (10, 3))
    record = starting_record(preview_spec(table.game, table.player))
    assert run(kernel.engine, record, until=45).result.players[0].coins == 101

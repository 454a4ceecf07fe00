import random
from functools import reduce

import pytest

from rules.bots.abilities import StrengthGain, gain_of
from rules.bots.effect_values import values_of
from rules.bots.focus import Focus
from rules.bots.pack_values import item_facts
from rules.bots.pool_estimate import estimated_copies
from rules.bots.team_value import TeamValue
from rules.bots.units import Threat, damage_rate
from rules.bots.valuation import Valuation
from rules.pack.roster import EffectUse, Hook
from sim.abilities import Ability, DamageType, Effect, Mode, Stat, Target
from sim.kits import Attack, Kit, Skill, SkillKind, Stats
from tests.rules.bots.scenes import BUNDLED, scene
from tests.rules.harness import Table
from tests.rules.tiny import item, tiny_pack
from tests.sim.builders import ability


def modify(stat, amount, **fields):
    return Ability(effect=Effect.MODIFY, stat=stat, amount=amount, **fields)


def test_layers_and_multipliers_scale_an_ability():
    assert gain_of([modify(Stat.ATTACK, 25, per_layer=1)], layers=50) == pytest.approx(StrengthGain(0.75, 0))
    assert gain_of([modify(Stat.ATTACK, 120, mode=Mode.MULTIPLY)]) == pytest.approx(StrengthGain(0.2, 0))


def test_a_weakness_is_good_on_a_foe_and_bad_on_oneself():
    assert gain_of([modify(Stat.DEFENCE, -30, target=Target.FOES_NEAR)]).overall > 0
    assert gain_of([modify(Stat.DEFENCE, -30)], held_by_foe=True).overall > 0
    assert gain_of([modify(Stat.DEFENCE, -30)]).overall < 0


def test_damage_is_reckoned_against_armour_resist_and_wings():
    sword = Kit(stats=Stats(health=1, attack=600, interval=2))
    wand = Kit(stats=sword.stats, attack=Attack(damage=DamageType.ARTS, ranged=True))
    assert [damage_rate(kit, Threat(400, 0, 0)) for kit in (sword, wand)] == [100, 300]
    assert [damage_rate(kit, Threat(0, 50, 0)) for kit in (sword, wand)] == [300, 150]
    assert [damage_rate(kit, Threat(0, 0, 1)) for kit in (sword, wand)] == [0, 300]


def test_a_skill_counts_for_the_time_that_it_runs():
    skill = Skill(kind=SkillKind.TIMED, cost=30, seconds=10, abilities=(modify(Stat.ATTACK, 100),))
    assert damage_rate(Kit(stats=Stats(health=1, attack=400), skill=skill), Threat(0, 0, 0)) == 500


def test_effects_yield_once_or_each_round_by_their_hooks_and_forms():
    uses = [
        EffectUse(key="layers", on=(Hook.PREP_END,), params={"amount": 2}, elite_params={"amount": 5}),
        EffectUse(key="funds", on=(Hook.GAIN,), params={"amount": 4, "chance": 50}),
    ]
    normal, elite = values_of(uses), values_of(uses, elite=True)
    assert (normal.each_round.layers, elite.each_round.layers) == ({"own": 2}, {"own": 5})
    assert (normal.once.funds, normal.each_round.funds) == (2, 0)


def test_the_pool_is_estimated_from_what_a_player_sees():
    table = scene(players=2)
    table.give("guard"), table.give("pike", (9, 5), seat=1, elite=True), table.give("archer", seat=1)
    estimate = estimated_copies(table.game, table.player)
    assert (estimate["guard"], estimate["pike"], estimate["archer"]) == (24 - 1, 24 - 3, 24)


def test_a_line_up_is_worth_the_same_however_it_came_together():
    table = Table(BUNDLED).to_prep(3)
    valuation = Valuation(table.game, table.player, Focus(), table.state.pool.operators)
    rng = random.Random(1)
    everyone = [valuation.rated(key, elite) for key in BUNDLED.operators for elite in (False, True)]
    team, value = [], TeamValue(valuation)
    for _ in range(300):
        if len(team) == 8:
            value = value.minus(team.pop(rng.randrange(8)))
        team.append(rng.choice(everyone))
        value = value.plus(team[-1])
        assert value.value == pytest.approx(reduce(TeamValue.plus, team[::-1], TeamValue(valuation)).value)


def test_a_scale_and_a_follower_count_towards_an_abilitys_gain():
    grows = ability("modify", stat="attack", scales=[{"measure": "layers", "name": "steel", "by": 2}])
    assert [gain_of([grows], layers).offence for layers in (0, 10)] == pytest.approx([0, 0.2])
    seldom, blow = (
        ability("mark", on="hit", name="m", amount=1, every=10),
        {"on": "hit", "target": "other", "amount": 100},
    )
    following = gain_of([seldom, ability("damage", follows="fired", **blow)])
    assert following.offence == pytest.approx(gain_of([ability("damage", **blow)]).offence / 10)


def test_what_an_item_gives_only_to_members_is_worth_nothing_on_others():
    rows = [{"effect": "modify", "stat": "attack", "amount": 50}]
    crest = item({"key": "give_abilities", "params": {"member": "wind", "abilities": rows}})
    value = item_facts(tiny_pack(items={"crest": crest}), "crest", False).effects.each_round
    assert (value.boost, value.member_boosts) == (0, {"wind": pytest.approx(0.4)})

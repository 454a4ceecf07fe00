"""Small battles, worked out from an operator's description with the numbers of the tables at hand."""

import json
from functools import cache

import pytest
from msgspec.structs import replace

from rules.importer.tables import blackboard_values
from rules.pack.fighters import fighter_kit, summon_kit
from sim.grid import Facing
from sim.kernel.codes import Presence, Role
from sim.kits import Attack, Casting, Skill, SkillKind
from tests.sim.builders import ability, dummy, flat, gunner, kit, spec, striker, unit
from tests.sim.watch import Watch, stat, statuses

STURDY = 10**7


class Operator:
    """An elite at full potential with no module, whose attack is 1,000 and whose skill is charged."""

    def __init__(self, pack, table, key, skill, talents):
        self.pack = pack
        record = table("character")[key]
        fighter = next(each for each in pack.operators.values() if each.name == record["name"])
        level = table("skill")[record["skills"][skill - 1]["skillId"]]["levels"][6]
        index = [each.name for each in fighter.elite_form.skills].index(level["name"])
        kept = tuple(
            each for each in fighter.elite_form.talents if each.slot == 0 or each.slot - 1 in talents
        )
        whole = fighter_kit(
            replace(fighter, elite_form=replace(fighter.elite_form, talents=kept)), True, index, None, 6
        )
        self.idle = replace(
            whole,
            stats=replace(whole.stats, attack=1000, health=10_000, defence=0, resist=0),
            skill=replace(whole.skill, cost=9999, initial=0),
        )
        self.ready = replace(self.idle, skill=replace(self.idle.skill, initial=9999))
        self.duration = level["duration"]
        self.skill = numbers(level)
        self.trait = numbers(record["trait"]["candidates"][-1]) if record["trait"] else {}
        self.talents = [numbers(each["candidates"][-1]) for each in record["talents"]]

    def summon(self, name):
        return next((key, summon_kit(each, True)) for key, each in self.pack.summons.items() if name in key)


def numbers(row):
    return blackboard_values({each["key"]: each["value"] for each in row["blackboard"]})


@pytest.fixture(scope="module")
def operator(gamedata, official_pack):
    table = cache(lambda name: json.loads((gamedata / "excel" / f"{name}_table.json").read_bytes()))
    return lambda key, skill=1, talents=(): Operator(official_pack, table, key, skill, talents)


@pytest.fixture
def watch(kernel):
    return lambda units, foes, until, **fields: Watch(kernel.engine, spec(units, foes, **fields)).to(until)


def target(tile=(10, 6), *abilities, **fields):
    return dummy(tile, *abilities, health=STURDY, **fields)


def near(*values):
    return pytest.approx(list(values), abs=2)


def test_an_instant_skill_strikes_twice_stuns_and_pays(operator, watch):
    texas = operator("char_102_texas", 2)
    field = watch([unit(texas.ready)], [target((11, 5)), target((12, 9))], 1)
    assert field.foes_lost == near(2000 * texas.skill["atk_scale"], 0)
    assert (statuses(field.foe()), field.scene.points) == ({"stun"}, (10 + texas.skill["cost"],))


def test_a_chain_loses_strength_unless_the_skill_runs(operator, watch):
    leizi = operator("char_306_leizi", 2)
    foes = [target((10, column)) for column in (7, 8, 9, 10)]
    assert watch([unit(leizi.idle)], foes, 20).foes_lost == near(1000, 850, 722, 614)
    assert watch([unit(leizi.ready)], foes, 20).foes_lost == near(*[1000 * (1 + leizi.skill["atk"])] * 4)


def test_a_drone_hits_harder_each_time_up_to_its_ceiling(operator, watch):
    kjera = operator("char_4013_kjera")
    first, step, most = (1000 * kjera.trait[f"{key}_atk_scale"] for key in ("init", "delta", "max"))
    drone = watch([unit(kjera.idle)], [target()], 400).amounts("damage")[1::2]
    assert drone[:9] == near(*(min(first + step * n, most) for n in range(9)))


def test_stored_attacks_are_loosed_together(operator, watch):
    indigo = operator("char_469_indigo")
    late = (*target()[:2], {"tick": 600})
    assert watch([unit(indigo.idle)], [late], 640).foes_lost == [1000 * (1 + indigo.trait["times"])]


def test_a_liberator_waits_and_then_spends_what_it_built_up(operator, watch):
    mlynar = operator("char_4064_mlynar")
    late = (*target()[:2], {"tick": 615})
    built = 1 + mlynar.trait["atk"] * 20 / mlynar.trait["max_stack_cnt"]
    assert watch([unit(mlynar.idle)], [late], 620).foes_lost == [0]
    assert watch([unit(mlynar.ready)], [late], 620).foes_lost == near(
        1000 * built * mlynar.skill["attack@atk_scale"]
    )


def test_a_skill_multiplies_a_talents_aura_while_it_runs(operator, watch):
    swire = operator("char_308_swire", 2, talents=[0])
    friend = unit(kit(attack=1000, tags=("melee",)), (9, 5))
    bonus = 1000 * swire.talents[0]["atk"]
    attacks = [
        stat(watch([friend, unit(swire.ready)], [target()], tick).unit(), "attack")
        for tick in (10, 30 * round(swire.duration) + 20)
    ]
    assert attacks == near(1000 + bonus * swire.skill["talent_scale"], 1000 + bonus)


def test_a_bard_inspires_and_mends_as_far_as_its_summon_reaches(operator, watch):
    skadi = operator("char_1012_skadi2", 2)
    friend = unit(kit(flat("damage", 900, on="deploy"), attack=100), (10, 10))
    field = watch(
        [friend, unit(skadi.ready), unit(skadi.summon("dedant")[1], (10, 9), owner=1005)],
        [target((12, 0))],
        31,
    )
    assert [stat(field.unit(), "attack"), field.units_lost[0]] == near(
        100 + 1000 * skadi.skill["atk"], 900 - 1000 * skadi.skill["attack@atk_to_hp_recovery_ratio"]
    )


def test_a_zone_harms_each_second_for_its_time(operator, watch):
    tinman = operator("char_4151_tinman", 2, talents=[1])
    unarmed = replace(tinman.ready, abilities=(*tinman.ready.abilities, ability("status", status="disarm")))
    each = int(1000 * tinman.skill["atk_scale"] * tinman.talents[1]["skill@damage_scale"])
    field = watch([unit(unarmed)], [target(), target((12, 0))], 900)
    assert field.amounts("damage") == near(*[each] * round(tinman.skill["projectile_delay_time"]))


def test_damage_put_off_is_paid_after_the_skill(operator, watch):
    gavial = operator("char_1026_gvial2", 3)
    blow = gunner((10, 6), health=STURDY, attack=4000, interval=999)
    late = (*blow[:2], {"tick": 5})
    end = 30 * round(gavial.duration + gavial.skill["final_duration"]) + 30
    lost = [watch([unit(gavial.ready)], [target(), late], tick).units_lost[0] for tick in (30, end)]
    assert lost == near(4000 * (1 - gavial.skill["damage_resistance"]), 4000)


def test_a_doll_takes_over_and_gives_way_again(operator, watch):
    kazema = operator("char_4016_kazema", talents=[0])
    killer = gunner((11, 5), health=STURDY, attack=99_999, interval=999)
    doll, back = (
        watch([unit(kazema.idle)], [killer], tick) for tick in (5, 30 * round(kazema.trait["duration"]) + 5)
    )
    assert (stat(doll.unit(), "block"), stat(back.unit(), "block")) == (0, kazema.idle.stats.block)
    assert doll.foes_lost == near(1000 * kazema.talents[0]["damage_scale"])


def test_a_last_stand_ends_in_retreat(operator, watch):
    surtr = operator("char_350_surtr", talents=[1])
    ticks = 30 * round(surtr.talents[1]["surtr_t_2[withdraw].interval"])
    figures = [
        watch([unit(surtr.idle)], [gunner(attack=99_999)], tick).unit() for tick in (ticks - 1, ticks + 2)
    ]
    assert [(each.presence, each.health) for each in figures] == [(Presence.STANDING, 1), (Presence.DOWN, 0)]


def test_a_merchant_pays_until_the_points_run_out(operator, watch):
    swire = operator("char_1033_swire2")
    battles = [
        watch([unit(swire.idle)], [target((12, 0))], 1000, rules={"points_per_second": rate})
        for rate in (1, 0)
    ]
    assert [each.unit().presence for each in battles] == [Presence.STANDING, Presence.DOWN]
    assert battles[1].scene.points == (10 % -swire.trait["cost"],)


def test_a_guard_is_renewed_and_heals_as_it_breaks(operator, watch):
    mudrock = operator("char_311_mudrok", talents=[0])
    period = round(mudrock.talents[0]["interval"])
    field = watch([unit(mudrock.idle)], [gunner(attack=500)], 30 * (period + 1) + 1)
    assert field.units_lost == near(500 * period - 10_000 * mudrock.talents[0]["hp_ratio"])


def test_a_summon_stuns_with_its_owners_attack_and_leaves_with_the_skill(operator, watch):
    beeswax = operator("char_344_beewax", 2)
    key, obelisk = beeswax.summon("oblisk")
    during, after = (
        watch([unit(beeswax.ready)], [target()], tick, kits={key: obelisk})
        for tick in (1, 30 * round(beeswax.duration) + 5)
    )
    assert (during.amounts("damage")[:1], statuses(during.foe())) == (
        near(1000 * beeswax.skill["atk_scale"]),
        {"stun"},
    )
    assert [len(each.all(Role.SUMMON)) for each in (during, after)] == [1, 0]


def test_a_burst_is_answered_with_elemental_damage(operator, watch):
    blaze = operator("char_1040_blaze2", talents=[0])
    burner = striker(flat("element", 1000, on="hit", target="other", element="burn"), tile=(12, 0))
    field = watch([unit(blaze.idle, (9, 0), Facing.LEFT), burner], [target(resist=100, defence=999)], 1)
    assert field.amounts("damage")[-1:] == near(1000 * blaze.talents[0]["ep_damage_scale"])


def test_a_push_into_a_wall_stuns(operator, watch):
    forcer = operator("char_4036_forcer")
    fields = [watch([unit(forcer.ready, (10, column))], [target((10, column + 1))], 2) for column in (2, 9)]
    assert [statuses(each.foe()) for each in fields] == [set(), {"stun"}]


def test_ammunition_is_counted_and_raised_by_compatriots(operator, watch):
    executor = operator("char_1032_excu2", talents=[1])
    friend = unit(kit(tags=("laterano",)), (12, 0))
    field = watch([unit(executor.ready), friend], [target()], 900)
    rounds = executor.skill["attack@trigger_time"] + 2 * executor.talents[1]["add_count"]
    assert sum(amount > 1000 for amount in field.amounts("damage")) == rounds


def test_a_device_shields_and_refills(operator, watch):
    cathy = operator("char_4162_cathy", talents=[0])
    device = unit(cathy.summon("catsld")[1], (9, 2), Facing.LEFT, owner=1005)
    friend = unit(kit(taunt=1, tags=("operator",)), (9, 1))
    blow = (*gunner((9, 0), attack=500, interval=999, weapon=Attack(radius=1))[:2], {"tick": 5})
    full, struck, mended = (
        watch([friend, unit(cathy.idle), device], [blow], tick).unit().shield for tick in (1, 140, 185)
    )
    assert (full > 500, struck, mended) == (True, full - 500, full)


@pytest.mark.parametrize(
    ("key", "talent", "tag", "name", "number"),
    [
        ("char_263_skadi", 0, "abyssal", "attack", "atk"),
        ("char_1023_ghost2", 1, "abyssal", "health", "max_hp"),
    ],
)
def test_a_squads_bonus_reaches_those_deployed_before_its_giver(
    operator, watch, key, talent, tag, name, number
):
    giver = operator(key, talents=[talent])
    friend = kit(attack=1000, health=1000, tags=(tag,))
    field = watch([unit(friend, (12, 3)), unit(friend, (9, 3)), unit(giver.idle)], [target((12, 10))], 5)
    raised = 1000 * (1 + giver.talents[talent][number])
    assert [stat(field.unit(place), name) for place in (0, 1)] == near(raised, raised)
    assert field.units_lost == [0, 0, 0]


def test_a_squads_bonus_reaches_one_who_returns_while_its_giver_is_down(operator, watch):
    giver = operator("char_263_skadi", talents=[0])
    slays = flat("damage", STURDY, on="interval", period=1, limit=1, target="all_allies")
    friend = kit(slays, attack=1000, redeploy=1, tags=("abyssal",))
    field = watch([unit(friend, (12, 3)), unit(giver.idle)], [target((12, 10))], 75)
    assert field.unit(1).presence == Presence.DOWN
    assert [stat(field.unit(), "attack")] == near(1000 * (1 + giver.talents[0]["atk"]))


@pytest.mark.parametrize(("key", "tag"), [("char_222_bpipe", "vanguard"), ("char_1038_whitw2", "siracusa")])
def test_a_squads_first_skill_points_come_once_to_each(operator, watch, key, tag):
    giver = operator(key, talents=[1])
    skill = Skill(
        kind=SkillKind.TIMED, cost=round(giver.talents[1]["sp"]) + 2, seconds=9, casting=Casting.FULL
    )
    friend = kit(tags=(tag,), skill=skill)
    field = watch([unit(friend, (12, 3)), unit(friend, (9, 3)), unit(giver.idle)], [target((12, 10))], 90)
    assert field.ticks("skill") == [60, 60]

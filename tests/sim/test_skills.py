import pytest

from sim.abilities import DamageType
from sim.kits import Attack, Casting, Charging, Skill, SkillKind
from tests.sim.builders import ability, coin, dummy, flat, foe, gunner, kit, reaching, spec, striker, unit

DOUBLE = ability("modify", stat="attack", amount=100)


def skill(kind, *abilities, **fields):
    return Skill(kind=SkillKind(kind), abilities=abilities or (DOUBLE,), **fields)


@pytest.mark.parametrize(
    ("kind", "fields", "hits"),
    [
        ("timed", {"cost": 2, "seconds": 2}, "..XX..XX"),
        ("timed", {"cost": 3, "initial": 2, "seconds": 1}, ".X...X.."),
        ("ammunition", {"cost": 2, "ammunition": 3}, "..XXX.XX"),
        ("next_attack", {"cost": 3}, "...X..X."),
        ("next_attack", {"cost": 2, "charging": Charging.ATTACK}, "..X..X.."),
        ("next_attack", {"cost": 3, "initial": 6, "charges": 2}, "XX.X..X."),
        ("on_deploy", {"seconds": 3}, "XXX....."),
        ("passive", {}, "XXXXXXXX"),
        ("instant", {"cost": 2}, "........"),
    ],
)
def test_which_attacks_a_skill_doubles(watch, kind, fields, hits):
    field = watch(spec([striker(skill=skill(kind, **fields))], [dummy()]), 240)
    assert field.amounts("damage") == [200 if mark == "X" else 100 for mark in hits]


def test_an_instant_skill_stores_charges_and_spends_them_a_second_apart(watch):
    blast = ability("damage", on="skill_start", target="all_foes", amount=300)
    caster = striker(
        skill=skill("instant", blast, DOUBLE, cost=10, charges=2), weapon=reaching(DamageType.NONE)
    )
    field = watch(spec([caster], [foe(kit(health=9000), tick=900)]), 1000)
    assert (field.ticks("skill"), field.foes_lost) == ([900, 930], [1200])


def test_a_full_caster_needs_no_target(watch):
    caster = unit(kit(skill=skill("instant", cost=2, casting=Casting.FULL)))
    assert watch(spec([caster], [dummy()]), 130).ticks("skill") == [60, 120]


def test_charging_and_casting_by_being_struck(watch):
    charged = skill("instant", cost=3, charging=Charging.HURT, casting=Casting.FULL)
    assert watch(spec([unit(kit(skill=charged))], [gunner()]), 160).ticks("skill") == [60, 150]
    provoked = skill("instant", cost=1, casting=Casting.HURT)
    assert watch(spec([unit(kit(skill=provoked))], [gunner(interval=4)]), 250).ticks("skill") == [120, 240]


def test_charge_rate_and_the_charge_effect(watch):
    quick = ability("modify", stat="charge_rate", amount=50, mode="flat")
    gift = ability("charge", on="deploy", amount=3)
    caster = unit(kit(quick, gift, skill=skill("instant", cost=6, casting=Casting.FULL)))
    assert watch(spec([caster], [dummy()]), 200).ticks("skill") == [60, 180]


def test_a_skill_casts_by_its_own_range_and_gives_it_back(watch):
    wide = skill("timed", cost=2, seconds=2, attack=reaching(DamageType.TRUE))
    field = watch(spec([striker(skill=wide, weapon=Attack())], [dummy(defence=999)]), 170)
    assert (field.ticks("damage"), field.foes_lost) == ([60, 90], [400])


def test_a_medic_casts_only_for_the_hurt(watch):
    medic = striker(skill=skill("timed", cost=1, initial=1, seconds=9), weapon=reaching(DamageType.HEAL))
    patient = unit(kit(flat("damage", 500, on="interval", period=2, limit=1)), (12, 0))
    field = watch(spec([patient, medic], [dummy()]), 70)
    assert (field.ticks("skill"), field.amounts("heal")) == ([60], [200])


def test_a_shot_keeps_the_skill_that_fired_it(watch):
    barbed = skill("next_attack", DOUBLE, coin("hit"), cost=9, initial=9)
    field = watch(spec([striker(skill=barbed, weapon=reaching(ranged=True))], [dummy()]), 60)
    assert (field.amounts("damage"), field.coins) == ([200, 100], 1)


def test_intervals_in_a_skill_count_from_its_start_and_stop_with_it(watch):
    pulsing = skill("timed", coin("interval", period=1), cost=9, initial=8, seconds=2, casting=Casting.FULL)
    assert watch(spec([unit(kit(skill=pulsing))], [dummy()]), 300).ticks("coins") == [60, 90]


def test_the_blow_that_fells_an_operator_casts_nothing_when_it_returns(watch):
    ready = skill("instant", cost=1, initial=1, casting=Casting.HURT)
    field = watch(spec([unit(kit(skill=ready, health=100, redeploy=1))], [gunner(interval=9)]), 100)
    assert (field.unit().health, field.ticks("skill")) == (100, [])

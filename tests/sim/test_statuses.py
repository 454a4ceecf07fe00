import pytest

from sim.abilities import DamageType, Status
from sim.kits import Attack, Casting, Skill, SkillKind
from tests.sim.builders import (
    ability,
    afflict,
    coin,
    dummy,
    flat,
    foe,
    gunner,
    kit,
    reaching,
    spec,
    striker,
    unit,
)
from tests.sim.watch import stat, statuses


def raider(*abilities, **fields):
    return foe(kit(*abilities, weapon=Attack(radius=20), attack=100, move_speed=2, **fields))


@pytest.mark.parametrize(
    ("status", "walked", "attacks"),
    [
        ("stun", 0, 0),
        ("freeze", 0, 0),
        ("sleep", 0, 0),
        ("bind", 0, 2),
        ("disarm", 2000, 0),
        ("slow", 1200, 2),
        ("silence", 2000, 2),
    ],
)
def test_what_two_seconds_of_a_status_stop(watch, status, walked, attacks):
    field = watch(spec([unit(kit())], [raider(afflict(status, amount=40))]), 60)
    assert (10_000 - field.foe().x, len(field.shown("attack")), statuses(field.foe())) == (
        walked,
        attacks,
        {status},
    )
    assert (10_000 - field.to(90).foe().x, len(field.shown("attack"))) == (walked + 1000, attacks + 1)


def test_the_immune_are_not_touched(watch):
    assert watch(spec(foes=[raider(afflict("stun"), immune=(Status.STUN,))]), 30).foe().x == 9000


def test_cold_slows_attacks_and_a_second_one_freezes(watch):
    chill = ability("status", on="hit", target="other", status="cold", seconds=2)
    field = watch(spec([striker(chill)], [dummy(resist=20)]), 1)
    assert (statuses(field.foe()), stat(field.foe(), "attack_speed")) == ({"cold"}, 70)
    assert (statuses(field.to(31).foe()), stat(field.foe(), "resist")) == ({"cold", "freeze"}, 5)


def test_an_aura_of_cold_does_not_freeze_by_itself(watch):
    aura = ability("status", target="all_foes", status="cold")
    assert statuses(watch(spec([unit(kit(aura))], [dummy()]), 60).foe()) == {"cold"}


def test_the_stronger_of_two_holds_and_the_longer_outlasts_it(watch):
    field = watch(spec(foes=[raider(afflict("slow", 1, amount=80), afflict("slow", 3, amount=50))]), 30)
    assert (field.foe().x, field.to(60).foe().x) == (9800, 9300)


def test_fragile(watch):
    target = dummy((9, 8), afflict("fragile", amount=30), afflict("fragile", amount=10))
    assert watch(spec([striker()], [target]), 1).foes_lost == [130]


def test_poison_bites_once_a_second_and_credits_its_giver(watch):
    venom = ability(
        "status", on="hit", target="other", status="poison", amount=50, damage="arts", seconds=3, limit=1
    )
    field = watch(spec([striker(venom, interval=99)], [dummy(resist=20)]), 200)
    assert (field.ticks("damage"), field.amounts("damage")) == ([0, 30, 60, 90], [100, 40, 40, 40])
    assert field.result.players[0].units[0].damage == 220


def test_sleepers_are_aimed_at_last_and_not_blocked(watch):
    foes = [dummy((9, 5), afflict("sleep")), dummy((9, 8))]
    field = watch(spec([striker(tile=(9, 5), block=1)], foes), 1)
    assert (field.foes_lost, field.foe().blocker) == ([0, 100], -1)


def test_a_stunned_operator_lets_go(watch):
    stun = ability("status", on="interval", period=1, status="stun", seconds=1)
    field = watch(spec([unit(kit(stun, block=1), (9, 5))], [dummy((9, 5))]), 30)
    assert (field.foe().blocker, field.to(31).foe().blocker) == (field.unit().id, -1)


def test_silence_switches_off_what_is_silenceable_and_stops_casting(watch):
    mirror = ability("modify", stat="resist", amount=70, mode="flat", silenceable=True)
    skill = Skill(kind=SkillKind.INSTANT, casting=Casting.FULL, cost=1, initial=1)
    target = dummy((9, 8), mirror, afflict("silence", 1), skill=skill)
    field = watch(spec([striker(weapon=reaching(DamageType.ARTS))], [target]), 31)
    assert (field.amounts("damage"), field.ticks("skill")) == ([100, 30], [30])


def test_stealth_lasts_until_blocked_or_revealed(watch):
    ghost = dummy((9, 5), ability("status", status="stealth"))
    lamp = ability("status", target="foes_in_range", status="revealed")
    assert watch(spec([striker()], [ghost]), 20).foes_lost == [0]
    assert watch(spec([striker(tile=(9, 5), block=1)], [ghost]), 20).foes_lost == [100]
    assert watch(spec([striker(lamp)], [ghost]), 20).foes_lost == [100]


def test_stealth_hides_an_operator_from_gunners(watch):
    assert watch(spec([unit(kit(afflict("stealth")))], [gunner()]), 60).units_lost == [0]


def test_invulnerable(watch):
    assert watch(spec([striker()], [dummy((9, 8), afflict("invulnerable"))]), 61).foes_lost == [100]


def test_unblockable(watch):
    field = watch(
        spec([unit(kit(coin("block"), block=1), (9, 5))], [raider(ability("status", status="unblockable"))])
    )
    assert (field.result.tick, field.coins) == (300, 0)


def test_cleansing_ends_only_the_harmful(watch):
    rows = [afflict("stun", 9), afflict("stealth", 9), ability("cleanse", on="interval", period=1)]
    assert statuses(watch(spec(foes=[dummy((9, 8), *rows)]), 31).foe()) == {"stealth"}


def test_a_shield_takes_damage_after_defence_until_it_is_spent_or_runs_out(watch):
    field = watch(spec([striker()], [dummy((9, 8), flat("shield", 100, on="deploy"), defence=40)]), 61)
    assert field.amounts("damage") == [0, 20, 60]
    brief = dummy((9, 8), flat("shield", 900, on="deploy", seconds=1))
    assert watch(spec([striker()], [brief]), 31).amounts("damage") == [0, 100]


@pytest.mark.parametrize(
    ("element", "burst", "after", "resist", "defence"),
    [
        ("neural", 1000, {"stun"}, 50, 200),
        ("burn", 600, set(), 30, 200),
        ("erosion", 600, set(), 50, 100),
        ("decay", 0, {"poison", "silence"}, 50, 200),
    ],
)
def test_a_full_gauge_bursts(watch, element, burst, after, resist, defence):
    fill = flat("element", 500, on="interval", period=1, target="all_foes", element=element)
    field = watch(spec([unit(kit(fill))], [dummy(defence=200, resist=50)]), 60)
    assert field.foes_lost == [0]
    figure = field.to(61).foe()
    assert (field.foes_lost, statuses(figure)) == ([burst], after)
    assert (stat(figure, "resist"), stat(figure, "defence")) == (resist, defence)
    assert field.to(400).ticks("burst") == [60, 390]  # it rests until 360

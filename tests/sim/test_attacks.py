import pytest

from sim.abilities import DamageType
from sim.grid import Facing
from sim.kernel.codes import Presence
from sim.kits import Attack, Preference
from tests.sim.builders import ability, dummy, flat, foe, gunner, kit, reaching, spec, striker, unit
from tests.sim.watch import stat

ARTS = reaching(DamageType.ARTS)


def modifier(name, amount, mode="percent", **fields):
    return ability("modify", stat=name, amount=amount, mode=mode, **fields)


def hurt(amount):
    return flat("damage", amount, on="deploy")


@pytest.mark.parametrize(
    ("damage", "armour", "lost"),
    [
        ("physical", {"defence": 30, "resist": 50}, 70),
        ("physical", {"defence": 500}, 5),
        ("arts", {"defence": 500, "resist": 30}, 70),
        ("arts", {"resist": 100}, 5),
        ("true", {"defence": 500, "resist": 100}, 100),
    ],
)
def test_damage_types(watch, damage, armour, lost):
    assert watch(spec([striker(weapon=reaching(DamageType(damage)))], [dummy(**armour)]), 1).foes_lost == [
        lost
    ]


@pytest.mark.parametrize(
    ("facing", "tile"), [("right", (11, 7)), ("up", (12, 4)), ("left", (9, 3)), ("down", (8, 6))]
)
def test_a_range_turns_with_its_unit(watch, facing, tile):
    corner = kit(weapon=Attack(range=("..#", "@.."), targets=9), attack=100)
    tiles = [(11, 7), (12, 4), (9, 3), (8, 6)]
    field = watch(spec([unit(corner, (10, 5), Facing(facing))], [dummy(each) for each in tiles]), 1)
    assert field.foes_lost == [100 * (each == tile) for each in tiles]


def test_a_blocker_hits_what_it_holds_first_even_behind_its_back(watch):
    blocker = unit(kit(weapon=Attack(range=("#@",)), attack=100, block=1), (9, 5))
    field = watch(spec([blocker], [dummy((9, 4)), foe(kit(move_speed=2), (9, 6))]), 31)
    assert (field.foe(1).x, field.foes_lost) == (5700, [100, 100])


def test_the_least_way_left_goes_first_and_then_the_oldest(watch):
    assert watch(spec([striker()], [dummy((9, 8)), dummy((9, 3)), dummy((9, 3))]), 1).foes_lost == [0, 100, 0]


@pytest.mark.parametrize(
    ("prefer", "fields"),
    [
        ("flying", {"flying": True}),
        ("lowest_defence", {"defence": 0}),
        ("highest_defence", {"defence": 20}),
        ("lowest_health", {"health": 500}),
        ("highest_health", {"health": 50_000}),
        ("highest_attack", {"attack": 1}),
        ("heaviest", {"mass": 3}),
    ],
)
def test_a_preference_outweighs_the_way_left(watch, prefer, fields):
    weapon = reaching(DamageType.TRUE, ranged=True, prefer=Preference(prefer))
    foes = [dummy((9, 3), defence=10), dummy((9, 6), **{"defence": 10} | fields)]
    assert watch(spec([striker(weapon=weapon)], foes), 20).foes_lost == [0, 100]


def test_melee_cannot_hit_flyers(watch):
    assert watch(spec([striker()], [dummy(flying=True)]), 60).foes_lost == [0]


def test_a_shot_flies_twelve_tiles_a_second(watch):
    field = watch(spec([striker(weapon=reaching(ranged=True), tile=(9, 2))], [dummy((9, 8))]), 5)
    assert [(shot.y, shot.x) for shot in field.scene.shots] == [(9000, 3998)]
    assert field.to(20).ticks("damage") == [15]


def test_ranged_enemies_take_their_blocker_then_taunt_then_the_latest_deployed(watch):
    early, late = unit(kit(), (12, 1)), unit(kit(), (10, 1))
    taunting, blocker = unit(kit(taunt=1), (12, 0)), unit(kit(block=1), (12, 8))
    assert watch(spec([late, early], [gunner()]), 1).units_lost == [100, 0]
    assert watch(spec([late, taunting], [gunner()]), 1).units_lost == [0, 100]
    assert watch(spec([late, taunting, blocker], [gunner((12, 8))]), 1).units_lost == [0, 0, 100]


def test_an_enemy_shoots_only_within_its_radius(watch):
    foes = [gunner((9, 8), weapon=Attack(radius=2, targets=2))]
    assert watch(spec([unit(kit(), (9, 6)), unit(kit(), (10, 6))], foes), 1).units_lost == [100, 0]


def test_a_medic_heals_the_lowest_share_and_never_past_full(watch):
    units = [striker(weapon=reaching(DamageType.HEAL)), unit(kit(hurt(300), health=5000), (9, 1))]
    field = watch(spec([*units, unit(kit(hurt(50), health=200), (9, 2))], [dummy()]), 1)
    assert (field.units_lost, field.foes_lost) == ([0, 300, 0], [0])


def test_splash_reaches_those_within_its_radius(watch):
    foes = [dummy((9, 3)), dummy((9, 4)), dummy((10, 4)), dummy((9, 4), flying=True)]
    assert watch(spec([striker(weapon=reaching(splash=1))], foes), 1).foes_lost == [100, 100, 0, 0]


def test_a_chain_jumps_to_the_nearest_and_weakens(watch):
    foes = [dummy((9, column)) for column in (3, 4, 5, 6)]
    assert watch(spec([striker(weapon=reaching(chain=2))], foes), 1).foes_lost == [100, 75, 56, 0]


def test_each_of_several_hits_meets_defence(watch):
    assert watch(spec([striker(weapon=reaching(hits=3))], [dummy(defence=40)]), 1).foes_lost == [180]


@pytest.mark.parametrize(("speed", "attacks"), [(100, 10), (130, 13), (1000, 60), (1, 2)])
def test_attack_speed_counts_between_20_and_600(watch, speed, attacks):
    assert len(watch(spec([striker(attack_speed=speed)], [dummy()]), 298).shown("attack")) == attacks


def test_the_stat_formula(watch):
    rows = [modifier("attack", 20, "flat"), modifier("attack", 30), modifier("attack", 20)]
    rows += [modifier("attack", 200, "multiply"), modifier("attack", 110, "multiply")]
    assert watch(spec([striker(*rows)], [dummy()]), 1).foes_lost == [396]  # 120 * 1.5 * 2.2


@pytest.mark.parametrize(
    ("name", "amount", "mode", "lost"),
    [
        ("attack_speed", 100, "flat", [160, 0]),
        ("targets", 1, "flat", [80, 80]),
        ("hits", 1, "flat", [160, 0]),
        ("splash", 1.0, "flat", [80, 80]),
        ("chain", 1, "flat", [80, 55]),
        ("damage_dealt", 50, "percent", [120, 0]),
        ("ignore_defence", 50, "percent", [90, 0]),
    ],
)
def test_stats_of_the_attacker(watch, name, amount, mode, lost):
    foes = [dummy((9, 3), defence=20), dummy((9, 4), defence=20)]
    assert watch(spec([striker(modifier(name, amount, mode))], foes), 30).foes_lost == lost


@pytest.mark.parametrize(
    ("name", "amount", "physical", "arts"),
    [
        ("defence", 100, 60, 50),
        ("resist", -50, 80, 75),
        ("damage_taken", -50, 40, 25),
        ("physical_taken", 50, 120, 50),
        ("arts_taken", 50, 80, 75),
        ("dodge", 100, 0, 0),
    ],
)
def test_stats_of_the_target(watch, name, amount, physical, arts):
    target = dummy((9, 8), modifier(name, amount), defence=20, resist=50)
    assert [watch(spec([each], [target]), 1).foes_lost[0] for each in (striker(), striker(weapon=ARTS))] == [
        physical,
        arts,
    ]


def test_ignoring_resist(watch):
    caster = striker(modifier("ignore_resist", 50, "flat"), weapon=ARTS)
    assert watch(spec([caster], [dummy(resist=60)]), 1).foes_lost == [70]


def test_true_damage_cannot_be_dodged_and_other_damage_sometimes_is(watch):
    nimble = dummy((9, 8), modifier("dodge", 50), health=100_000)
    assert watch(spec([striker(weapon=reaching(DamageType.TRUE))], [nimble])).foes_lost == [10_000]
    assert 3500 < watch(spec([striker()], [nimble])).foes_lost[0] < 6500


def test_health_keeps_its_share_when_the_maximum_changes(watch):
    swell = modifier("health", 100, on="interval", period=1, seconds=1, limit=1)
    field = watch(spec([unit(kit(hurt(500), swell))], [dummy()]), 31)
    assert (field.unit().health, field.unit().max_health) == (1000, 2000)
    assert (field.to(61).unit().health, field.unit().max_health) == (500, 1000)


def test_regeneration_and_healing_taken(watch):
    rows = [hurt(500), modifier("regeneration", 30, "flat"), modifier("healing_taken", 50)]
    assert watch(spec([unit(kit(*rows, regeneration=10))], [dummy()]), 61).units_lost == [380]


def test_losing_block_frees_the_newest(watch):
    weaken = modifier("block", -1, "flat", on="interval", period=1)
    field = watch(spec([unit(kit(weaken, block=2), (9, 5))], [dummy((9, 5)), dummy((9, 5))]), 32)
    assert [field.foe(n).blocker for n in (0, 1)] == [field.unit().id, -1]


def test_move_speed_mass_and_taunt_can_be_modified(watch):
    rows = [modifier("move_speed", 50), modifier("mass", 2, "flat"), modifier("taunt", -1, "flat")]
    figure = watch(spec(foes=[foe(kit(*rows, move_speed=2, mass=1))]), 30).foe()
    assert (figure.x, stat(figure, "mass"), stat(figure, "taunt")) == (8500, 3, -1)


@pytest.mark.parametrize(
    ("rows", "fields", "back"),
    [
        ((), {"redeploy": 5, "cost": 12}, 150),
        ((), {"redeploy": 5, "cost": 20}, 300),
        ((modifier("redeploy", -40),), {"redeploy": 5}, 90),
        ((modifier("cost", -3, "flat"),), {"redeploy": 5, "cost": 20}, 210),
    ],
)
def test_a_fallen_operator_returns_after_its_timer_once_it_can_be_paid_for(watch, rows, fields, back):
    fatal = flat("damage", 5000, on="battle_start")
    field = watch(spec([unit(kit(fatal, *rows, **fields))], [dummy()]), back)
    assert field.unit().presence == Presence.DOWN
    points = 10 + back // 30 - stat(field.unit(), "cost")
    assert (field.to(back + 1).unit().health, field.scene.points) == (1000, (points,))


def test_points_stop_at_99(watch):
    assert watch(spec(foes=[dummy()])).scene.points == (99,)


def test_hits_to_kill_counts_hits_whatever_their_damage(watch):
    field = watch(spec([striker(attack=99_999)], [dummy(hits_to_kill=3)]))
    assert field.ticks("fall") == [60]


def test_a_passive_about_the_other_unit_counts_only_against_it(watch):
    archer = striker(modifier("attack", 50, when="other_flying"), weapon=reaching(ranged=True, targets=2))
    field = watch(spec([archer], [dummy(), dummy(flying=True)]), 20)
    assert (field.foes_lost, stat(field.unit(), "attack")) == ([100, 150], 100)

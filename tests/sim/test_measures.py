"""Requirements, scales and orders, and each measure that they can read."""

import pytest

from sim.abilities import DamageType, Measure, Order, Requirement, Subject
from sim.grid import Facing
from sim.kits import Attack, Casting, Charging, Rank, Skill, SkillKind
from tests.sim.builders import (
    ability,
    afflict,
    coin,
    dummy,
    flat,
    kit,
    reaching,
    spec,
    striker,
    tile_map,
    unit,
)
from tests.sim.watch import stat

ROUNDS = Skill(kind=SkillKind.AMMUNITION, cost=9, initial=9, ammunition=5)
TIMED = Skill(kind=SkillKind.TIMED, casting=Casting.FULL, cost=9, initial=9, seconds=9)
STORED = Skill(
    kind=SkillKind.TIMED,
    casting=Casting.HURT,
    charging=Charging.HURT,
    cost=4,
    initial=6,
    charges=2,
    seconds=1,
)
SCRATCH = flat("damage", 400, on="deploy")

# Read on the hit of tick 30, by a holder at (10, 5) who has dealt 200 to a foe at (9, 8):
# the measure's subject and name, the holder's parts, the foe's, and its value.
CASES = {
    "amount": ("self", None, {}, {}, 100),
    "event_damage": ("self", "physical", {}, {}, 1),
    "is_self": ("actor", None, {}, {}, 1),
    "is_other": ("other", None, {}, {}, 1),
    "is_own": ("other", None, {}, {}, 0),
    "is_foe": ("other", None, {}, {}, 1),
    "engaged": ("other", None, {"tile": (9, 8), "block": 1}, {}, 1),
    "distance": ("other", None, {}, {}, 3.162),
    "ahead": ("other", None, {}, {}, 3),
    "aside": ("other", None, {}, {}, 1),
    "in_range": ("other", None, {}, {}, 1),
    "in_own_range": (
        "other",
        None,
        {"weapon": Attack(), "skill": Skill(kind=SkillKind.PASSIVE, attack=reaching())},
        {},
        0,
    ),
    "health_lead": ("other", None, {"rows": [SCRATCH]}, {}, 38),
    "mark": (
        "other",
        "m",
        {"rows": [ability("mark", on="attack", target="other", name="m", amount=2, cap=9)]},
        {},
        4,
    ),
    "any_mark": ("other", "m", {}, {"rows": [ability("mark", on="deploy", name="m", amount=7)]}, 7),
    "neighbours": ("self", None, {}, {}, 1),
    "foes_in_range": ("self", None, {}, {}, 1),
    "low_neighbours": ("self", None, {}, {}, 3),
    "low_in_range": ("self", None, {"weapon": Attack(range=("#...", "@###", "...#"))}, {}, 5),
    "on_ground": ("self", None, {}, {}, 1),
    "blocking": ("other", None, {"tile": (9, 8), "block": 1}, {}, 1),
    "points": ("self", None, {}, {}, 11),
    "layers": ("self", "one", {}, {}, 25),
    "skill_running": ("self", None, {"skill": TIMED}, {}, 1),
    "skill_seconds": ("self", None, {"skill": TIMED}, {}, 1),
    "charges": ("self", None, {"skill": STORED}, {}, 1.5),
    "charging": ("self", "hurt", {"skill": STORED}, {}, 1),
    "ammunition": ("self", None, {"skill": ROUNDS}, {}, 4),
    "health": ("other", None, {}, {}, 98),
    "health_points": ("self", None, {"rows": [SCRATCH]}, {}, 600),
    "shield": ("self", None, {"rows": [flat("shield", 70, on="deploy")]}, {}, 70),
    "stat": ("self", "interval", {}, {}, 1),
    "status": ("other", "bind", {}, {"rows": [afflict("bind")]}, 1),
    "afflicted": ("other", None, {}, {"rows": [afflict("tremble")]}, 1),
    "tag": ("other", "drone", {}, {"tags": ("drone",)}, 1),
    "gauge": ("other", None, {}, {"rows": [flat("element", 300, on="deploy", element="burn")]}, 30),
    "burst": ("other", "burn", {}, {"rows": [flat("element", 1000, on="deploy", element="burn")]}, 1),
    "flying": ("other", None, {"tile": (9, 8), "weapon": reaching(ranged=True)}, {"flying": True}, 1),
    "elite": ("other", None, {}, {"rank": Rank.ELITE}, 1),
    "ranged": ("other", None, {}, {"weapon": Attack(damage=DamageType.NONE, ranged=True)}, 1),
    "seconds": ("self", None, {}, {}, 1),
    "phase": ("self", None, {"rows": [ability("phase", on="deploy", amount=2)]}, {}, 2),
}


@pytest.mark.parametrize("measure", CASES)
def test_what_each_measure_reads(watch, measure):
    subject, name, own, theirs, value = CASES[measure]
    own, theirs = dict(own), dict(theirs)
    probe = ability("coins", on="hit", scales=[{"measure": measure, "of": subject, "name": name, "by": 1000}])
    holder = striker(*own.pop("rows", ()), probe, **own)
    tiles = tile_map("." * 11, ".....^.....", "." * 11, "." * 11)
    battle = spec(
        [holder, unit(kit(), (10, 4))],
        [dummy((9, 8), *theirs.pop("rows", ()), **theirs)],
        layers={"one": 25},
        tiles=tiles,
    )
    assert watch(battle, 31).amounts("coins")[-1] == round(1000 * value)


@pytest.mark.parametrize(
    ("trigger", "measure", "names"),
    [
        ("status", "event_status", ("bind", "stun")),
        ("element", "event_element", ("burn", "decay")),
        ("layers", "event_bond", ("one", "two")),
    ],
)
def test_a_trigger_says_what_it_was_about(watch, trigger, measure, names):
    causes = [
        afflict("bind"),
        flat("element", 5, on="deploy", element="burn"),
        ability("layers", on="deploy", bond="one", amount=1),
    ]
    probes = [coin(trigger, requires=[{"measure": measure, "name": name}]) for name in names]
    battles = [spec([unit(kit(*causes, probe))], [dummy()], layers={"one": 0, "two": 0}) for probe in probes]
    assert [watch(battle, 1).coins for battle in battles] == [1, 0]


def test_a_roll_is_drawn_afresh_in_each_blow(watch):
    parry = ability(
        "modify",
        stat="physical_taken",
        mode="multiply",
        requires=[{"measure": "roll", "of": "other", "below": 25}],
    )
    landed = watch(spec([striker(interval=0.1)], [dummy((9, 8), parry, health=10**6)])).amounts("damage")
    assert set(landed) == {0, 100}
    assert landed.count(0) / len(landed) == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize(
    ("holds", "fires"),
    [
        ("YY", True),
        ("YN", False),
        ("N|Y", True),
        ("Y|N", True),
        ("N|N", False),
        ("N|YN", False),
        ("NN|Y", False),
        ("Y|NY", True),
    ],
)
def test_all_requirements_must_hold_but_one_of_those_joined_by_either(watch, holds, fires):
    rows = [
        {"measure": "is_self" if mark == "Y" else "is_foe", "either": holds[place - 1] == "|"}
        for place, mark in enumerate(holds)
        if mark != "|"
    ]
    assert watch(spec([unit(kit(coin("deploy", requires=rows)))], [dummy()]), 1).coins == fires


@pytest.mark.parametrize(
    ("subject", "tag", "coins"),
    [("owner", "first", 1), ("previous", "first", 0), ("previous", "second", 1), ("blocker", "first", 0)],
)
def test_subjects_beside_the_holder(watch, subject, tag, coins):
    probe = coin("deploy", requires=[{"measure": "tag", "of": subject, "name": tag}])
    units = [
        unit(kit(tags=("first",)), (12, 1)),
        unit(kit(tags=("second",)), (11, 1)),
        unit(kit(probe), owner=1201),
    ]
    assert watch(spec(units, [dummy()]), 1).coins == coins


def test_a_target_is_sifted_by_its_blocker(watch):
    row = flat(
        "damage",
        5,
        on="interval",
        period=1,
        target="all_foes",
        requires=[{"measure": "is_own", "of": "blocker"}],
    )
    units = [unit(kit(row)), unit(kit(block=1), (9, 8), owner=1005), unit(kit(block=1), (12, 8))]
    assert watch(spec(units, [dummy((9, 8)), dummy((12, 8)), dummy((10, 1))]), 31).foes_lost == [5, 0, 0]


@pytest.mark.parametrize(
    ("fields", "added"),
    [
        ({}, 50),
        ({"start": 20}, 10),
        ({"end": 10}, 20),
        ({"step": 10}, 4),
        ({"start": 30}, 0),
        ({"by": -2}, -50),
    ],
)
def test_a_scale_adds_for_each_unit_or_step_between_its_ends(watch, fields, added):
    row = ability(
        "modify", stat="attack", mode="flat", scales=[{"measure": "layers", "name": "one", "by": 2} | fields]
    )
    assert stat(watch(spec([striker(row)], [dummy()], layers={"one": 25}), 1).unit(), "attack") == 100 + added


@pytest.mark.parametrize(
    ("changes", "by", "fields", "lost"),
    [
        ("times", 2, {}, [15, 15, 15]),
        ("count", 1, {"count": 1}, [5, 5, 0]),
        ("radius", 2, {"radius": 1}, [5, 5, 0]),
        ("chance", -100, {}, [0, 0, 0]),
    ],
)
def test_a_scale_can_change_other_numbers(watch, changes, by, fields, lost):
    scale = {"measure": "is_self", "changes": changes, "by": by}
    row = flat(
        "damage", 5, on="interval", period=1, target="foes_near", scales=[scale], **{"radius": 9} | fields
    )
    assert watch(spec([unit(kit(row))], [dummy((10, column)) for column in (6, 8, 10)]), 31).foes_lost == lost


def test_a_scaled_passive_follows_its_measure(watch):
    fury = ability("modify", stat="attack", amount=100, scales=[{"measure": "health", "by": -1}])
    battle = spec([striker(fury, regeneration=-100)], [dummy()])
    assert watch(battle, 91).amounts("damage")[::2] == [100, 110, 120, 130]


def test_an_attack_takes_only_what_it_may_in_its_own_order(watch):
    weapon = reaching(
        only=(Requirement(measure=Measure.DISTANCE, of=Subject.TARGET, below=4),),
        first=Order(measure=Measure.DISTANCE),
    )
    foes = [dummy((10, column)) for column in (6, 8, 10)]
    assert watch(spec([striker(weapon=weapon)], foes), 1).foes_lost == [0, 100, 0]


def test_a_healer_with_requirements_heals_the_unhurt_who_meet_them(watch):
    weapon = reaching(DamageType.HEAL, only=(Requirement(measure=Measure.GAUGE, of=Subject.TARGET),))
    medic = striker(ability("soothe", on="heal", target="other", amount=100), coin("heal"), weapon=weapon)
    burnt = unit(kit(flat("element", 250, on="deploy", element="burn")), (9, 1))
    assert watch(spec([medic, burnt], [dummy()]), 200).ticks("coins") == [0, 30, 60]


@pytest.mark.parametrize(("facing", "lost"), [(Facing.RIGHT, [5, 0]), (Facing.UP, [0, 5])])
def test_an_abilitys_own_range_turns_with_its_holder(watch, facing, lost):
    row = flat("damage", 5, on="interval", period=1, target="foes_in_range", range=["@.#"])
    assert (
        watch(
            spec([unit(kit(row), facing=facing)], [dummy((10, 7)), dummy((12, 5), flying=True)]), 31
        ).foes_lost
        == lost
    )


@pytest.mark.parametrize(
    ("around", "lost"), [("self", [5, 0, 0]), ("summons", [0, 5, 0]), ("family", [5, 5, 0])]
)
def test_an_area_can_lie_around_the_holders_summons(watch, around, lost):
    row = flat("damage", 5, on="interval", period=1, target="foes_near", radius=1, around=around)
    units = [unit(kit(row)), unit(kit(), (10, 9), owner=1005), unit(kit(), (10, 1))]
    assert watch(spec(units, [dummy((9, column)) for column in (5, 9, 1)]), 31).foes_lost == lost

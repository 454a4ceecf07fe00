import pytest

from sim.abilities import Condition, DamageType, Target, Trigger
from sim.kernel.codes import Presence, Role
from sim.kits import Attack, Casting, Rank, Skill, SkillKind
from sim.spec import FieldKind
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
    tile_map,
    unit,
)
from tests.sim.watch import stat

SECOND_LONG = Skill(kind=SkillKind.TIMED, casting=Casting.FULL, cost=9, initial=8, seconds=1)
DOOMED = flat("damage", 99_999, on="interval", period=2)
SCRATCHED = flat("damage", 400, on="deploy")


def every_second(effect, **fields):
    return ability(effect, on="interval", period=1, **fields)


def trigger_cases(probe):
    """Each trigger's battle, and the ticks before 100 on which the probe fires."""
    medic = striker(probe, SCRATCHED, weapon=reaching(DamageType.HEAL), attack=200)
    pair = striker(probe, weapon=reaching(targets=2, hits=2), interval=2)
    burning = every_second("element", element="burn", amount=500, basis="flat")
    two_rounds = Skill(kind=SkillKind.AMMUNITION, cost=9, initial=9, ammunition=2)
    fuse = ability("timer", on="deploy", name="fuse", delay=0.5, period=1, seconds=2)
    return {
        "battle_start": ([unit(kit(probe, DOOMED, redeploy=1))], [dummy()], [0]),
        "deploy": ([unit(kit(probe, DOOMED, redeploy=1))], [dummy()], [0, 90]),
        "interval": ([unit(kit(probe))], [dummy()], [45, 90]),
        "attack": ([pair], [dummy(), dummy()], [0, 60]),
        "hit": ([pair], [dummy(), dummy()], [0, 0, 60, 60]),
        "heal": ([medic], [dummy()], [0, 30]),
        "hurt": ([unit(kit(probe, SCRATCHED))], [gunner(interval=2)], [0, 60]),
        "block": ([unit(kit(probe, block=1), (9, 8))], [foe(kit(probe, move_speed=2))], [38, 38]),
        "kill": ([striker(probe)], [dummy(health=200), dummy()], [30]),
        "fatal": ([unit(kit(probe, DOOMED))], [dummy()], [60]),
        "death": ([unit(kit(probe, DOOMED))], [dummy()], [60]),
        "skill_start": ([unit(kit(probe, skill=SECOND_LONG))], [dummy()], [30]),
        "skill_end": ([unit(kit(probe, skill=SECOND_LONG))], [dummy()], [60]),
        "ally_skill": ([unit(kit(probe)), unit(kit(probe, skill=SECOND_LONG), (9, 1))], [dummy()], [30]),
        "ally_death": ([unit(kit(probe)), unit(kit(probe, DOOMED), (9, 1))], [dummy()], [60]),
        "foe_death": ([unit(kit(probe))], [dummy((9, 8), DOOMED), dummy()], [60]),
        "attack_end": ([pair], [dummy(), dummy()], [0, 60]),
        "dealt": ([pair], [dummy()], [0, 0, 60, 60]),
        "taken": ([unit(kit(probe, SCRATCHED))], [gunner(interval=2)], [0, 0, 60]),
        "dodge": (
            [unit(kit(probe, ability("modify", stat="dodge", amount=100)))],
            [gunner(interval=2)],
            [0, 60],
        ),
        "healed": ([medic], [dummy()], [0, 30]),
        "overheal": ([unit(kit(probe, SCRATCHED, regeneration=150))], [dummy()], [90]),
        "status": ([unit(kit(probe, every_second("status", status="bind", seconds=1.5)))], [dummy()], [30]),
        "element": ([unit(kit(probe, burning))], [dummy()], [30, 60]),
        "burst": ([unit(kit(probe, burning, health=9000))], [dummy()], [60]),
        "ammunition": ([striker(probe, skill=two_rounds)], [dummy()], [0, 30]),
        "guard_broken": ([unit(kit(probe, ability("guard", on="deploy", amount=2)))], [gunner()], [0, 30]),
        "pull": (
            [unit(kit(probe, every_second("pull", target="all_foes", amount=9)), (9, 4))],
            [dummy()],
            [30, 60],
        ),
        "collide": (
            [unit(kit(probe, every_second("push", target="all_foes", amount=1)), (9, 4))],
            [dummy()],
            [60, 90],
        ),
        "shoved": (
            [unit(kit(every_second("push", target="all_foes", amount=1)), (9, 4))],
            [dummy((9, 8), probe)],
            [30, 60],
        ),
        "layers": (
            [unit(kit(probe, every_second("layers", bond="one", amount=1, limit=2)))],
            [dummy()],
            [30, 60],
        ),
        "timer": ([unit(kit(probe, fuse))], [dummy()], [15, 45]),
    }


@pytest.mark.parametrize("trigger", [each for each in Trigger if each is not Trigger.PASSIVE])
def test_when_each_trigger_fires(watch, trigger):
    units, foes, ticks = trigger_cases(coin(trigger, period=1.5, timer="fuse"))[trigger]
    assert watch(spec(units, foes, layers={"one": 0}), 100).ticks("coins") == ticks


def condition_cases(when):
    """Each condition's battle, and which of the hits on ticks 0, 30, 60 and 90 meet it."""

    def probing(*rows, threshold=0, **fields):
        probe = coin("hit", when=when, threshold=threshold, when_status="slow", bond="swift")
        return striker(probe, *rows, **fields)

    bleeding = flat("damage", 250, on="interval", period=1)
    neighbour = unit(kit(DOOMED), (11, 5))
    diagonal = unit(kit(), (11, 6))
    walking = [foe(kit(move_speed=2), (9, 7))]
    beside = Attack(range=("@#",), splash=1)
    return {
        "always": ([probing()], [dummy()], "XXXX"),
        "health_below": ([probing(bleeding, threshold=75)], [dummy()], "..XX"),
        "health_above": ([probing(bleeding, threshold=75)], [dummy()], "XX.."),
        "other_health_below": ([probing(threshold=75)], [dummy(health=1000)], "..XX"),
        "other_health_above": ([probing(threshold=75)], [dummy(health=1000)], "XX.."),
        "blocking": ([probing(tile=(9, 5), block=1)], walking, "..XX"),
        "not_blocking": ([probing(tile=(9, 5), block=1)], walking, "XX.."),
        "other_blocked": ([probing(), unit(kit(block=1), (9, 5))], walking, "..XX"),
        "other_flying": (
            [probing(weapon=reaching(ranged=True))],
            [dummy((10, 5), health=100), dummy((10, 5), flying=True)],
            ".XXX",
        ),
        "other_elite": ([probing()], [dummy(health=200), dummy(rank=Rank.ELITE)], "..XX"),
        "other_has_status": ([probing()], [dummy((9, 8), afflict("slow", amount=1))], "XX.."),
        "other_in_range": ([probing(weapon=beside)], [dummy((10, 6)), dummy((10, 7))], "XXXX"),
        "skill_running": ([probing(skill=SECOND_LONG)], [dummy()], ".X.."),
        "skill_idle": ([probing(skill=SECOND_LONG)], [dummy()], "X.XX"),
        "alone": ([neighbour, diagonal, probing()], [dummy()], "..XX"),
        "neighbours_at_least": ([neighbour, unit(kit(), (10, 4)), probing(threshold=2)], [dummy()], "XX.."),
        "foes_in_range_at_least": ([probing(threshold=2)], [dummy(), foe(kit(), tick=50)], "..XX"),
        "layers_at_least": (
            [probing(ability("layers", on="attack", bond="swift", amount=1), threshold=8)],
            [dummy()],
            "..XX",
        ),
        "after_seconds": ([probing(threshold=2)], [dummy()], "..XX"),
        "phase_is": (
            [probing(ability("phase", on="interval", period=3, amount=2), threshold=2)],
            [dummy()],
            "...X",
        ),
    }


@pytest.mark.parametrize("when", Condition)
def test_when_each_condition_holds(watch, when):
    units, foes, hits = condition_cases(when)[when]
    ticks = watch(spec(units, foes, layers={"swift": 5}), 100).ticks("coins")
    assert ticks == [30 * n for n, mark in enumerate(hits) if mark == "X"]


# The holder is a placed summon on (9, 5) that blocks foe 0. Allies have lost 0, 400, 0 and 0.
TARGET_CASES = {
    "self": ({}, "X...", "....."),
    "other": ({}, "....", "X...."),
    "around_other": ({"radius": 1}, "....", "XX..."),
    "blocked": ({}, "....", "X...."),
    "foes_in_range": ({"count": 2}, "....", "XX..."),
    "foes_near": ({"radius": 2}, "....", "XXX.."),
    "all_foes": ({}, "....", "XXXXX"),
    "strongest_foes": ({"count": 1}, "....", "...X."),
    "allies_in_range": ({}, "X.X.", "....."),
    "allies_near": ({"radius": 1.5}, "..XX", "....."),
    "all_allies": ({"count": 1}, ".X..", "....."),
    "ally_in_front": ({}, "..X.", "....."),
    "owner": ({}, "...X", "....."),
    "actor": ({}, "X...", "....."),
    "summons": ({}, ".X..", "....."),
}


def marked(watch, target, seed=1, **fields):
    mark = ability("modify", on="hit", target=target, stat="mass", mode="flat", amount=1, **fields)
    holder = unit(kit(mark, weapon=Attack(range=("@##",)), block=1), (9, 5), owner=1006)
    allies = [
        unit(kit(SCRATCHED), (12, 0), owner=905),
        unit(kit(tags=("medic",)), (9, 6)),
        unit(kit(), (10, 6)),
    ]
    foes = [dummy((9, 5)), dummy((9, 6)), dummy((9, 7)), dummy((12, 9), attack=5), dummy((12, 10))]
    field = watch(spec([holder, *allies], foes, seed=seed), 1)
    return tuple(
        "".join(".X"[stat(each, "mass")] for each in field.all(role)) for role in (Role.PLACED, Role.ENEMY)
    )


@pytest.mark.parametrize("target", [each for each in Target if each not in (Target.RANDOM_FOES, Target.SAME)])
def test_whom_each_target_reaches(watch, target):
    fields, allies, foes = TARGET_CASES[target]
    assert marked(watch, target, **fields) == (allies, foes)


def test_random_foes_differ_by_seed(watch):
    draws = [marked(watch, "random_foes", seed, count=2)[1] for seed in range(40)]
    assert {draw.count("X") for draw in draws} == {2}
    assert all(any(draw[n] == "X" for draw in draws) for n in range(5))


def test_a_tag_narrows_the_targets(watch):
    assert marked(watch, "all_allies", tag="medic") == ("..X.", ".....")


def test_a_condition_about_the_other_sifts_targets_when_there_is_none(watch):
    flak = flat("damage", 70, on="interval", period=1, target="all_foes", when="other_flying")
    assert watch(spec([unit(kit(flak))], [dummy(), dummy(flying=True)]), 31).foes_lost == [0, 70]


@pytest.mark.parametrize(
    ("fields", "ticks"),
    [
        ({"every": 3}, [60, 150]),
        ({"limit": 2}, [0, 30]),
        ({"cooldown": 2.5}, [0, 90]),
        ({"every": 2, "limit": 1}, [30]),
    ],
)
def test_every_limit_and_cooldown(watch, fields, ticks):
    assert watch(spec([striker(coin("hit", **fields))], [dummy()]), 180).ticks("coins") == ticks


def test_chance(watch):
    assert 100 < watch(spec([striker(coin("hit", chance=25), attack=1, interval=0.2)], [dummy()])).coins < 150


@pytest.mark.parametrize(
    ("basis", "extra"),
    [("attack", 50), ("defence", 20), ("health", 500), ("target_health", 5000), ("event", 35), ("flat", 50)],
)
def test_each_basis(watch, basis, extra):
    bonus = ability("damage", on="hit", target="other", amount=50, basis=basis, damage="true")
    assert watch(spec([striker(bonus, defence=40)], [dummy(defence=30)]), 1).amounts("damage") == [70, extra]


def test_what_an_attack_trigger_adds_counts_for_that_attack(watch):
    critical = ability("modify", on="attack", every=2, stat="attack", amount=100, seconds=0.1)
    assert watch(spec([striker(critical)], [dummy()]), 120).amounts("damage") == [100, 200, 100, 200]


def test_a_modifier_adds_up_to_its_stacks_and_they_end_together(watch):
    rage = ability("modify", on="hit", stat="attack", amount=10, seconds=1.5, stacks=2, limit=4)
    assert watch(spec([striker(rage)], [dummy()]), 180).amounts("damage") == [100, 110, 120, 120, 120, 100]


def test_an_aura_ends_with_its_holder_and_two_alike_do_not_add_up(watch):
    banner = kit(ability("modify", target="all_allies", stat="attack", amount=50), DOOMED)
    field = watch(spec([unit(banner, (12, 0)), unit(banner, (12, 1)), striker()], [dummy()]), 91)
    assert field.amounts("damage")[:2] + field.amounts("damage")[-1:] == [150, 150, 100]


def test_a_conditional_passive_follows_its_condition(watch):
    cornered = ability("modify", when="health_below", threshold=80, stat="attack", amount=100)
    field = watch(spec([striker(cornered)], [gunner(attack=150)]), 61)
    assert field.result.players[0].damage == 100 + 200 + 200


def test_healing_by_an_ability(watch):
    leech = ability("heal", on="hit", amount=30, basis="event")
    assert watch(spec([striker(leech, SCRATCHED)], [dummy()]), 31).units_lost == [340]


def test_execution_spares_leaders_and_parts(watch):
    reaper = unit(kit(ability("execute", on="interval", period=1, target="all_foes")))
    field = watch(spec([reaper], [dummy(), dummy(rank=Rank.LEADER), dummy(rank=Rank.PART)]), 31)
    assert (field.result.counters.killed, field.foes_lost) == (1, [0, 0])


def test_a_revival_is_no_kill_and_the_next_one_is_kept_for_later(watch):
    rows = [
        ability("revive", on="fatal", amount=50, seconds=2, limit=1),
        ability("revive", on="fatal", amount=1, limit=1),
    ]
    field = watch(spec([striker()], [dummy((9, 8), *rows, health=200)]), 60)
    assert (field.foe().presence, field.foe().health, field.result.counters.killed) == (
        Presence.REVIVING,
        100,
        0,
    )
    assert (field.to().ticks("revive"), field.ticks("fall")) == ([30, 90], [120])


def test_a_split_is_billed_like_its_parent_and_pays_nothing(watch):
    parent = foe(
        kit(ability("summon", on="death", kit="shard", amount=2), health=100), (9, 4), source=2, coins=3
    )
    field = watch(spec([striker(interval=3)], [parent], kits={"shard": kit(health=100, move_speed=2)}))
    counters = field.result.counters
    assert (counters.killed, counters.total, counters.left, field.coins) == (2, 3, (0, 0, 1, 0), 3)
    assert [(leak.spawn, leak.kit, leak.offspring) for leak in field.result.leaked] == [(0, 1, 1)]


def test_a_summon_takes_the_nearest_free_tile_fights_for_its_owner_and_leaves(watch):
    call = ability("summon", on="deploy", kit="turret", amount=1, seconds=2)
    turret = kit(weapon=reaching(), attack=100)
    field = watch(
        spec(
            [unit(kit(call), (9, 5))],
            [dummy()],
            kits={"turret": turret},
            tiles=tile_map("^" * 11, "....w......"),
        ),
        1,
    )
    assert [(figure.y, figure.x) for figure in field.all(Role.SUMMON)] == [(9000, 6000)]
    assert (field.to(200).all(Role.SUMMON), field.result.players[0].units[0].damage) == ([], 200)


def test_an_enemy_summons_on_each_free_tile_of_a_range(watch):
    call = ability("summon", on="interval", period=1, kit="post", amount=2, range=("#..", "#@#", "..#"))
    field = watch(spec(foes=[dummy((10, 5), call)], kits={"post": kit()}, tiles=tile_map(*["." * 6] * 4)), 31)
    # The wall at column 6 takes none, and a tile that has one gets no second.
    for tick in (31, 91):
        posts = field.to(tick).all(Role.ENEMY)[1:]
        assert [(each.y, each.x) for each in posts] == [(10_000, 4000), (11_000, 4000)]


@pytest.mark.parametrize(("by", "coins"), [("side", 2), ("squad", 3)])
def test_a_squads_row_is_answered_while_its_holder_is_down(watch, by, coins):
    slays = flat("damage", 9999, on="interval", period=1, limit=1, target="all_allies")
    holder = kit(coin("deploy", by=by), ability("coins", on="deploy", by="ally", amount=10))
    units = [unit(holder, (12, 3)), unit(kit(slays, redeploy=1))]
    assert watch(spec(units, [dummy()]), 75).coins == 10 + coins


@pytest.mark.parametrize(("damage", "hits"), [("physical", 1), ("arts", 1), ("true", 2), ("elemental", 2)])
def test_a_guard_may_be_against_physical_and_arts_alone(watch, damage, hits):
    guarded = dummy((9, 8), ability("guard", on="deploy", amount=1, damage="weakness"))
    field = watch(spec([striker(weapon=reaching(DamageType(damage)))], [guarded]), 31)
    assert field.foes_lost == [100 * hits]


def test_a_summon_with_no_tile_does_not_come(watch):
    caller = unit(kit(ability("summon", on="deploy", kit="wolf", amount=3)), (9, 0))
    assert (
        len(watch(spec([caller], [dummy()], kits={"wolf": kit()}, tiles=tile_map("..")), 1).all(Role.SUMMON))
        == 1
    )


def test_a_summoned_enemy_whose_time_is_up_is_no_kill_and_no_leak(watch):
    parent = foe(kit(ability("summon", on="deploy", kit="decoy", amount=1, seconds=1), move_speed=2))
    counters = watch(spec(foes=[parent], kits={"decoy": kit()})).result.counters
    assert (counters.killed, counters.leaks, counters.left[0]) == (0, 1, 1)


def test_points(watch):
    assert watch(spec([striker(ability("points", on="hit", amount=2.5))], [dummy()]), 31).scene.points == (
        16,
    )


@pytest.mark.parametrize(
    ("kind", "start", "hits", "gained"),
    [("normal", 10, [110, 112, 114], 6), ("normal", 996, [1096, 1098, 1099], 3), ("unite", 10, [110] * 3, 0)],
)
def test_layers_count_at_once_up_to_the_cap_on_normal_fields(watch, kind, start, hits, gained):
    rows = [
        ability("modify", stat="attack", per_layer=1, bond="swift"),
        ability("layers", on="hit", bond="swift", amount=2),
    ]
    rows.append(ability("layers", on="hit", bond="absent", amount=2))
    field = watch(
        spec([striker(*rows)], [dummy()], layers={"arcane": 7, "swift": start}, kind=FieldKind(kind)), 61
    )
    assert (field.amounts("damage"), field.result.players[0].layer_gains) == (hits, (0, gained))


@pytest.mark.parametrize(("kind", "lost"), [("boss", 4), ("normal", 0)])
def test_life_is_lost_on_boss_fields_only(watch, kind, lost):
    doom = dummy((9, 8), ability("life", on="interval", period=1, amount=2))
    assert watch(spec(foes=[doom], kind=FieldKind(kind)), 61).result.counters.life_lost == lost


def test_a_players_own_abilities(watch):
    own = [ability("modify", target="all_allies", stat="attack", amount=50), coin("foe_death")]
    field = watch(spec([striker()], [dummy(health=300)], own=own))
    assert (field.amounts("damage"), field.coins) == ([150, 150], 1)

import pytest
from msgspec.structs import replace

from rules.waves import enemy_kits, round_wave
from sim.kits import Kit, Rank
from sim.spec import FieldKind
from tests.rules.waves.world import (
    FLYERS,
    MODE,
    ROUTES,
    WALKERS,
    action,
    enemy,
    opening,
    pack_with,
    splits_into,
    timetable,
    wave_of,
)


@pytest.mark.parametrize(
    ("count", "grunt", "expected"),
    [
        (3, enemy(1000), 3),
        (3, enemy(500, attack=100, defence=150, resist=50), 2),  # power 1,600: 1.875
        (2, enemy(1000, effectiveness=0.5), 1),
        (1, enemy(9000), 1),  # never none
        (10, enemy(1000), 5),  # the cap is for the whole action
        (9, enemy(2000), 4),  # 4.5
        (7, enemy(2000), 4),  # 3.5
        (4, enemy(8, power=2000), 2),
        (1, enemy(8, power=0), 5),
        (5, enemy(1400, effectiveness=0.7), 2),  # 2.5
        (5, enemy(1000, power=1999.99999), 2),  # 2.5 in single precision, though above it in double
    ],
)
def test_the_count_rule(count, grunt, expected):
    assert wave_of(pack_with(action("normal", count), grunt=grunt)).total == expected


def test_each_slot_takes_its_own_enemy_and_named_enemies_stay():
    pack = pack_with(
        action("special", delay=3), action("elite", delay=2), action("normal", delay=1), action("prize", 8)
    )
    assert sorted(kit for _, kit in timetable(wave_of(pack))) == [
        "brute",
        "champion",
        "grunt",
        *["prize"] * 8,
    ]


def test_slots_of_the_other_movement_class_stay_empty():
    pack = pack_with(action("normal"), action("flying_elite", route="air"), action("prize"))
    assert wave_of(pack).enemies == ("grunt", "prize")
    assert wave_of(pack).routes == (ROUTES["lower"],)
    assert wave_of(pack, FLYERS).enemies == ("hawk", "prize")


def test_enemies_share_the_window_of_their_action():
    pack = pack_with(action("elite", 6, delay=4, interval=2))  # 12 seconds, for three
    assert timetable(wave_of(pack)) == [(4, "brute"), (8, "brute"), (12, "brute")]


def test_a_step_is_at_least_a_twentieth_of_the_window():
    seconds = [second for second, _ in timetable(wave_of(pack_with(action("prize", 40, interval=1))))]
    assert seconds == list(range(0, 80, 2))


def test_spawns_come_in_order_of_time_billed_to_the_owner():
    spawns = wave_of(pack_with(action("prize", delay=9), action("normal", 2, interval=10))).spawns(2)
    assert [(spawn.tick, spawn.source) for spawn in spawns] == [(0, 2), (270, 2), (300, 2)]


def test_a_boss_round_takes_the_single_or_pair_template_and_escorts_from_its_own_pick():
    escorts = (action("elite", 2, route="left"), action("flying_elite", 3, route="left"))
    pack = pack_with(action("boss"), *escorts, pair=(action("boss"), action("prize"), *escorts))
    drawn = opening(picks=(WALKERS,) * 14 + (FLYERS,))
    single, pair = (round_wave(pack, MODE, drawn, 14, players) for players in (1, 2))
    assert single.kind is FieldKind.BOSS
    assert (single.enemies, pair.enemies) == (("boss", "brute"), ("boss", "prize", "brute"))
    assert round_wave(pack, MODE, drawn, 15).enemies == ("boss", "hawk")


def test_the_hidden_round_is_the_hidden_leaders():
    pack = pack_with(action("boss"))
    hidden = replace(pack.templates["round_1"], actions=(action("prize"),))
    pack = replace(pack, templates=pack.templates | {"world_root_single": hidden})
    assert [wave_of(pack, round=round).enemies for round in (14, 15)] == [("boss",), ("prize",)]
    with pytest.raises(ValueError, match="no round 15"):
        round_wave(pack, MODE, opening(hidden_leader=None), 15)


def test_the_short_mode_meets_its_leader_in_round_nine():
    kinds = [round_wave(pack_with(action("boss")), "solo-FUNNY", opening(), round).kind for round in (8, 9)]
    assert kinds == [FieldKind.NORMAL, FieldKind.BOSS]


@pytest.mark.parametrize(
    ("mode", "round", "health", "attack", "speed"),
    [
        ("solo-FUNNY", 9, 7000, 700, 1),
        ("solo-NORMAL", 4, 8400, 770, 1),
        ("solo-HARD", 9, 11520, 968, 1),
        ("solo-ABYSS", 2, 14400, 1210, 1),
        ("solo-ABYSS", 3, 14400, 1210, 1.15),
        ("coop-FUNNY", 11, 8000, 800, 1),
        ("coop-FUNNY", 12, 9600, 880, 1),
        ("coop-NORMAL", 8, 13824, 1065, 1),
        ("coop-HARD", 14, 42998, 2144, 1),
        ("coop-HARD", 15, 42998, 2144, 1),
        ("coop-ABYSS", 6, 22395, 1464, 1.15),  # 1.2^4 * 1.08
        ("coop-ABYSS", 7, 35832, 1611, 1.15),
    ],
)
def test_scaling(mode, round, health, attack, speed):
    pack = pack_with(grunt=enemy(10_000, attack=1000, defence=300, move_speed=1))
    stats = enemy_kits(pack, mode, round, ["grunt"])["grunt"].stats
    assert (stats.health, stats.attack, stats.defence, stats.move_speed) == (health, attack, 300, speed)


def test_leaders_and_parts_do_not_follow_the_rounds_scaling():
    pack = pack_with(arm=enemy(900, attack=90, rank=Rank.PART))
    for key, kit in enemy_kits(pack, "coop-NORMAL", 14, ["boss", "arm"]).items():
        assert kit.stats == pack.enemies[key].stats


def test_a_mode_may_set_the_attack_and_defence_of_leaders_and_parts():
    pack = pack_with(arm=enemy(900, attack=90, defence=50, rank=Rank.PART))
    mode = replace(pack.mode_waves["solo-FUNNY"], leader_percent=40)
    stats = enemy_kits(replace(pack, mode_waves={"solo-FUNNY": mode}), "solo-FUNNY", 9, ["arm"])["arm"].stats
    assert (stats.health, stats.attack, stats.defence) == (900, 36, 20)


def test_kits_include_all_descendants_scaled_and_without_their_names():
    pack = pack_with(
        jar=enemy(10, abilities=splits_into("pot")), pot=enemy(10, abilities=splits_into("grunt"))
    )
    kits = enemy_kits(pack, "solo-FUNNY", 1, ["jar", "jar"])
    assert {key: kit.stats.health for key, kit in kits.items()} == {"jar": 7, "pot": 7, "grunt": 700}
    assert {type(kit) for kit in kits.values()} == {Kit}


@pytest.mark.parametrize(
    ("rules", "mode", "hits"),
    [
        ({}, "coop-HARD", 10),
        ({"scales_hits": True}, "solo-FUNNY", 7),
        ({"scales_hits": True}, "coop-HARD", 36),  # 1.2 ** 7
        ({"scales_hits": True}, "coop-ABYSS", 67),  # 1.2 ** 10 * 1.08
        ({"scales_hits": True, "spared_enemies": ("chip",)}, "coop-ABYSS", 36),  # attack's 7 steps
    ],
)
def test_a_number_of_hits_may_grow_as_health_does(rules, mode, hits):
    pack = pack_with(chip=enemy(10, hits_to_kill=10), grunt=enemy(10))
    kits = enemy_kits(replace(pack, waves=replace(pack.waves, **rules)), mode, 13, ["chip", "grunt"])
    assert [kit.hits_to_kill for kit in kits.values()] == [hits, 0]

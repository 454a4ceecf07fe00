from rules.waves import LeakedEnemy, unite_wave
from sim.spec import FieldKind
from tests.rules.waves.world import ROUTES, action, pack_with, routes_taken, timetable

SINGLE = (
    action("elite", delay=40, route="upper"),
    action("normal", delay=3),
    action("flying_normal", delay=7, route="air"),
    action("offspring", delay=20, route="upper"),
)


def test_escapees_go_by_movement_class_and_offspring_whatever_their_rank():
    escapees = [LeakedEnemy("champion", 0), LeakedEnemy("hawk", 0), LeakedEnemy("grunt", 0, offspring=True)]
    wave = unite_wave(pack_with(*SINGLE), escapees, helpers=1)
    assert wave.kind is FieldKind.UNITE
    assert timetable(wave) == [(3, "champion"), (7, "hawk"), (20, "grunt")]
    assert [wave.routes[spawn.route] for spawn in wave.spawns(0)] == [
        ROUTES[key] for key in ("lower", "air", "upper")
    ]


def test_offspring_without_an_action_of_their_own_go_with_their_class():
    wave = unite_wave(pack_with(*SINGLE), [LeakedEnemy("gnat", 0, offspring=True)], helpers=1)
    assert timetable(wave) == [(7, "gnat")]


def test_each_owners_enemies_come_half_a_second_apart_for_five_seconds_at_most():
    escapees = [LeakedEnemy("grunt", 1)] * 13 + [LeakedEnemy("brute", 2)] * 2
    spawns = unite_wave(pack_with(*SINGLE), escapees, helpers=1).spawns(0)
    assert [spawn.tick for spawn in spawns if spawn.source == 1] == [*range(90, 241, 15), 240, 240]
    assert [spawn.tick for spawn in spawns if spawn.source == 2] == [90, 105]


def test_a_bounty_keeps_its_coins_and_every_enemy_its_source():
    (spawn,) = unite_wave(pack_with(*SINGLE), [LeakedEnemy("prize", 3, coins=4)], helpers=1).spawns(0)
    assert (spawn.source, spawn.coins) == (3, 4)


def test_two_helpers_take_the_pair_template():
    pack = pack_with(*SINGLE, pair=[action("normal", route="far")])
    assert routes_taken(unite_wave(pack, [LeakedEnemy("grunt", 0)], helpers=2), "grunt") == {ROUTES["far"]}

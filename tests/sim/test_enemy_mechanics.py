"""What enemies need: dashes, flight, terrain, heavy bodies, wounds, and routes off a tile's middle."""

import msgspec
import pytest
from msgspec.structs import replace

from sim.abilities import DamageType
from sim.grid import Device, DeviceKind, Facing
from sim.kits import Attack
from sim.spec import Route, RouteStep
from tests.sim.builders import (
    LANE,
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
from tests.sim.watch import stat, statuses

BLOCKER = unit(kit(block=2), (9, 8))


def place(figure):
    """In tiles, with whole numbers at their middles."""
    return figure.y / 1000, figure.x / 1000


def test_a_dash_passes_the_blocker(watch):
    # Held at column 8.7 on tick 39, it lands on 7.2 and has walked another tile by tick 69.
    runner = foe(kit(ability("dash", on="block", amount=1.5), move_speed=2))
    assert place(watch(spec([BLOCKER], [runner]), 69).foe()) == pytest.approx((9, 6.2), abs=0.04)


def test_a_dash_that_reaches_the_goal_is_one_leak(watch):
    runner = foe(kit(ability("dash", on="interval", period=1, amount=20), move_speed=2))
    assert watch(spec([], [runner])).ticks("leak") == [30]


@pytest.mark.parametrize(("least", "leaks"), [(2, 0), (3, 1)])
def test_a_heavy_body_is_held_only_by_a_wide_blocker(watch, least, leaks):
    seen = watch(spec([BLOCKER], [foe(kit(move_speed=2, least_block=least))]), 400)
    assert seen.result.counters.leaks == leaks


BEND = tile_map("...........", "...........", "...........", "....###....")


@pytest.mark.parametrize(
    ("fields", "on_foot", "goes_round"),
    [({"flying": True}, False, False), ({"flying": True}, True, True), ({}, False, True)],
)
def test_a_flyer_keeps_to_the_ground_on_a_route_on_foot(watch, fields, on_foot, goes_round):
    traveller = foe(kit(move_speed=2, **fields), route=replace(LANE, on_foot=on_foot))
    assert (place(watch(spec([], [traveller], tiles=BEND), 160).foe())[0] > 9.5) == goes_round


def test_flight_passes_blockers_and_keeps_a_walkers_way(watch):
    hovering = foe(kit(afflict("flight", 99), move_speed=2))
    seen = watch(spec([unit(kit(block=2), (9, 9))], [hovering], tiles=BEND), 160)
    assert place(seen.foe())[0] > 9.5


def test_a_step_can_lie_off_the_middle_of_its_tile(watch):
    steps = (RouteStep(tile=(9, 8), offset=(0.25, -0.4)), RouteStep(kind="wait", seconds=9))
    route = msgspec.convert(msgspec.to_builtins(replace(LANE, steps=steps)), Route)
    assert place(watch(spec([], [foe(kit(move_speed=2), route=route)]), 100).foe()) == pytest.approx(
        (9.25, 7.6)
    )


def test_enemies_start_scattered_within_the_routes_bound(watch):
    crowd = [foe(kit(), route=replace(LANE, scatter=0.3))] * 30
    seen = watch(spec([], crowd), 1)
    rows, columns = zip(*(place(seen.foe(number)) for number in range(30)), strict=True)
    assert 8.7 <= min(rows) < 8.85 and 9.15 < max(rows) <= 9.3
    assert 9.7 <= min(columns) < 9.85 and 10.15 < max(columns) <= 10.3


def test_an_adapted_unit_knows_its_terrain_and_is_not_harmed_by_it(watch):
    stronger = ability("modify", stat="attack", amount=40, requires=[{"measure": "terrain", "name": "water"}])
    foes = [
        dummy((9, 1), stronger, afflict("adapted", 99), attack=100),
        dummy((9, 1)),
        dummy((9, 2), stronger, attack=100),
    ]
    seen = watch(spec([], foes, tiles=tile_map(".w........."), rules={"water_damage": 7}), 61)
    assert seen.foes_lost == [0, 14, 0]
    assert (stat(seen.foe(0), "attack"), stat(seen.foe(2), "attack")) == (140, 100)


def test_a_shoved_enemy_hears_how_far_it_went(watch):
    push = ability("push", on="hit", target="other", amount=1, limit=1)
    bleeds = ability("lose", on="shoved", amount=300, basis="event")
    battle = spec([striker(push, tile=(9, 5))], [dummy((9, 6), bleeds)], rules={"push_distance": 0.5})
    assert watch(battle, 2).foes_lost == [100 + 300]  # two points of force move it 100 hundredths


@pytest.mark.parametrize(
    ("damage", "lost"), [(DamageType.PHYSICAL, 0), (DamageType.ARTS, 2), (DamageType.TRUE, 2)]
)
def test_physical_hits_do_not_count_against_the_intangible(watch, damage, lost):
    proof = afflict("intangible")
    battle = spec([striker(weapon=reaching(damage))], [dummy((9, 8), proof, hits_to_kill=5)])
    assert watch(battle, 31).foes_lost == [lost]


def test_healing_ends_a_wound(watch):
    patient = unit(kit(afflict("wounded", 99), flat("heal", 1, on="interval", period=2)))
    seen = watch(spec([patient], [dummy()]), 59)
    assert statuses(seen.unit()) == {"wounded"}
    assert statuses(seen.to(61).unit()) == set()


def test_a_stunned_unit_is_helpless(watch):
    counts = coin("interval", period=1, requires=[{"measure": "helpless"}])
    assert watch(spec([unit(kit(afflict("stun", 2.5), counts))], [dummy()]), 200).coins == 2


@pytest.mark.parametrize(("taunts", "lost"), [(False, [100, 0]), (True, [0, 100])])
def test_an_enemys_taunt_counts_where_the_rules_say(watch, taunts, lost):
    battle = spec([striker()], [dummy((9, 3)), dummy((9, 8), taunt=1)], rules={"enemies_taunt": taunts})
    assert watch(battle, 2).foes_lost == lost


def test_a_bush_hides_an_operator_from_shots(watch):
    bush = Device(kind=DeviceKind.BUSH, tile=(10, 5))
    assert watch(spec([unit(kit())], [gunner()], devices=(bush,)), 2).units_lost == [0]


def test_a_storm_blows_everywhere(watch):
    storm = Device(kind=DeviceKind.STORM, tile=(18, 0), facing=Facing.RIGHT)
    assert watch(spec([striker()], [dummy()], devices=(storm,)), 2).foes_lost == [130]


def test_walkers_cross_a_seal(watch):
    seal = Device(kind=DeviceKind.SEAL, tile=(9, 5))
    walker = foe(kit(move_speed=2, weapon=Attack()))
    assert watch(spec([], [walker], devices=(seal,))).ticks("leak") == [299]

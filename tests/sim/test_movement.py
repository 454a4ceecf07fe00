import pytest

from sim.grid import Device, DeviceKind, Facing
from sim.kernel.codes import Presence
from sim.kits import Attack
from sim.lanes import route_tiles, waypoints
from sim.result import Ending
from sim.spec import Route, RouteStep, StepKind
from tests.sim.builders import (
    LANE,
    OPEN_FIELD,
    ability,
    dummy,
    foe,
    gunner,
    kit,
    spec,
    striker,
    tile_map,
    unit,
)
from tests.sim.watch import stat

WALKER = kit(move_speed=2)
CORRIDOR = tile_map("." * 11)
FORK = tile_map("...........", ".#########.", "...........")


def route(*steps):
    return Route(start=(9, 10), end=(9, 0), steps=steps)


def move(row, column, kind=StepKind.MOVE):
    return RouteStep(kind=kind, tile=(row, column))


def wait(seconds):
    return RouteStep(kind=StepKind.WAIT, seconds=seconds)


def device(kind, tile, facing=Facing.RIGHT):
    return (Device(kind=DeviceKind(kind), tile=tile, facing=facing),)


def place(figure):
    return figure.y, figure.x


def test_a_walker_covers_half_its_speed_in_tiles_a_second_and_leaks_at_the_goal(watch):
    field = watch(spec(foes=[foe(WALKER)]), 90)
    assert place(field.foe()) == (9000, 7000)
    result = field.to().result
    assert (result.tick, result.ending, result.perfect, result.counters.leaks) == (300, Ending.CLEARED, 0, 1)


def test_spawns_come_at_their_ticks_whatever_their_order_in_the_spec(watch):
    field = watch(spec(foes=[foe(WALKER, tick=50), foe(WALKER, tick=20)]))
    assert field.ticks("deploy") == [20, 50]
    assert [leak.spawn for leak in field.result.leaked] == [1, 0]


def test_walkers_go_round_walls_and_flyers_over_them(watch):
    tiles = tile_map("...........", "..#######..")
    field = watch(spec(foes=[foe(WALKER), foe(kit(move_speed=2, flying=True))], tiles=tiles), 150)
    assert place(field.foe(1)) == (9000, 5000)
    assert 9500 <= field.foe(0).y <= 10_000


def test_smoothing_cuts_diagonally_only_where_the_route_allows():
    assert waypoints(OPEN_FIELD, (), (12, 10), (9, 0)) == ((12, 10), (9, 0))
    assert waypoints(OPEN_FIELD, (), (12, 10), (9, 0), diagonal=False) == ((12, 10), (12, 0), (9, 0))


def test_smoothing_never_clips_a_corner():
    assert waypoints(tile_map("..", "#."), (), (9, 1), (10, 0)) == ((9, 1), (10, 1), (10, 0))


@pytest.mark.parametrize(
    "rows",
    [
        ("#.......##.", "..#.....##.", "....#......", "..#......#."),
        ("..#.....#..", ".......#..#", "......#....", "...#......."),
    ],
)
def test_a_walker_that_turns_at_the_edge_of_a_tile_stays_out_of_the_walls(watch, rows):
    field = watch(spec(foes=[foe(WALKER, (12, 10))], tiles=tile_map(*rows)), 1)
    while not field.battle.finished:
        row, column = ((part + 500) // 1000 for part in place(field.foe()))
        assert rows[12 - row][column] == ".", field.battle.tick
        field.to(field.battle.tick + 1)
    assert (field.result.ending, field.result.counters.leaks) == (Ending.CLEARED, 1)


def test_there_are_no_waypoints_without_a_way():
    assert waypoints(tile_map("..#.."), (), (9, 4), (9, 0)) == ()


def test_route_tiles_follow_checkpoints_and_jump_at_teleports():
    steps = (move(9, 8), RouteStep(kind=StepKind.DISAPPEAR), move(9, 2, StepKind.APPEAR))
    assert [column for _, column in route_tiles(CORRIDOR, (), route(*steps), False)] == [10, 9, 8, 2, 1, 0]


def test_checkpoints_are_visited_and_waits_kept(watch):
    field = watch(spec(foes=[foe(WALKER, route=route(move(11, 10), wait(2)))]), 60)
    assert place(field.foe()) == (11_000, 10_000)
    assert place(field.to(120).foe()) == (11_000, 10_000)
    assert field.to(125).foe().x < 10_000


def test_nothing_reaches_an_enemy_inside_a_teleport(watch):
    steps = (move(9, 9), RouteStep(kind=StepKind.DISAPPEAR), wait(3), move(9, 2, StepKind.APPEAR))
    field = watch(spec([striker()], [foe(WALKER, route=route(*steps))]), 120)
    assert (field.foe().presence, field.foes_lost) == (Presence.HIDDEN, [100])
    assert place(field.to(122).foe()) == (9000, 2000)


def test_a_patrol_goes_round_until_the_time_limit(watch):
    patrol = route(move(9, 8, StepKind.PATROL), move(9, 10, StepKind.PATROL))
    field = watch(spec(foes=[foe(WALKER, route=patrol)]), 5 * 120 + 60)
    assert field.foe().x == 8000
    assert (field.to().result.ending, field.result.counters.leaks) == (Ending.TIME_LIMIT, 1)


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        ((wait(999),), Ending.TIME_LIMIT),
        ((RouteStep(kind=StepKind.DISAPPEAR), move(9, 5)), Ending.CLEARED),
        ((RouteStep(kind=StepKind.DISAPPEAR),), Ending.CLEARED),
        ((move(13, 5),), Ending.CLEARED),
        ((move(2, 18),), Ending.CLEARED),
        ((move(-3, 99),), Ending.CLEARED),
        ((RouteStep(kind=StepKind.MOVE),), Ending.CLEARED),
        ((move(9, 10, StepKind.PATROL),), Ending.TIME_LIMIT),
    ],
    ids=[
        "long wait",
        "move unseen",
        "never appears",
        "wall",
        "no way",
        "off the map",
        "no tile",
        "patrol on the spot",
    ],
)
def test_a_sloppy_route_ends_in_one_leak(watch, steps, ending):
    result = watch(spec(foes=[foe(WALKER, route=route(*steps))])).result
    assert (result.ending, result.counters.leaks) == (ending, 1)


def test_more_destinations_than_cached_flow_fields(watch):
    steps = [move(row, column) for row in (9, 10, 11, 12) for column in range(10, -1, -1)]
    assert watch(spec(foes=[foe(kit(move_speed=10), route=route(*steps))])).result.ending == Ending.CLEARED


@pytest.mark.parametrize("kind", ["crate", "platform", "mound"])
def test_an_obstacle_sends_walkers_the_long_way(watch, kind):
    field = watch(spec(foes=[foe(WALKER)], tiles=FORK, devices=device(kind, (9, 5))), 180)
    assert field.foe().y > 10_500
    assert field.to().shown("crate") == []


def test_a_crate_in_the_only_way_is_broken(watch):
    field = watch(
        spec(foes=[foe(kit(move_speed=2, attack=400))], tiles=CORRIDOR, devices=device("crate", (9, 5)))
    )
    assert field.amounts("crate") == [600, 200, 0]
    assert field.ticks("crate") == [129, 159, 189]
    assert (field.result.tick, field.scene.crates) == (361, ())


def test_a_harmless_walker_still_gets_through_a_crate(watch):
    field = watch(spec(foes=[foe(WALKER)], tiles=CORRIDOR, devices=device("crate", (9, 5))))
    assert (len(field.shown("crate")), field.result.ending) == (10, Ending.CLEARED)


def test_mire_slows_feet_and_hands_but_not_flyers(watch):
    foes = [foe(WALKER), foe(kit(move_speed=2, flying=True))]
    field = watch(spec([unit(kit(), (9, 0))], foes, tiles=tile_map("m" * 11)), 30)
    assert (field.foe(0).x, field.foe(1).x, stat(field.unit(), "attack_speed")) == (9400, 9000, 80)


def test_terrain_lets_go_on_the_next_tile(watch):
    assert (
        stat(watch(spec(foes=[foe(WALKER)], tiles=tile_map("." * 10 + "m")), 30).foe(), "move_speed") == 2000
    )


def test_deep_water_slows_and_hurts_unless_a_raft_covers_it(watch):
    foes = [foe(WALKER), dummy((9, 3))]
    field = watch(spec(foes=foes, tiles=tile_map("w" * 11), devices=device("raft", (9, 3))), 61)
    assert (field.foes_lost, stat(field.foe(), "move_speed"), stat(field.foe(), "attack_speed")) == (
        [80, 0],
        1200,
        60,
    )


def test_infection_hurts_and_enrages(watch):
    field = watch(spec([striker(tile=(9, 0))], [dummy()], tiles=tile_map("i" + "." * 10)), 31)
    assert (field.units_lost, stat(field.unit(), "attack"), stat(field.unit(), "attack_speed")) == (
        [50],
        120,
        120,
    )


def test_smog_hides_an_operator_from_all_but_what_it_blocks(watch):
    units = [unit(kit(block=1), (9, 0))]
    assert watch(spec(units, [gunner()], tiles=tile_map("s" + "." * 10)), 1).units_lost == [0]
    assert watch(spec(units, [gunner((9, 0))], tiles=tile_map("s" + "." * 10)), 1).units_lost == [100]


def test_a_blower_helps_those_who_face_with_it_for_three_tiles(watch):
    facings = [Facing.RIGHT, Facing.LEFT, Facing.UP, Facing.RIGHT]
    units = [unit(kit(attack=100), (10, 1 + n), facing) for n, facing in enumerate(facings)]
    field = watch(spec(units, [dummy()], devices=device("blower", (10, 0))), 1)
    assert [stat(field.unit(n), "attack") for n in range(4)] == [130, 70, 100, 100]


@pytest.mark.parametrize(
    ("tile", "facing", "speed"), [((9, 11), Facing.LEFT, 3000), ((9, 7), Facing.RIGHT, 1000)]
)
def test_a_blower_speeds_or_slows_walkers(watch, tile, facing, speed):
    assert (
        stat(watch(spec(foes=[foe(WALKER)], devices=device("blower", tile, facing)), 5).foe(), "move_speed")
        == speed
    )


def test_a_blocker_holds_as_many_as_its_block_from_the_block_radius(watch):
    field = watch(spec([unit(kit(block=2), (9, 5))], [foe(WALKER, tick=n) for n in range(3)]), 200)
    assert [field.foe(n).x for n in range(3)] == [5700, 5700, 3400]


@pytest.mark.parametrize("fields", [{"flying": True}, {"huge": True}])
def test_flyers_and_huge_enemies_are_never_blocked(watch, fields):
    assert watch(spec([unit(kit(block=3), (9, 5))], [foe(kit(move_speed=2, **fields))])).result.tick == 300


def test_an_operator_off_the_road_blocks_nobody(watch):
    field = watch(spec([unit(kit(block=3), (9, 5))], [dummy((9, 5))], devices=device("platform", (9, 5))), 2)
    assert field.foe().blocker == -1


def test_a_fallen_blocker_lets_go(watch):
    brute = kit(weapon=Attack(), attack=500, move_speed=2)
    field = watch(spec([unit(kit(block=1), (9, 5))], [foe(brute, route=LANE)]))
    assert (field.ticks("damage"), field.result.tick) == ([128, 158], 330)


@pytest.mark.parametrize(("force", "mass", "x"), [(0, 0, 6750), (2, 1, 7500), (1, 2, 6000), (9, 0, 9000)])
def test_a_push_weighs_force_against_mass(watch, force, mass, x):
    push = ability("push", on="hit", target="other", amount=force)
    assert watch(spec([striker(push, tile=(9, 5))], [dummy((9, 6), mass=mass)]), 1).foe().x == x


def test_a_push_stops_at_a_wall(watch):
    push = ability("push", on="hit", target="other", amount=9)
    assert watch(spec([striker(push, tile=(9, 5))], [dummy((9, 9))]), 1).foe().x == 10_375


def test_a_pull_ends_within_the_pullers_block(watch):
    pull = ability("pull", on="hit", target="other", amount=9)
    field = watch(spec([striker(pull, tile=(9, 5), block=1)], [dummy((9, 8))]), 2)
    assert (field.foe().x, field.foe().blocker) == (5600, field.unit().id)

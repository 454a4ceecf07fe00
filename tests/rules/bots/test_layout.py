import pytest

from rules.match.specs import preview_spec
from rules.player.terrain import deploy_side, map_facing, map_tile
from sim.battle import run
from sim.grid import range_offsets
from sim.start import starting_record
from tests.rules.bots.scenes import fielded, scene
from tests.rules.tiny import operator

LANE = [(9, column) for column in range(2, 11)]
OPERATORS = {
    "wall": operator(stats={"health": 5000, "attack": 50, "block": 3}),
    "gun": operator(
        stats={"health": 500, "attack": 2000}, attack={"ranged": True, "range": ["###", "@##", "###"]}
    ),
    "nurse": operator(
        stats={"health": 500, "attack": 300}, attack={"damage": "heal", "ranged": True, "range": ["@##"]}
    ),
}


def covered(table, piece, seat=0):
    """In map coordinates."""
    side = deploy_side(table.game, table.players[seat])
    row, column = map_tile(table.pack.match.geometry, side, piece.tile)
    picture = table.pack.operators[piece.id].attack.range
    return {
        (row + up, column + across) for up, across in range_offsets(picture, map_facing(side, piece.facing))
    }


def test_a_blocker_holds_the_road_under_a_dealers_fire_and_a_healers_care(driver, kernel):
    table = scene(operators=OPERATORS)
    wall, gun, nurse = map(table.give, OPERATORS)
    playing = driver(table)
    playing.prep()
    held = (9, wall.tile[1] + 1)
    assert wall.tile in LANE
    assert held in covered(table, wall) & covered(table, gun)
    assert gun.tile not in LANE
    assert wall.tile in covered(table, nurse)
    assert run(kernel.engine, starting_record(preview_spec(table.game, table.player))).result.perfect
    assert [thought.costs for thought in playing.thoughts] == [[0]]


def test_three_layouts_are_rehearsed_while_enemies_leak_and_the_best_is_played(driver, kernel):
    table = scene(operators=OPERATORS, enemies={"grunt": {"stats": {"health": 25_000}}})
    for key in OPERATORS:
        table.give(key)
    playing = driver(table)
    playing.prep()
    [costs] = [thought.costs for thought in playing.thoughts]
    result = run(kernel.engine, starting_record(preview_spec(table.game, table.player))).result
    assert len(costs) == 3
    assert len(result.leaked) == min(costs) > 0


def test_summons_are_placed_within_their_reach(driver):
    table = scene()
    table.give("keeper"), table.give("hunter")
    driver(table).prep()
    assert sorted(piece.id for piece in table.player.board) == [
        "hunter",
        "keeper",
        "turret",
        "turret",
        "wolf",
    ]


def test_a_better_operator_takes_the_place_of_a_worse_even_from_a_full_hand(driver):
    table = scene(cap=1, operators=OPERATORS)
    table.give("archer", (12, 2))
    table.give("gun")
    table.fill(9)
    driver(table).prep()
    assert fielded(table) == ["gun"]


@pytest.mark.parametrize("seat", [0, 1])
def test_on_either_half_of_a_boss_field_dealers_reach_a_leader_that_stands_still(driver, seat):
    throne = {"throne": {"start": [4, 10]}}
    table = scene(round=14, players=2, operators=OPERATORS, routes=throne)
    gun = table.give("gun", seat=seat)
    table.players[seat].funds = 0
    driver(table, seat).prep()
    assert (4, 10) in covered(table, gun, seat)

import pytest

from rules.match.specs import preview_spec
from rules.player.terrain import deploy_side, map_facing, map_tile
from sim.battle import run
from sim.grid import range_offsets
from sim.start import starting_record
from tests.rules.bots.scenes import fielded, scene
from tests.rules.tiny import operator
from tests.sim.builders import WHOLE_FIELD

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


def test_two_layouts_are_rehearsed_while_enemies_leak_and_the_best_is_played(driver, kernel):
    table = scene(operators=OPERATORS, enemies={"grunt": {"stats": {"health": 25_000}}})
    for key in OPERATORS:
        table.give(key)
    playing = driver(table)
    playing.prep()
    [costs] = [thought.costs for thought in playing.thoughts]
    result = run(kernel.engine, starting_record(preview_spec(table.game, table.player))).result
    assert len(costs) == 2
    assert len(result.leaked) == min(costs) > 0


@pytest.mark.parametrize(
    ("trait", "beside", "in_row"),
    [
        ({"effects": [{"key": "layers", "on": ["prep_end"], "params": {"per": "neighbours"}}]}, True, None),
        ({"abilities": [{"when": "alone", "effect": "modify", "stat": "attack", "amount": 5}]}, False, None),
        ({"effects": [{"key": "layers", "on": ["prep_end"], "params": {"per": "row"}}]}, None, True),
        (
            {"effects": [{"key": "layers", "on": ["prep_end"], "params": {"needs": "row", "atMost": 1}}]},
            None,
            False,
        ),
    ],
)
def test_a_trait_that_depends_on_company_steers_placement(driver, trait, beside, in_row):
    one, other = far_sighted_pair(driver, trait, (11, 6) if beside or in_row else (12, 3))
    rows, columns = (abs(here - there) for here, there in zip(one.tile, other.tile, strict=True))
    assert beside in (None, rows + columns == 1)
    assert in_row in (None, rows == 0)


def test_an_operator_that_helps_the_ally_in_front_faces_one(driver):
    row = {"effect": "modify", "target": "ally_in_front", "stat": "attack", "amount": 5}
    one, other = far_sighted_pair(driver, {"abilities": [row]}, (11, 6))
    offset = other.tile[0] - one.tile[0], other.tile[1] - one.tile[1]
    assert offset in range_offsets(("@#",), one.facing)


def far_sighted_pair(driver, trait, start):
    """Both cover the field from anywhere, so only the first one's trait can move the other from `start`."""
    attack = {"ranged": True, "range": WHOLE_FIELD}
    strong = operator(stats={"health": 500, "attack": 5000}, attack=attack, trait={"text": ""} | trait)
    table = scene(operators={"one": strong, "other": operator(attack=attack)})
    pair = table.give("one", (12, 2)), table.give("other", start)
    driver(table).prep()
    return pair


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


@pytest.mark.parametrize(("leaks", "rehearses"), [(2, False), (3, True)])
def test_a_normal_battle_is_rehearsed_only_after_a_round_that_leaked(driver, leaks, rehearses):
    table = scene(operators=OPERATORS)
    table.give("gun")
    playing = driver(table)
    playing.prep()
    table.play_round({"leaks": leaks}).to_prep(2).give("wall")
    playing.prep()
    assert bool(playing.thoughts[-1].costs) is rehearses
    assert "wall" in fielded(table)

import msgspec
import pytest

from rules.match import intents
from rules.match.private_views import brief_view
from rules.refusal import Code
from rules.state.phases import Phase
from sim.grid import DeviceKind, Facing, Footing
from tests.rules.harness import Table, rule, to_hand, to_tile
from tests.rules.tiny import BOSS_ROUND, operator, skill, tiny_pack

RECRUITS = {f"recruit{number}": operator() for number in range(11)}
LOW_TILES = [(row, column) for row in (11, 10, 9) for column in range(3, 8)] + [(12, n) for n in range(5, 10)]


def stack(table, seat=0):
    return next(piece for piece in table.players[seat].stored() if piece.kind == "summon")


def place_summon(table, tile):
    table.act(to_tile(stack(table), tile))
    return table.player.at(tile)


@rule("board.tiles")
def test_who_may_stand_where():
    table = Table(tiny_pack(operators={"climber": operator(placement="any")})).to_prep()
    guard, archer, climber, sword = map(table.give, ["guard", "archer", "climber", "sword"])
    high, crate, water, goal, gate = (12, 2), (10, 8), (10, 9), (9, 2), (9, 10)
    for tile in (crate, water, goal, gate, (11, 10), (11, 11), (4, 5), (-10, 5), (99, 99)):
        assert table.refusal(to_tile(archer, tile)) is Code.BAD_TILE
    assert table.refusal(to_tile(guard, high)) is Code.BAD_TILE
    assert table.refusal(to_tile(sword, (9, 5))) is Code.BAD_TARGET
    assert table.refusal(intents.Move(guard.uid, intents.Destination("board", 9))) is Code.BAD_MSG
    for piece, tile in ((guard, (11, 2)), (archer, high), (archer, (12, 9)), (climber, high)):
        table.act(to_tile(piece, tile))
        assert piece.tile == tile


@rule("board.cap")
def test_eight_are_deployed_and_effects_make_it_ten():
    table = Table(tiny_pack(operators=RECRUITS)).to_prep()

    def deploy_until_full():
        for key, tile in list(zip(RECRUITS, LOW_TILES, strict=False))[len(table.player.board) :]:
            piece = table.player.hand[9] or table.give(key)
            if len(table.player.board) == table.private().deploy_cap:
                assert table.refusal(to_tile(piece, tile)) is Code.BOARD_FULL
                return len(table.player.board)
            table.act(to_tile(piece, tile))
        return None

    assert deploy_until_full() == 8
    table.context().raise_deploy_cap(at_least=9)
    table.context().raise_deploy_cap(at_least=9)
    assert deploy_until_full() == 9
    table.context().raise_deploy_cap(by=5)
    assert deploy_until_full() == 10


@rule("board.swap")
def test_pieces_trade_tiles_only_if_both_may():
    table = Table().to_prep()
    guard, archer = table.give("guard", (9, 5)), table.give("archer", (12, 2))
    assert table.refusal(to_tile(archer, (9, 5))) is table.refusal(to_tile(guard, (12, 2))) is Code.BAD_TILE
    table.act(to_tile(archer, (9, 6)))
    table.act(to_tile(archer, (9, 5)))
    assert (guard.tile, archer.tile) == ((9, 6), (9, 5))


@rule("board.swap")
def test_hand_and_board_trade_when_both_are_full():
    table = Table(tiny_pack(operators=RECRUITS)).to_prep()
    first, *_ = [table.give(key, tile) for key, tile in zip(RECRUITS, LOW_TILES[:8], strict=False)]
    guard, _ = table.give("guard"), table.fill(9)
    table.act(to_tile(guard, (11, 3)))
    assert (guard.tile, table.player.hand[9]) == ((11, 3), first)
    table.act(to_hand(guard, 9))
    assert (first.tile, table.player.hand[9]) == ((11, 3), guard)


@rule("board.withdraw")
def test_withdrawing_needs_a_hand_slot():
    table = Table().to_prep()
    guard, keeper = table.give("guard", (9, 5)), table.give("keeper", (9, 6))
    pebbles = table.fill(9)
    assert table.refusal(to_hand(guard)) is table.refusal(to_hand(guard, 0)) is Code.HAND_FULL
    table.act(to_hand(keeper))
    assert table.player.hand[9] is keeper
    for pebble in pebbles[:2]:
        table.act(intents.Destroy(pebble.uid))
    table.act(to_hand(guard, 7))
    assert table.player.hand[7:9] == [guard, None]


@rule("board.facing")
def test_a_piece_keeps_its_facing_until_it_is_turned():
    table = Table().to_prep()
    guard = table.give("guard")
    moves = [((9, 5), None), ((9, 5), Facing.UP), ((9, 6), None), ((9, 7), Facing.LEFT)]
    assert [table.act(to_tile(guard, *move)) and guard.facing for move in moves] == [
        "right",
        "up",
        "up",
        "left",
    ]
    assert table.to(Phase.COMBAT).spec().players[0].units[0].facing == "left"


@rule("board.order")
def test_operators_deploy_before_summons_from_the_top_left():
    table = Table().to_prep()
    for key, tile in (("keeper", (9, 3)), ("guard", (11, 6)), ("pike", (11, 4))):
        table.give(key, tile)
    place_summon(table, (12, 5))
    units = table.to(Phase.COMBAT).spec().players[0].units
    assert [unit.key for unit in units] == ["pike", "guard", "keeper", "turret"]


@rule("board.terrain")
def test_terrain_changes_hold_for_one_player_and_evict():
    table = Table(players=2).to_prep()
    context = table.context()
    context.set_device_active("raft", True)
    guard = table.give("guard", (10, 9))
    assert table.refusal(to_tile(table.give("guard", seat=1), (10, 9)), 1) is Code.BAD_TILE
    context.replace_devices(DeviceKind.CRATE, DeviceKind.PLATFORM)
    archer = table.give("archer", (10, 8))
    context.replace_devices(DeviceKind.RAFT, DeviceKind.PLATFORM)
    assert (guard.tile, table.player.hand[9], archer.tile) == (None, guard, (10, 8))
    assert table.tickers() == [("Guard can no longer stand there, and was withdrawn.", 0)]
    context.set_footing((10, 8), Footing.NONE)
    assert archer.tile is None
    table.to(Phase.COMBAT)
    assert [[each.kind for each in table.spec(n).devices] for n in (0, 1)] == [["platform"] * 2, ["crate"]]


@rule("board.boss")
def test_a_boss_round_moves_the_board_to_its_half():
    table = Table(players=2).to_prep(BOSS_ROUND - 1)
    for seat in (0, 1):
        for key, tile in (("guard", (11, 2)), ("pike", (11, 3)), ("archer", (9, 5))):
            table.give(key, tile, seat=seat, facing=Facing.UP if key == "pike" else Facing.RIGHT)
    [[left, right]] = table.to(Phase.ROUND_START, BOSS_ROUND).state.pairs
    assert [piece.tile for piece in table.players[left].board] == [(11, 3), (9, 5)]
    assert [piece.tile for piece in table.players[right].board] == [(9, 5)]
    assert brief_view(table.match, right).terrain.side == "bossRight"
    table.to_prep(BOSS_ROUND).give("knight", (10, 9), seat=right, facing=Facing.UP)
    fielded = table.to(Phase.FINAL_ASSAULT).spec().players
    assert [[(unit.tile, unit.facing) for unit in player.units] for player in fielded] == [
        [((4, 3), "up"), ((2, 5), "right")],
        [((3, 11), "up"), ((2, 15), "left")],
    ]


@rule("board.shared_column")
def test_the_left_player_has_a_tile_that_both_use():
    table = Table(players=2).to_prep(BOSS_ROUND)
    for seat in (0, 1):
        table.context(seat).set_footing((11, 10), Footing.LOW)
        table.give("keeper", (11, 10), seat=seat)
        table.act(to_tile(stack(table, seat), (9, 5)), seat)
    assert [len(player.units) for player in table.to(Phase.FINAL_ASSAULT).spec().players] == [2, 0]


@rule("summon.stack")
def test_summons_come_as_a_stack_and_take_no_deploy_slot():
    table = Table(tiny_pack(match={"limits": {"deployed": 1}})).to_prep()
    keeper = table.give("keeper", elite=True)
    assert table.player.stored() == [keeper]
    table.act(to_tile(keeper, (9, 5)))
    assert (stack(table).id, stack(table).count) == ("turret", 2)
    for taken_or_high in ((9, 5), (12, 2)):
        assert table.refusal(to_tile(stack(table), taken_or_high)) is Code.BAD_TILE
    place_summon(table, (10, 5)), place_summon(table, (11, 5))
    assert table.player.stored() == []
    _, *turrets = table.to(Phase.COMBAT).spec().players[0].units
    assert [(unit.owner, unit.kit.stats.health) for unit in turrets] == [(keeper.uid, 200)] * 2


@rule("summon.stack")
def test_a_board_holds_sixteen_summons():
    table = Table(tiny_pack(operators={"keeper": {"talent": {"summons": {"turret": 17}}}})).to_prep()
    table.give("keeper", (11, 2))
    for tile in LOW_TILES[:16]:
        place_summon(table, tile)
    assert table.refusal(to_tile(stack(table), LOW_TILES[16])) is Code.BOARD_FULL


@rule("summon.owner")
@pytest.mark.parametrize(
    ("mover", "to", "left_standing"),
    [
        ("keeper", (9, 7), []),
        ("keeper", (9, 6), []),
        ("guard", (9, 5), []),
        ("keeper", (10, 5), []),
        ("turret", (9, 5), [(9, 5)]),
        ("turret", (9, 6), [(11, 5), (9, 6)]),
    ],
)
def test_moving_an_operator_recalls_its_summons(mover, to, left_standing):
    table = Table().to_prep()
    pieces = {"keeper": table.give("keeper", (9, 5)), "guard": table.give("guard", (9, 6))}
    pieces["turret"], _ = place_summon(table, (10, 5)), place_summon(table, (11, 5))
    table.act(to_tile(pieces[mover], to))
    assert [piece.tile for piece in table.player.board if piece.owner] == left_standing
    assert sum(piece.count for piece in table.player.stored()) == 2 - len(left_standing)


@rule("summon.owner")
@pytest.mark.parametrize("way", ["withdrawn", "sold", "swapped"])
def test_summons_go_with_their_operator(way):
    table = Table().to_prep()
    keeper, guard = table.give("keeper", (9, 5)), table.give("guard")
    place_summon(table, (10, 5))
    table.act(
        {"withdrawn": to_hand(keeper), "sold": intents.Sell(keeper.uid), "swapped": to_tile(guard, (9, 5))}[
            way
        ]
    )
    assert "turret" not in [piece.id for piece in table.player.pieces()]


@rule("summon.reach")
def test_a_tied_summon_stays_in_its_operators_range():
    table = Table().to_prep()
    hunter = table.give("hunter", (10, 5))
    assert table.private().hand[9].tiles == ((10, 5), (10, 6))
    assert table.refusal(to_tile(stack(table), (10, 4))) is Code.BAD_TILE
    wolf = place_summon(table, (10, 6))
    assert table.refusal(to_tile(wolf, (10, 5))) is Code.BAD_TILE  # it would end up behind the hunter
    pebbles = table.fill(15)
    assert table.refusal(to_tile(hunter, (10, 5), Facing.UP)) is Code.HAND_FULL
    table.act(intents.Destroy(pebbles[14].uid))
    table.act(to_tile(hunter, (10, 5), Facing.UP))
    assert table.context().temp()[0] is wolf


@rule("summon.reach")
def test_reach_by_a_passive_skill_and_by_adjacency():
    far_sighted = {"hunter": {"skills": [skill(attack={"range": ["#@#"]})]}}
    table = Table(tiny_pack(operators=far_sighted, summons={"turret": {"reach": "adjacent"}})).to_prep()
    hunter = table.give("hunter", (10, 5))
    wolf = place_summon(table, (10, 4))
    table.act(to_tile(hunter, (10, 5), Facing.LEFT))
    assert wolf.tile == (10, 4)
    table.give("keeper", (11, 6))
    assert table.private().hand[9].tiles == ((10, 6), (11, 5), (11, 7), (12, 6))


@rule("summon.withdraw")
def test_a_withdrawn_summon_needs_its_stack_or_a_slot():
    table = Table().to_prep()
    table.give("keeper", (9, 5))
    turret, _ = place_summon(table, (10, 5)), table.fill(9)
    table.act(to_hand(turret))
    assert stack(table).count == 2
    turret, _, _ = place_summon(table, (10, 5)), place_summon(table, (11, 5)), table.fill(1)
    assert table.refusal(to_hand(turret)) is Code.HAND_FULL


@rule("summon.return", "hand.overflow")
def test_a_stack_that_overflows_is_not_lost_for_good():
    table = Table(players=2).to_prep()
    guard, keeper = table.give("guard", (9, 5)), table.give("keeper")
    table.fill(14)
    table.act(to_tile(keeper, guard.tile))
    assert table.player.waiting == [stack(table)]
    assert table.to(Phase.COMBAT, 2).context().temp() == []
    assert stack(table.to(Phase.ROUND_START, 3)).count == 2


@rule("hand.overflow")
def test_deploying_from_a_full_hand_pulls_in_from_temp():
    table = Table().to_prep()
    guard, pebbles = table.give("guard"), table.fill(10)
    table.act(to_tile(guard, (9, 5)))
    assert (table.player.hand[9], table.context().temp()) == (pebbles[9], [])


@rule("board.withdraw")
def test_withdrawing_onto_an_item_takes_a_free_slot():
    table = Table().to_prep()
    guard, sword = table.give("guard", (9, 5)), table.give("sword")
    table.act(to_hand(guard, 9))
    assert table.player.hand[8:] == [guard, sword]


@rule("board.swap", "board.cap")
@pytest.mark.parametrize("cap", [1, 2])
def test_deploying_onto_a_summon_sends_it_back_and_needs_a_deploy_slot(cap):
    table = Table(tiny_pack(match={"limits": {"deployed": cap}})).to_prep()
    table.give("keeper", (9, 5)), place_summon(table, (10, 5))
    move = to_tile(table.give("guard"), (10, 5))
    if cap == 1:
        assert table.refusal(move) is Code.BOARD_FULL
    else:
        table.act(move)
        assert [(piece.id, piece.count) for piece in table.player.stored()] == [("turret", 2)]


@rule("board.terrain", "summon.owner")
def test_an_evicted_operator_loses_its_summons():
    table = Table().to_prep()
    keeper = table.give("keeper", (9, 5))
    place_summon(table, (10, 5)), table.fill(9)
    table.context().set_footing((9, 5), Footing.HIGH)
    table.check()
    assert (table.player.board, table.player.hand[9]) == ([], keeper)


@rule("summon.reach")
def test_in_a_swap_a_tied_summon_is_judged_where_it_lands():
    table = Table(tiny_pack(operators={"hunter": {"attack": {"range": ["@##"]}}})).to_prep()
    hunter, guard = table.give("hunter", (10, 3)), table.give("guard", (10, 5))
    wolf, pike = place_summon(table, (10, 4)), table.give("pike", (9, 3))
    assert table.refusal(to_tile(pike, (10, 4))) is Code.BAD_TILE
    table.act(to_tile(wolf, (10, 5)))
    assert guard.tile == (10, 4)
    table.fill(15)
    table.act(to_tile(hunter, (10, 3), Facing.RIGHT))  # nothing is left outside, so no room is needed
    assert wolf.tile == (10, 5)


@rule("summon.owner")
def test_an_operator_may_step_onto_its_own_tied_summon():
    table = Table().to_prep()
    hunter = table.give("hunter", (10, 5))
    place_summon(table, (10, 6))
    table.act(to_tile(hunter, (10, 6)))
    assert (table.player.board, stack(table).id) == ([hunter], "wolf")


@rule("summon.stack")
def test_a_summon_has_its_operators_form_in_battle_too():
    calls = {"abilities": [{"on": "deploy", "effect": "summon", "kit": "turret", "amount": 1}]}
    table = Table(tiny_pack(operators={"keeper": {"talent": calls}}, summons={"turret": calls})).to_prep()
    table.give("keeper", (9, 6), elite=True), table.give("keeper", (9, 5)), place_summon(table, (10, 5))
    spec = table.to(Phase.COMBAT).spec()
    normal, elite, placed = spec.players[0].units
    called = [spec.kits[unit.kit.abilities[0].kit] for unit in (normal, elite)]
    assert [kit.stats.health for kit in (placed.kit, *called)] == [100, 100, 200]
    assert spec.kits[called[1].abilities[0].kit] == called[1]


@rule("board.tiles")
def test_open_ground_beside_the_board_is_no_part_of_it():
    table = Table(tiny_pack(match={"geometry": {"board": [[10, 4], [11, 7]]}})).to_prep()
    tiles = brief_view(table.match, 0).terrain.tiles["low"]
    assert tiles == tuple((row, column) for row in (10, 11) for column in (4, 5, 6, 7))


@rule("summon.reach")
def test_a_skill_that_must_be_cast_does_not_widen_the_reach():
    far_sighted = {"hunter": {"skills": [skill(kind="timed", attack={"range": ["#@#"]})]}}
    table = Table(tiny_pack(operators=far_sighted)).to_prep()
    table.give("hunter", (10, 5))
    assert table.refusal(to_tile(stack(table), (10, 4))) is Code.BAD_TILE


@rule("input.replay")
def test_a_move_is_logged_without_the_keys_of_the_other_area():
    for to, logged in (
        ({"area": "hand", "row": 10**600, "col": 10**600, "idx": 2}, {"area": "hand", "idx": 2}),
        ({"area": "board", "row": 9, "col": 5, "idx": 10**600}, {"area": "board", "row": 9, "col": 5}),
    ):
        assert msgspec.to_builtins(msgspec.convert(to, intents.Destination)) == logged

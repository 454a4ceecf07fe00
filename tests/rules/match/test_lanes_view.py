from rules.match.private_views import brief_view
from sim.grid import Facing
from tests.rules.harness import Table
from tests.rules.tiny import BOSS_ROUND, item, tiny_pack


def lanes(table, seat=0):
    return [(lane.flying, list(lane.tiles)) for lane in brief_view(table.match, seat).lanes]


def test_twelve_walkers_on_one_route_show_as_one_lane():
    assert lanes(Table().to_prep()) == [(False, [(9, column) for column in range(10, 1, -1)])]


def test_each_boss_partner_sees_their_own_half_as_the_left_one():
    """The king does not move, and so has no lane."""
    table = Table(players=2).to_prep(BOSS_ROUND)
    own = (False, [(9, column) for column in range(10, 1, -1)])
    partners = (False, [(9, column) for column in range(10, 19)])
    [(left, right)] = table.match.game.state.pairs
    assert (lanes(table, left), lanes(table, right)) == ([own, partners], [partners, own])
    entrances = [sorted(brief_view(table.match, seat).entrances) for seat in (left, right)]
    assert entrances == [[(9, 6), (9, 10)], [(9, 10), (9, 14)]]


def test_an_art_shows_its_range_for_each_facing():
    table = Table(tiny_pack(items={"sketch": item(kind="art", range=["@#"])})).to_prep()
    table.give("sketch"), table.give("sword")
    ranges = {piece.id: piece.ranges for piece in table.private().hand if piece}
    assert (ranges["sketch"][Facing.UP], ranges["sword"]) == (((0, 0), (1, 0)), None)

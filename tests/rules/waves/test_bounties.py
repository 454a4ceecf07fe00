from msgspec.structs import replace

from rules.pack.world import BountyHost
from rules.waves import BountyEnemies, with_bounties
from sim.spec import Route
from tests.rules.waves.world import FLYERS, ROUTES, action, pack_with, routes_taken, timetable, wave_of

ROUND = (
    action("elite", route="upper", delay=50),
    action("normal", 2, delay=10, interval=6),
    action("normal", delay=60, route="upper"),
    action("flying_normal", 2, delay=20, interval=4, route="air"),
)
BOSS_ROUND = (action("boss", route="throne"), action("elite", route="left"), action("elite", route="right"))


def test_a_walker_joins_the_first_normal_action_which_is_timed_afresh():
    pack = pack_with(*ROUND)
    wave = with_bounties(pack, wave_of(pack), [BountyEnemies("prize", 1, 3, seat=2)])
    assert timetable(wave) == [(10, "grunt"), (14, "prize"), (18, "grunt"), (50, "brute"), (60, "grunt")]
    assert routes_taken(wave, "prize") == {ROUTES["lower"]}
    assert [(spawn.coins, spawn.source) for spawn in wave.spawns(0)[:2]] == [(0, 0), (3, 2)]
    assert wave_of(pack).total == 4


def test_an_action_left_empty_this_round_still_hosts_its_class():
    pack = pack_with(*ROUND)
    flyer = with_bounties(pack, wave_of(pack), [BountyEnemies("hawk", 2, 1, seat=0)])
    assert [entry for entry in timetable(flyer) if entry[1] == "hawk"] == [(20, "hawk"), (24, "hawk")]
    assert routes_taken(flyer, "hawk") == {ROUTES["air"]}
    walker = with_bounties(pack, wave_of(pack, FLYERS), [BountyEnemies("prize", 1, 1, seat=0)])
    assert timetable(walker)[0] == (10, "prize")


def test_several_bounties_share_one_window():
    pack = pack_with(action("normal", 2, interval=10))
    bounties = [BountyEnemies("prize", 2, 1, seat=0), BountyEnemies("brute", 1, 5, seat=0)]
    wave = with_bounties(pack, wave_of(pack), bounties)
    assert timetable(wave) == [(0, "grunt"), (4, "prize"), (8, "prize"), (12, "brute"), (16, "grunt")]


def test_without_a_normal_action_the_first_one_hosts():
    pack = pack_with(action("special", route="upper"), action("elite"))
    wave = with_bounties(pack, wave_of(pack), [BountyEnemies("hawk", 1, 1, seat=0)])
    assert routes_taken(wave, "hawk") == {ROUTES["upper"]}


def test_on_a_boss_field_a_bounty_goes_to_its_owners_half_and_never_with_the_leader():
    pack = pack_with(*BOSS_ROUND)
    bounties = [BountyEnemies("prize", 1, 1, seat=0), BountyEnemies("grunt", 1, 1, seat=1, right_half=True)]
    wave = with_bounties(pack, wave_of(pack, round=14, players=2), bounties)
    assert routes_taken(wave, "prize") == {ROUTES["left"]}
    assert routes_taken(wave, "grunt") == {ROUTES["right"]}


def test_a_half_that_no_escort_walks_gets_a_mirrored_route():
    pack = pack_with(*BOSS_ROUND[:2])
    wave = with_bounties(pack, wave_of(pack, round=14), [BountyEnemies("prize", 1, 1, 1, right_half=True)])
    assert routes_taken(wave, "prize") == {Route(start=(2, 10), end=(2, 18))}


def test_a_pack_can_have_the_very_first_action_host_whatever_its_route():
    pack = pack_with(action("flying_elite", route="air"), action("elite", route="upper"))
    official = replace(pack, waves=replace(pack.waves, bounty_host=BountyHost.FIRST))
    for rules, route in ((pack, "upper"), (official, "air")):
        wave = with_bounties(rules, wave_of(rules), [BountyEnemies("prize", 1, 1, seat=0)])
        assert routes_taken(wave, "prize") == {ROUTES[route]}

from collections import Counter

from rules.waves import BountyEnemies, preview, with_bounties
from tests.rules.waves.world import LOWER, UPPER, action, opening, pack_with, wave_of


def previewed(*actions, round=1):
    pack = pack_with(*actions)
    return preview(pack, opening(), wave_of(pack, round=round))


def rows(shown, enemy):
    return {model.tile[0] for model in shown.models if model.enemy == enemy}


def test_one_entry_an_action_by_gate_and_time():
    shown = previewed(
        action("normal", 3, delay=9),
        action("elite", 4, delay=2),
        action("prize", route="upper"),
        action("flying_normal"),
    )
    listed = [
        (gate.gate, [(one.enemy, one.count, one.elite) for one in gate.entries]) for gate in shown.gates
    ]
    assert listed == [(UPPER, [("prize", 1, False)]), (LOWER, [("brute", 2, True), ("grunt", 3, False)])]
    assert shown.total == len(shown.models) == 6


def test_each_gate_has_its_zone_of_the_pen():
    shown = previewed(action("grunt", 20), action("prize", 20, route="upper"))
    assert rows(shown, "grunt") <= {14, 15}
    assert rows(shown, "prize") <= {17, 18}


def test_models_fill_a_zone_row_by_row_around_its_anchor():
    tiles = [model.tile for model in previewed(action("grunt", 13)).models]
    assert tiles == [(14, column) for column in range(7, 14)] + [(15, column) for column in range(8, 14)]


def test_past_fifty_models_only_normal_enemies_are_thinned():
    shown = previewed(action("grunt", 79), action("brute", 20), action("prize"))
    assert Counter(model.enemy for model in shown.models) == {"grunt": 40, "brute": 20, "prize": 1}
    assert shown.total == 100


def test_a_boss_round_shows_the_leader_in_the_same_pen():
    shown = previewed(action("boss", route="throne"), action("prize", route="right"), round=14)
    assert [entry.enemy for gate in shown.gates for entry in gate.entries if entry.boss] == ["boss"]
    assert (rows(shown, "boss"), rows(shown, "prize")) == ({14}, {17})


def test_a_gate_below_every_zone_takes_the_whole_pen():
    assert rows(previewed(action("grunt", 26, route="left")), "grunt") == {14, 15, 17, 18}


def test_a_bounty_has_its_own_entry():
    pack = pack_with(action("normal", 2))
    wave = with_bounties(pack, wave_of(pack), [BountyEnemies("grunt", 1, 2, seat=0)])
    (gate,) = preview(pack, opening(), wave).gates
    assert [(entry.count, entry.bounty) for entry in gate.entries] == [(2, False), (1, True)]

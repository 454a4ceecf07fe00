from collections import Counter

import pytest
from msgspec.structs import replace

from rules.loading.load import load_pack
from rules.pack.world import EnemyType
from rules.rng import Rng, seed_from_number
from rules.waves import draw_opening


def openings(count, mode="coop-HARD", pack=None):
    streams = (Rng.stream(seed_from_number(seed), "waves") for seed in range(count))
    return [draw_opening(pack or load_pack(), mode, rng) for rng in streams]


def test_three_types_take_three_rounds_each_and_special_the_other_six():
    for drawn in openings(50):
        assert len(set(drawn.types)) == 3
        assert Counter(pick.type for pick in drawn.picks) == {EnemyType.SPECIAL: 6} | dict.fromkeys(
            drawn.types, 3
        )


def test_every_type_can_fall_on_every_round():
    seen = {(round, pick.type) for drawn in openings(300) for round, pick in enumerate(drawn.picks)}
    assert len(seen) == 15 * 7


def test_rounds_to_seven_draw_from_the_first_half():
    entries = load_pack().wave_entries.values()
    for drawn in openings(50):
        for round, pick in enumerate(drawn.picks, 1):
            assert any(
                (entry.type, entry.special, entry.first_half) == (pick.type, pick.special, round <= 7)
                and pick.normal in entry.normal
                and pick.elite in entry.elite
                for entry in entries
            )


def test_an_inactive_enemy_is_never_the_special_one_but_still_comes_along():
    pack = load_pack()
    mode = replace(pack.mode_waves["coop-HARD"], inactive_enemies=("berserker",))
    picks = [
        pick
        for drawn in openings(100, pack=replace(pack, mode_waves={"coop-HARD": mode}))
        for pick in drawn.picks
    ]
    assert all(pick.special != "berserker" for pick in picks)
    assert any(pick.elite == "berserker" for pick in picks)


def test_entries_stages_and_leaders_are_drawn_by_weight():
    pack = load_pack()

    def favouring(table, *favourites):
        return {key: replace(entry, weight=10**8 if key in favourites else 1) for key, entry in table.items()}

    pack = replace(
        pack,
        stages=favouring(pack.stages, "smelter"),
        leaders=favouring(pack.leaders, "pale_fencer", "world_root"),
        wave_entries=favouring(pack.wave_entries, "early_lancer"),
    )
    for drawn in openings(20, pack=pack):
        assert (drawn.stage, drawn.leader, drawn.hidden_leader) == ("smelter", "pale_fencer", "world_root")
        assert {pick.special for pick in drawn.picks[:7] if pick.type is EnemyType.SPECIAL} <= {"lancer"}


@pytest.mark.parametrize(
    ("mode", "stages", "hidden"), [("solo-FUNNY", 1, 0), ("coop-NORMAL", 8, 3), ("coop-ABYSS", 7, 3)]
)
def test_a_mode_draws_its_own_stages_and_a_hidden_leader_only_with_a_hidden_round(mode, stages, hidden):
    drawn = openings(150, mode)
    assert len({one.stage for one in drawn}) == stages
    assert len({one.leader for one in drawn}) == 7
    assert len({one.hidden_leader for one in drawn} - {None}) == hidden


def test_the_same_stream_draws_the_same_opening():
    assert openings(5) == openings(5)
    assert len(set(openings(5))) == 5

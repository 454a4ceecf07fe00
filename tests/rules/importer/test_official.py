"""On a copy of the official tables, with the expected values in a folder beside it."""

import json

import pytest
from typer.testing import CliRunner

from referee.cli import app
from rules.pack.world import EnemyType
from rules.rng import Rng, seed_from_number
from rules.waves import draw_opening, round_wave
from sim.grid import DeviceKind
from sim.kits import Rank

# Enemies on a board in rounds 1 to 13 of the official co-op NORMAL mode, on average.
AVERAGES = (4.7, 7.7, 7.7, 10.3, 20.0, 23.2, 26.2, 18.2, 20.3, 22.2, 23.6, 35.0, 37.5)


@pytest.mark.parametrize(
    ("command", "name", "cells"), [("waves", "wave_counts", 429), ("lanes", "lanes", 16)]
)
def test_the_command_gives_the_expected_table(gamedata, official_folder, command, name, cells):
    path = gamedata.parent / "expected" / f"{name}.json"
    if not path.exists():
        pytest.skip(f"there is no {path}")
    printed = json.loads(
        CliRunner().invoke(app, ["pack", command, "--pack", str(official_folder), "--json"]).stdout
    )
    assert printed == json.loads(path.read_text())
    assert sum(map(len, printed.values())) == cells


def test_four_thousand_matches_meet_the_official_averages(official_pack):
    totals = [0] * len(AVERAGES)
    for seed in range(4000):
        opening = draw_opening(official_pack, "coop-NORMAL", Rng.stream(seed_from_number(seed), "waves"))
        for index in range(len(totals)):
            totals[index] += round_wave(official_pack, "coop-NORMAL", opening, index + 1).total
    assert [total / 4000 for total in totals] == pytest.approx(AVERAGES, abs=0.5)


def test_special_enemies_fly_in_their_own_type_alone(official_pack):
    for entry in official_pack.wave_entries.values():
        assert official_pack.enemies[entry.special].flying == (entry.type is EnemyType.FLY)


def test_stages_have_their_terrain_and_devices(official_pack):
    stages = official_pack.stages.values()
    assert set("mswi^=IO") <= {mark for stage in stages for row in stage.tiles for mark in row}
    assert {device.kind for stage in stages for device in stage.devices} == set(DeviceKind)
    listed = {key for mode in official_pack.mode_waves.values() for key in mode.stages}
    assert listed == {key for key, stage in official_pack.stages.items() if stage.weight}


def test_a_leader_is_huge_or_roams_both_halves_of_a_pairs_field(official_pack):
    pack = official_pack
    for leader in pack.leaders.values():
        actions = [one for one in pack.templates[leader.pair_template].actions if one.enemy == leader.enemy]
        visited = [step.tile[1] for one in actions for step in pack.routes[one.route].steps if step.tile]
        assert pack.enemies[leader.enemy].huge or min(visited) < 10 < max(visited)
    assert any(enemy.rank is Rank.PART for enemy in pack.enemies.values())

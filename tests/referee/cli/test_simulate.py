"""`referee simulate`, `balance` and `bench`."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from referee.cli import app
from referee.cli.trials import DifficultyName, ModeName
from rules.invariants import Checker
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty

pytestmark = pytest.mark.usefixtures("kernel")


def referee(line, status=0):
    result = CliRunner().invoke(app, line.split())
    assert result.exit_code == status, result.output
    return result


def report(line, status=0):
    return json.loads(referee(f"{line} --json", status).stdout)


def test_the_options_name_the_rules_modes_and_difficulties():
    assert (list(ModeName), list(DifficultyName)) == (list(GameMode), list(Difficulty))


def test_the_digest_is_the_same_under_any_hash_seed_and_number_of_workers():
    line = "simulate --players 2 --difficulty hard --seeds 2"
    expected = report(line)
    assert (expected["matches"], expected["violations"]) == (2, 0)
    for hash_seed, jobs in (("1", "1"), ("2", "2")):
        command = [sys.executable, "-c", "from referee.cli import main; main()", *line.split(), "--json"]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "REFEREE_JOBS": jobs}
        assert json.loads(subprocess.check_output(command, env=environment, timeout=120)) == expected


def test_the_digest_covers_every_match():
    ranges = ("--seeds 1", "--seeds 2", "--seeds 1 --first-seed 2")
    assert len({report(f"simulate --mode solo --difficulty FUNNY {each}")["digest"] for each in ranges}) == 3


def test_a_violation_is_named_once_and_sets_the_exit_status(monkeypatch):
    monkeypatch.setattr(Checker, "check", lambda self: ["seat 0: funds are negative"])
    found = report("simulate --mode solo --difficulty FUNNY --check", status=1)
    assert (found["violations"], found["faults"]) == (1, ["seed 1, round 0: seat 0: funds are negative"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate --mode solo --players 2", "--players is 1 in solo mode"),
        ("simulate --players 0", "from 1 to 4"),
        ("simulate --seeds 0", "--seeds"),
        ("simulate --difficulty EASY", "--difficulty"),
        ("simulate --pack no-such-folder", "no-such-folder"),
        ("balance --plot plot.txt", ".png"),
        ("balance --plot no-such-folder/plot.png", "no folder"),
        ("bench --only nothing", "battle"),
    ],
)
def test_bad_usage_names_its_cause(line, cause):
    assert cause in referee(line, status=2).stderr


def test_balance_gives_a_row_a_round_as_text_json_and_an_image(tmp_path):
    line = "balance --mode solo --difficulty FUNNY --seeds 3"
    rounds = report(line)["rounds"]
    assert [each["round"] for each in rounds] == list(range(1, 10))
    assert [each["bossShare"] is not None for each in rounds] == [False] * 8 + [True]
    text = referee(f"{line} --plot {tmp_path / 'plot.png'}").stdout
    assert f"{rounds[0]['life']:.1f}" in text
    assert "━" in text
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_bench_plays_fresh_seeds_unless_told_one():
    first = report("bench --only battle --only bots --matches 1")
    again = report(f"bench --only battle --matches 1 --seed {first['seed']}")
    assert first["battle"]["usPerTick"] > 0
    assert first["bots"]["cpuMsPerMatch"] > 0
    assert again["battle"]["ticks"] == first["battle"]["ticks"] > 1000
    assert "bots" not in again

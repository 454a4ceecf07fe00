"""Matches of one release, opened by another."""

import csv
import json

import pytest
from msgspec.structs import replace

from referee.record.version import HASH_OF_REVISION_1, rules_version
from rules.match import prep
from tests.referee.record.helpers import answer, command
from tests.releases import edit, release, run
from tools.alterations import disputed_match
from tools.recording import Recording

__all__ = ["release"]


AUDIT = "from referee.cli import main; main()"


def test_a_match_keeps_its_verdicts_after_kernel_stats_and_rules_change(recorder, release):
    match = disputed_match(recorder)
    (before,) = answer("audit", match, home=recorder.home)
    edit(release / "sim/kernel/limits.py", r"^CHECKPOINT_TICKS = 60", "CHECKPOINT_TICKS = 30")
    for path in (release / "rules/data/operators").glob("*.toml"):
        edit(path, r"\battack = (\d+)", r"attack = 1\1")
    edit(release / "rules/rng.py", r"\Z", "# A comment.\n")
    arguments = "audit", match, "--home", recorder.home, "--json"
    (same_play,) = json.loads(run(release, AUDIT, *arguments))
    done = same_play["coverage"]
    assert (same_play["outcome"], done["sameRules"]) == ("verified", True)
    assert done["onStoredKernel"] == done["battlesDerived"] == before["coverage"]["battles"] > 0
    assert b"kernel   NOT this release's" in run(release, AUDIT, *arguments[:-1])

    edit(release / "rules/match/match.py", r'f"shop:\{index\}"', 'f"store:{index}"')
    assert json.loads(run(release, AUDIT, *arguments, status=1))[0]["outcome"] == "fault"
    edit(release / "rules/revision.py", r"^REVISION = ", "REVISION = 1 + ")
    (after,) = json.loads(run(release, AUDIT, *arguments, status=3))
    assert (after["outcome"], after["ok"], after["findings"]) == ("incomplete", False, [])
    assert (after["verdicts"], after["accusations"]) == (before["verdicts"], before["accusations"])
    assert after["coverage"]["battlesRerun"] == done["battles"]


@pytest.mark.parametrize(
    ("claim", "outcome", "status"),
    [
        (rules_version(), "fault", 1),
        (HASH_OF_REVISION_1, "incomplete", 3),
        ("0123456789abcdef", "incomplete", 3),
        ("1", "incomplete", 3),
        ("99", "incomplete", 3),
        (f"{rules_version()}; dice 1.4", "incomplete", 3),
    ],
)
def test_a_server_that_favours_a_seat_is_never_verified(recorder, monkeypatch, claim, outcome, status):
    def start_generous_round(game):
        start_round(game)
        game.state.players[0].funds += 7

    recorder.content = replace(recorder.content, release=replace(recorder.content.release, rules=claim))
    with monkeypatch.context() as patch:
        start_round = prep.start_round
        patch.setattr(prep, "start_round", start_generous_round)
        match = Recording(recorder).rounds(3).seal().id
    (report,) = answer("audit", match, home=recorder.home, status=status)
    assert (report["outcome"], report["ok"]) == (outcome, False)
    assert outcome.upper() in command("audit", "--all", home=recorder.home, status=status).stdout
    (row,) = csv.DictReader(
        command("audit", match, "--csv", home=recorder.home, status=status).stdout.splitlines()
    )
    assert (row["outcome"], row["ok"]) == (outcome, "false")


def test_a_later_format_is_named_and_not_guessed_at(recorder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("referee.record.logged.FORMAT", 99)
        match = Recording(recorder).rounds(0).seal().id
    assert "format 99" in command("audit", match, home=recorder.home, status=1).stdout

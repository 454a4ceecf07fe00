"""Matches of one release, opened by another."""

import json

from tests.referee.record.helpers import answer, command
from tests.releases import edit, release, run
from tools.alterations import disputed_match
from tools.recording import Recording

__all__ = ["release"]


def test_a_match_keeps_its_verdicts_after_kernel_stats_and_rules_change(studio, release):
    match = disputed_match(studio)
    (before,) = answer("audit", match, home=studio.home)
    edit(release / "sim/kernel/limits.py", r"^CHECKPOINT_TICKS = 60", "CHECKPOINT_TICKS = 30")
    for path in (release / "rules/data/operators").glob("*.toml"):
        edit(path, r"\battack = (\d+)", r"attack = 1\1")
    edit(release / "rules/match/match.py", r'f"shop:\{index\}"', 'f"store:{index}"')
    arguments = "audit", match, "--home", studio.home, "--json"
    (after,) = json.loads(run(release, "from referee.cli import main; main()", *arguments))
    assert after["ok"]
    assert (after["verdicts"], after["accusations"]) == (before["verdicts"], before["accusations"])
    done = after["coverage"]
    assert done["onStoredKernel"] == done["battlesRerun"] == before["coverage"]["battles"] > 0
    assert done["inputsReplayed"] < done["inputs"]
    assert "chain and seal only" in after["notes"][0]


def test_the_rules_version_follows_the_rules_and_not_the_bots(release):
    def version():
        return run(release, "from referee.record.version import rules_version; print(rules_version())")

    first = version()
    edit(release / "rules/bots/bot.py", r"\Z", "CHANGED = 1\n")
    rng = release / "rules/rng.py"
    rng.write_bytes(rng.read_bytes().replace(b"\n", b"\r\n"))
    assert version() == first
    edit(rng, r"digest_size=16", "digest_size=17")
    second = version()
    edit(release / "referee/authority/evidence.py", r"\Z", "CHANGED = 1\n")
    assert len({first, second, version()}) == 3


def test_a_later_format_is_named_and_not_guessed_at(studio, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("referee.record.logged.FORMAT", 2)
        match = Recording(studio).rounds(0).seal().id
    assert "format 2" in command("audit", match, home=studio.home, status=1).stdout

"""Matches stored in format 1. If this fails, mend the code: the files stand for users' own."""

import json
import shutil
from pathlib import Path

from tests.referee.record.helpers import answer, command

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1"


def test_format_1_still_opens_whole(tmp_path):
    home = shutil.copytree(FORMAT_1, tmp_path / "home")
    expected = json.loads((FORMAT_1 / "expected.json").read_text())
    trust = "--key", expected["key"], "--receipt", FORMAT_1 / "receipt.json"
    reports = answer("audit", expected["match"], FORMAT_1 / "sealed.match", *trust, home=home)
    for report in reports:
        assert (report["ok"], report["receiptChecked"], report["disputes"]) == (True, True, 1)
        assert report["verdicts"] == expected["verdicts"]
        assert report["coverage"]["battlesRerun"] == expected["battles"]
    assert [each["ok"] for each in answer("audit", "--all", home=home)] == [True] * 3
    assert len(answer("matches", home=home)) == 3
    (case,) = answer("disputes", home=home)
    assert [each["ruling"]["decision"] for each in case["rulings"]] == ["upheld", "rejected"]
    assert "contradicts the player" in command("disputes", "replay", case["id"], home=home).stdout

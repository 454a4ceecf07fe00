"""Keeps docs/rules.md and the tests in step."""

import re
from pathlib import Path

from rules.loading.load import load_pack
from tests.rules.harness import rule

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "rules.md").read_text(encoding="utf-8")


def test_every_rule_has_a_test_and_every_test_names_a_real_rule():
    labels = re.findall(r"^(?:- )?`([a-z]+\.[a-z_]+)` [A-Z`]", MANUAL, re.MULTILINE)
    marks = [
        mark for file in HERE.rglob("test_*.py") for mark in re.findall(r"@rule\((.*)\)", file.read_text())
    ]
    assert len(labels) == len(set(labels))
    assert set(labels) == {label for mark in marks for label in re.findall(r'"([a-z._]+)"', mark)}


def test_no_rule_lacks_a_label():
    assert re.findall(r"^- [^`].*", MANUAL, re.MULTILINE) == []


@rule("mode.numbers")
def test_the_bundled_modes_have_the_numbers_of_the_manual():
    pack = load_pack()
    prep = (65, 65, 65, 95, 95, 100, 105, 105, 125, 125, 125, 125, 150, 195)
    combat = (45, 45, 55, 55, 55, 70, 85, 85, 95, 95, 115, 115, 115)
    usual = ((5, 8, 11, 12, 13), (3, 4, 4, 5, 5, 5), 3, 4, True, combat)
    expected = {
        "solo-FUNNY": (prep[:9], (), (1, 1, 5, 8, 10), (3, 4, 4, 4, 4, 5), 0, 1, False, combat[:8]),
        "coop-FUNNY": (prep, (3, 9), (5, 8, 10, 11, 11), (3, 4, 4, 4, 4, 5), 0, 1, False, combat),
        "solo-NORMAL": ((*prep, 195), (6, 9), *usual),
        "coop-NORMAL": ((*prep, 195), (3, 6, 9), *usual),
    } | dict.fromkeys(
        ["solo-HARD", "coop-HARD", "solo-ABYSS", "coop-ABYSS"], ((*prep, 215), (3, 9, 11), *usual)
    )
    assert {
        key: (
            mode.prep_seconds,
            tuple(each.round for each in mode.card_rounds),
            mode.level_prices,
            mode.operator_slots,
            mode.core_bans,
            mode.addon_bans,
            mode.hidden_round,
            pack.mode_waves[key].combat_seconds,
        )
        for key, mode in pack.modes.items()
    } == expected
    assert all(len(each.templates) == len(each.combat_seconds) for each in pack.mode_waves.values())

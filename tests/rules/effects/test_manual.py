"""docs/effects.md: its worked example runs, and its tables leave nothing out."""

import re
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from rules.effects.builtin import HANDLERS
from rules.effects.builtin.measures import Measure
from rules.effects.context import Context
from rules.effects.installed import installed_registry
from rules.loading.load import PackError, bundled_folder, load_pack
from rules.pack.roster import Band, Hook
from tests.rules.effects.table import quiet_pack, sit_down

PAGE = (Path(__file__).parents[3] / "docs" / "effects.md").read_text(encoding="utf-8")
_, PROJECT, MODULE, BAND = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def installed_example(tmp_path, monkeypatch):
    """Laid out as an installer leaves it: the module, and the metadata that names its entry point."""
    project = tomllib.loads(PROJECT)["project"]
    [(group, entries)] = project["entry-points"].items()
    [(name, target)] = entries.items()
    info = tmp_path / "winning_streak-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")
    (tmp_path / "winning_streak.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    installed_registry.cache_clear()
    yield
    sys.modules.pop("winning_streak", None)
    installed_registry.cache_clear()


def test_the_example_handler_is_found_by_its_entry_point(installed_example):
    bands = msgspec.convert(tomllib.loads(BAND)["bands"], dict[str, Band])
    me, extra = sit_down("hot_hand", pack=replace(quiet_pack(), bands=bands)), []
    for income, leaks in zip((5, 6, 7, 8, 9), (0, 0, 0, 1, 0), strict=True):
        me.next_round(leaks)
        extra.append(me.player.funds - income)
    assert extra == [1, 2, 2, 0, 1]


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("WinningStreak = WinningStreak()", "must be a subclass of Handler"),
    ],
)
def test_a_broken_package_is_named_with_its_cause(installed_example, tmp_path, flaw, cause):
    (tmp_path / "winning_streak.py").write_text(f"{MODULE}\n{flaw}\n")
    with pytest.raises(PackError, match=f"entry point winning_streak:register: .*{cause}"):
        load_pack(bundled_folder())


def test_every_hook_handler_param_measure_and_helper_is_listed():
    params = {name for handler in HANDLERS.values() for name in handler.__struct_encode_fields__}
    helpers = {name for name in dir(Context) if not name.startswith("_")}
    assert {*Hook, *HANDLERS, *params, *Measure, *helpers} - set(re.findall(r"`(\w+)", PAGE)) == set()

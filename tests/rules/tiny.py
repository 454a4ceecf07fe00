"""A pack small enough to work out by hand. Everything here is written as in a pack file."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from rules.loading.load import bundled_folder
from rules.pack.schema import Pack, mode_id
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty

MODES = [mode_id(mode, difficulty) for mode in GameMode for difficulty in Difficulty]
BOSS_ROUND = 4


def fighter(name="Fighter", **fields):
    """1,000 health and 100 attack, doubled as an elite. It strikes its own tile and the next."""
    return {
        "name": name,
        "role": "guard",
        "stats": {"health": 1000, "attack": 100, "block": 1},
        "elite": {"health": 200, "attack": 200},
        "attack": {"range": ["@#"]},
        "skills": [skill()],
    } | fields


def skill(**fields):
    return {"name": "Skill", "text": "Nothing.", "kind": "passive"} | fields


def operator(name="Operator", tier=1, bonds=(), effects=None, **fields):
    """`effects` are its trait's."""
    trait = {"trait": {"text": "A trait.", "effects": effects}} if effects else {}
    return fighter(name, tier=tier, bonds=list(bonds), **trait, **fields)


def item(*effects, kind="equipment", **fields):
    return {
        "name": "Item",
        "text": "An item.",
        "kind": kind,
        "tier": 1,
        "price": 1,
        "effects": effects,
    } | fields


def card(family="tactic", **fields):
    return {"name": "Card", "text": "A card.", "family": family} | fields


def bond(*thresholds, **fields):
    return {"name": "Bond", "text": "A bond.", "thresholds": thresholds} | fields


def every_mode(**fields):
    return dict.fromkeys(MODES, fields)


def _summoner(name, **summons):
    return operator(name, 2, talent={"name": "Talent", "text": "Summons.", "summons": summons})


_CONTENT = {
    "operators": {
        "guard": operator("Guard", 1, ["steel"]),
        "pike": operator("Pike", 1, ["steel"]),
        "archer": operator("Archer", 1, ["wind"], role="sniper", attack={"ranged": True, "range": ["@##"]}),
        "knight": operator("Knight", 2, ["steel", "wind"]),
        "keeper": _summoner("Keeper", turret=2),
        "hunter": _summoner("Hunter", wolf=1),
        "captain": operator("Captain", 3),
    },
    "modes": every_mode(
        hiddenRound=True,
        prepSeconds=[60, 70, 80, 90, 100],
        levelPrices=[5, 8, 11, 12, 13],
        operatorSlots=[3, 4, 4, 5, 5, 5],
        coreBans=0,
        addonBans=0,
        rewardPercent=150,
        trophies=[0, 1, 2, 3, 4],
        hiddenTrophies=9,
    ),
    "modeWaves": every_mode(stages=["yard"], templates=["round"] * 3, combatSeconds=[40, 50, 60]),
}


def _merged(base, changes):
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


@cache
def _tables():
    files = [bundled_folder() / name for name in ("match.toml", "battle.toml", "world/waves.toml")]
    tables = _CONTENT
    for file in (*files, Path(__file__).with_name("tiny_pack.toml")):
        tables = _merged(tables, tomllib.loads(file.read_text()))
    return tables


def tiny_pack(**changes):
    """`changes` are merged in table by table: `tiny_pack(operators={"guard": {"copies": 1}})`."""
    return msgspec.json.decode(msgspec.json.encode(_merged(_tables(), changes)), type=Pack)

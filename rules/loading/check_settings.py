"""Checks of the match's numbers and the modes."""

from collections.abc import Iterator
from itertools import product

from rules.loading.draft import Draft, within
from rules.pack.problems import Finding, Key
from rules.pack.schema import mode_id
from rules.pack.settings import GameMode, MatchRules, Mode
from rules.pack.world import Difficulty
from sim.grid import COLUMNS
from sim.kernel.limits import MAX_PLACED, MAX_PLAYERS

MODES = tuple(mode_id(mode, difficulty) for mode, difficulty in product(GameMode, Difficulty))
MOST_SLOTS = 50  # of a hand, a shop, an offer or a merge
FIELD_ROWS = range(9, 13)
BOSS_ROWS = range(6)
FIELDS = "rows 9 to 12, and 0 to 5 in a boss round"
_UNSIGNED_TABLES = ("match", "modes", "rewards", "tickers", "trainings")
_SIGNED_KEYS = ("geometry", "priority")


def settings_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    for table in _UNSIGNED_TABLES:
        yield from _negatives((table,), draft.tree.tables.get(table))
    for table in ("modes", "modeWaves"):
        listed = draft.tree.tables.get(table)
        if isinstance(listed, dict):
            for name in listed:
                if name not in MODES:
                    yield (table, name), f"is not one of {', '.join(MODES)}"
            if draft.tree.whole:
                yield from (((table, name), "is missing") for name in MODES if name not in listed)
    if pack.battle:
        yield from within(("battle", "fastestAttack"), pack.battle.fastest_attack, pack.battle.slowest_attack)
    if pack.match:
        yield from _economy_findings(pack.match)
        yield from _limit_findings(pack.match)
        yield from geometry_findings(pack.match)
        yield from draft.reference(("match", "defaultBand"), pack.match.default_band, "bands")
    for name, mode in pack.modes.items():
        yield from _mode_findings(draft, name, mode)


def _negatives(key: Key, value: object) -> Iterator[Finding]:
    if isinstance(value, int | float):
        yield from within(key, value, 0)
    elif isinstance(value, dict | list) and len(key) < 8:
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            if name not in _SIGNED_KEYS:
                yield from _negatives((*key, name), item)


def _economy_findings(match: MatchRules) -> Iterator[Finding]:
    key, economy = ("match", "economy"), match.economy
    for name, values in (("income", economy.income), ("prices", economy.prices)):
        if not values:
            yield (*key, name), "is empty"
    for name, values in (("copies", economy.copies), ("itemStock", economy.item_stock)):
        if len(values) != len(economy.prices):
            yield (*key, name), f"has {len(values)} tiers, but prices has {len(economy.prices)}"
    yield from within((*key, "coopCopiesFactor"), economy.coop_copies_factor, 1)
    yield from within((*key, "mergeCount"), economy.merge_count, 2, MOST_SLOTS)
    yield from within((*key, "itemMergeCount"), economy.item_merge_count, 2, MOST_SLOTS)
    yield from within((*key, "rewardChoices"), economy.reward_choices, 1, MOST_SLOTS)
    yield from within((*key, "itemSlots"), economy.item_slots, 0, MOST_SLOTS)


def _limit_findings(match: MatchRules) -> Iterator[Finding]:
    key, limits = ("match", "limits"), match.limits
    yield from within((*key, "hand"), limits.hand, 1, MOST_SLOTS)
    yield from within((*key, "temp"), limits.temp, 1, MOST_SLOTS)
    yield from within((*key, "deployed"), limits.deployed, 1, MAX_PLACED)
    yield from within(
        (*key, "mostDeployed"), limits.most_deployed, min(limits.deployed, MAX_PLACED), MAX_PLACED
    )
    yield from within((*key, "equipment"), limits.equipment, 1, MOST_SLOTS)
    yield from within((*key, "helpers"), limits.helpers, 0, MAX_PLAYERS)
    yield from within((*key, "effectDepth"), limits.effect_depth, 1, 20)
    yield from within(("match", "boss", "soloPoolPercent"), match.boss.solo_pool_percent, 1, 1000)
    # Nothing else ends a boss round in which neither side can hurt the other.
    yield from within(("match", "boss", "overtimeDrain"), match.boss.overtime_drain, 1)
    for mode in GameMode:
        if mode not in match.draft_cards:
            yield ("match", "draftCards", mode), "is missing"
        if mode not in match.boss.hidden_layers:
            yield ("match", "boss", "hiddenLayers", mode), "is missing"
        yield from within(("match", "draftCards", mode), match.draft_cards.get(mode), 1, MOST_SLOTS)


def geometry_findings(match: MatchRules) -> Iterator[Finding]:
    """The board must lie within a field, wherever it is moved, and the row of margin around it on the map."""
    key, geometry = ("match", "geometry"), match.geometry
    (bottom, left), (top, right) = geometry.board
    if not (bottom in FIELD_ROWS and top in FIELD_ROWS and bottom <= top and 0 <= left <= right < COLUMNS):
        rows = f"rows {FIELD_ROWS[0]} to {FIELD_ROWS[-1]}"
        yield (*key, "board"), f"needs its lowest corner, then its highest, within the field's {rows}"
        return
    yield from within((*key, "bossRowShift"), geometry.boss_row_shift, 1 - bottom, BOSS_ROWS[-1] - top)
    yield from within((*key, "uniteColumnShift"), geometry.unite_column_shift, 0, COLUMNS - 1 - right)


def _mode_findings(draft: Draft, name: str, mode: Mode) -> Iterator[Finding]:
    key, pack = ("modes", name), draft.pack
    yield from draft.references((*key, "inactiveBonds"), mode.inactive_bonds, "bonds")
    lists = {
        "prepSeconds": mode.prep_seconds,
        "operatorSlots": mode.operator_slots,
        "trophies": mode.trophies,
    }
    yield from (((*key, field), "is empty") for field, values in lists.items() if not values)
    for index, slots in enumerate(mode.operator_slots):
        yield from within((*key, "operatorSlots", index), slots, 1, MOST_SLOTS)
    tiers = len(pack.match.economy.prices) if pack.match else 0
    if tiers and len(mode.level_prices) >= tiers:
        yield (*key, "levelPrices"), f"leads past the last tier, which is {tiers}"
    for index, draw in enumerate(mode.card_rounds):
        place = (*key, "cardRounds", index)
        yield from within((*place, "round"), draw.round, 1)
        if not any(draw.families.values()):
            yield (*place, "families"), "needs a family with a weight above 0"
        if not 1 <= draw.tiers[0] <= draw.tiers[1] <= (tiers or draw.tiers[1]):
            yield (*place, "tiers"), "needs the lowest tier, then the highest"

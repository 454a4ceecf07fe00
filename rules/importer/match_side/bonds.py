"""The season's bonds."""

import re

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard
from rules.importer.descriptions import describe
from rules.importer.match_side.buffs import Behaviour, BuffReader, Holder
from rules.importer.match_side.tables import BondRow
from rules.pack.roster import Bond, Counting, Receiver

_COUNTINGS = {
    ("BOARD", "count_threshold_upward"): Counting.BOARD,
    ("BOARD_AND_DECK", "count_threshold_upward"): Counting.BOARD_AND_HAND,
    ("BOARD", "count_threshold_downward"): Counting.AT_MOST,
    ("BOARD_ALL_CHESS", "count_threshold_upward_golden"): Counting.ELITES,
}
_LAYERED_NUMBER = re.compile(r"\{(\d+)(:[^{}]*)?\}")
_CORE_THRESHOLD = 3  # the tables do not say which are core bonds, but only those need this many on the board


def import_bonds(reader: BuffReader) -> dict[str, Bond]:
    return {key: _bond(reader, key, row) for key, row in reader.tables.bond_info_dict.items()}


def _bond(reader: BuffReader, key: str, row: BondRow) -> Bond:
    description = reader.tables.effect(row.effect_id).effect_desc or row.desc
    counting = _COUNTINGS.get((row.active_condition, row.active_condition_template))
    holder = Holder("bonds", key, description, {"this_bond": key})
    found = Behaviour(differs=() if counting else ("It counts its members on the board, in the usual way.",))
    thresholds, repeats = {max(1, row.active_count)}, []
    for buff in reader.tables.buffs(row.effect_id):
        part = reader.buff(holder, buff.key, Blackboard(buff.blackboard))
        thresholds.update(part.fields.get("thresholds", ()))
        repeats += [tuple(part.fields["gainRepeats"])] if "gainRepeats" in part.fields else []
        found += part
    counting = counting or Counting.BOARD
    is_core = counting is Counting.BOARD and row.active_count >= _CORE_THRESHOLD
    reader.source.coverage.count("bonds", key, found.differs)
    return Bond(
        name=row.name,
        text=_text(reader, row, description),
        core=is_core,
        thresholds=tuple(sorted(thresholds)),
        counting=counting,
        bannable=row.weight > 0,
        harmony=found.fields.get("harmony", 0),
        joins_cores="harmony" in found.fields,
        gain_repeats=tuple(repeats),
        # Two thresholds that a patch has made equal are one tier.
        grants=tuple(
            replace(each, tier=min(each.tier, len(thresholds))) for each in found.granted(Receiver.MEMBERS)
        ),
        effects=tuple(replace(each, tier=min(each.tier, len(thresholds))) for each in found.effects),
        differs=found.differs,
    )


def _text(reader: BuffReader, row: BondRow, description: str | None) -> str:
    """The game shows a number as it stands at the player's layers. We show what it is made of."""
    pairs = list(zip(row.desc_param_base_list or (), row.desc_param_per_stack_list or (), strict=False))

    def spelt_out(found: re.Match[str]) -> str:
        base, step = pairs[int(found[1])] if int(found[1]) < len(pairs) else ("?", "?")
        return f"{{{base}{found[2] or ''}}} (+{{{step}{found[2] or ''}}} a layer)"

    board = Blackboard(*(buff.blackboard for buff in reader.tables.buffs(row.effect_id)))
    return describe(_LAYERED_NUMBER.sub(spelt_out, description or ""), board)

"""What the season's operators do for the match."""

import re
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from rules.importer.blackboard import Blackboard
from rules.importer.descriptions import describe
from rules.importer.match_side.buffs import Behaviour, BuffReader, Holder
from rules.importer.recipe_files import recipes
from rules.pack.roster import EffectUse, EliteForm, Hook, Trait

_HOOKS = {
    "SERVER_GAIN": Hook.GAIN,
    "SERVER_CHESS_SOLD": Hook.SOLD,
    "SERVER_PREP_START": Hook.ROUND_START,
    "SERVER_PREP_FIN": Hook.PREP_END,
    "SERVER_REFRESH_SHOP": Hook.REFRESH,
}
_ABOUT_ITSELF = (Hook.GAIN, Hook.SOLD)
_INTERNAL_NOTE = re.compile(r"^\W?\d+\W")  # the tables mark with a number a text that is not shown


def import_traits(reader: BuffReader) -> dict[str, Trait]:
    """By operator. Those of operators that the pack lacks are counted too."""
    forms, traits = reader.tables.char_chess_data_dict, {}
    for key, form in forms.items():
        elite_form = forms.get(form.upgrade_chess_id or "")
        if elite_form is None or not (form.garrison_ids or elite_form.garrison_ids):
            continue
        normal, elite = (
            sum((_counted(reader, each) for each in row.garrison_ids or ()), Behaviour())
            for row in (form, elite_form)
        )
        traits[key] = Trait(
            text=_text(reader, form.garrison_ids or ()),
            elite_text=_text(reader, elite_form.garrison_ids or ()),
            effects=normal.effects,
            abilities=normal.abilities,
            elite_form=EliteForm(effects=elite.effects, abilities=elite.abilities),
            differs=(normal + elite).differs,
        )
    return traits


def _text(reader: BuffReader, keys: Iterable[str]) -> str:
    """Of several parts, the first that is shown tells them all."""
    rows = reader.tables.garrison_data_dict
    texts = [describe(rows[key].garrison_desc) for key in keys if key in rows]
    return min(texts, key=lambda text: bool(_INTERNAL_NOTE.match(text)), default="")


def _counted(reader: BuffReader, key: str) -> Behaviour:
    """Its normal and its elite form count as one entry."""
    found = _part(reader, key)
    reader.source.coverage.count("traits", _name(key), found.differs)
    return found


def _name(key: str) -> str:
    return re.sub(r"_[ab]$", "", key)


def _part(reader: BuffReader, key: str, may_lend: bool = True) -> Behaviour:
    row = reader.tables.garrison_data_dict.get(key)
    if row is None:
        return Behaviour(differs=(f"A part is left out, as the tables lack {key}.",))
    board, hook = Blackboard(row.blackboard), _HOOKS.get(row.event_type)
    holder = Holder("traits", key, row.garrison_desc, {"event_type": row.event_type}, hook)
    member = {"member": board.text("check_bond_id")} if "check_bond_id" in board else {}
    found = Behaviour(fields=member) + reader.buff(holder, row.battle_rune_key or row.effect_type, board)
    if extra := recipes("traits").get(_name(key), {}).get("also"):
        found += reader.buff(holder, extra, Blackboard(row.blackboard, {"key": extra}))
    if "lends" in found.fields and may_lend:
        return _lent(_part(reader, found.fields["lends"], may_lend=False), found)
    if hook:
        works_from_hand = hook not in _ABOUT_ITSELF and "conditionkey" not in board
        found.effects = tuple(
            replace(use, on=use.on or (hook,), from_hand=works_from_hand) for use in found.effects
        )
    return found


def _lent(part: Behaviour, lender: Behaviour) -> Behaviour:
    """A battle trait that other operators get."""
    whom = {key: lender.fields[key] for key in ("to", "member") if key in lender.fields}
    effects = [replace(use, params=use.params | whom) for use in part.effects]
    if part.abilities:
        rows = {"abilities": msgspec.to_builtins(part.abilities)}
        effects.append(EffectUse(key="give_abilities", params=rows | whom))
    return Behaviour(effects=tuple(effects), differs=(lender + part).differs)

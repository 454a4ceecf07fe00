"""Official modules: their stats, their own clauses, and the trait and talents as they change them."""

from collections.abc import Iterator

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import Entry
from rules.importer.fighters.parts import FULL_RANK, Parts, by_rank
from rules.importer.fighters.stats import BONUSES, bonus_of
from rules.importer.fighters.tables import (
    MODULE_NUMBERS_TABLE,
    Growth,
    ModuleLevel,
    ModuleRow,
    Variant,
    at_level,
)
from rules.importer.recipe_files import recipes
from rules.pack.roster import Module, Talent

NO_NUMBERS = "It does nothing: the tables lack its numbers."


def import_modules(parts: Parts, growth: Growth, default: str | None) -> tuple[Module, ...]:
    """The default first. Of the others, those whose numbers the tables lack are left out."""
    names = parts.names.equip_dict
    keys = [
        key
        for key in parts.names.char_equip.get(parts.key, ())
        if key in names and names[key].type != "INITIAL"
    ]
    modules = []
    for key in sorted(keys, key=lambda key: key != default) if growth.equip_level else ():
        row = parts.source.record(MODULE_NUMBERS_TABLE, key, ModuleRow)
        if row:
            modules.append(_module(parts, key, at_level(row.phases, growth.equip_level), growth))
            continue
        parts.source.note("modules whose numbers the tables lack", key)
        if key == default:
            modules.append(
                Module(name=names[key].uni_equip_name, text="", missing=True, differs=(NO_NUMBERS,))
            )
    return tuple(modules)


def _module(parts: Parts, key: str, level: ModuleLevel, growth: Growth) -> Module:
    """Its blackboard holds its trait's and its hidden talents' numbers, and under `token.` its summons'."""
    traits: list[Variant] = []
    hidden: list[Variant] = []
    tokens = list((level.token_attribute_blackboard or {}).values())
    for part in level.parts:
        trait = part.override_trait_data_bundle.at(growth, FULL_RANK)
        talent = part.add_or_override_talent_data_bundle.at(growth, FULL_RANK)
        if part.is_token:
            tokens += [variant.blackboard for variant in (trait, talent) if variant]
            continue
        traits += [trait] if trait else []
        hidden += [talent] if talent and not _replaces_talent(talent) else []
    of_tokens = {f"token.{name}": value for name, value in Blackboard(*tokens).values.items()}
    board = Blackboard(*(variant.blackboard for variant in (*hidden, *traits)), of_tokens)
    clauses = "\n".join(
        filter(None, (each.override_descripton or each.additional_description for each in traits))
    )
    range_id = next((variant.range_id for variant in hidden if variant.range_id), None)
    entry = parts.entry("modules", key, board, recipes("modules").get(key), clauses, range_id)
    attributes = Blackboard(level.attribute_blackboard)
    bonus = bonus_of((name, attributes.number(name)) for name in attributes.unread() if name in BONUSES)
    if unread := attributes.unread():
        entry.differ(f"It does not add to {', '.join(unread)}.")
    talents = (*_changed_trait(parts, entry, traits, growth), *_changed_talents(parts, entry, level, growth))
    return Module(
        name=parts.names.equip_dict[key].uni_equip_name,
        text="\n".join(
            filter(None, (entry.text, *{each.slot: each.text for each in talents if each.slot}.values()))
        ),
        abilities=entry.abilities(),
        bonus=bonus,
        talents=talents,
        range=_range(entry) if entry.recipe.get("range") else None,
        differs=entry.finish(),
    )


def _replaces_talent(variant: Variant) -> bool:
    return variant.talent_index >= 0 and not variant.is_hide_talent


def _range(entry: Entry) -> tuple[str, ...] | None:
    try:
        return entry.picture("own")
    except MissingKeyError as error:
        entry.lack(error)
        return None


def _changed_trait(parts: Parts, module: Entry, changes: list[Variant], growth: Growth) -> Iterator[Talent]:
    """A number that only an added clause uses leaves the branch's alone."""
    own = Blackboard(parts.trait_variant(growth).blackboard)
    for change in changes[:1]:
        changed = Blackboard(change.blackboard).values
        if not change.override_descripton:
            changed = {name: value for name, value in changed.items() if name in own}
        if changed or change.override_descripton:
            branch = parts.branch(growth, module.board.sharing(own.values, changed), change)
            trait = parts.trait(branch)
            module.differ(*trait.differs)
            yield trait


def _changed_talents(parts: Parts, module: Entry, level: ModuleLevel, growth: Growth) -> Iterator[Talent]:
    def finish(talent: Entry) -> tuple[str, ...]:
        module.differ(*talent.conclude())
        return tuple(talent.differs)

    listed = parts.character.talents or []
    layers: dict[tuple[int, int], list[Variant]] = {}
    for part in (part for part in level.parts if not part.is_token):
        for rank, variant in by_rank(part.add_or_override_talent_data_bundle, growth):
            if _replaces_talent(variant):
                layers.setdefault((variant.talent_index, rank), []).append(variant)
    for (index, rank), changes in sorted(layers.items()):
        own = (listed[index].at(growth, rank) if index < len(listed) else None) or Variant()
        merged = Variant(
            name=changes[0].name or own.name,
            description=next(
                (each.upgrade_description for each in changes if each.upgrade_description), own.description
            ),
            range_id=changes[0].range_id or own.range_id,
        )
        board = Blackboard(own.blackboard, *(each.blackboard for each in changes))
        # The module's numbers stand for the talent's, whether or not it spells them alike.
        board.explain(*Blackboard(own.blackboard).values)
        yield parts.talent(index, rank, merged, board, finish)

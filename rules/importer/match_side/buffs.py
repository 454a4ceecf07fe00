"""An official effect is a list of buffs, each a mechanic's name and its numbers. Our recipes go by that name.

So an entry of a later season is exact if its mechanics are known. docs/season-match.md has the keys.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from rules.effects.installed import installed_registry
from rules.effects.registry import BindingError
from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import Entry
from rules.importer.match_side.tables import MatchTables
from rules.importer.recipe_files import Recipe, lines_of, recipes
from rules.importer.source import Source
from rules.pack.roster import EffectUse, Grant, Hook, Receiver
from rules.pack.schema import Pack
from sim.abilities import Ability

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_REFERENCE = re.compile(r"(list|numbers|items):([\w,]+)")
_NAMES = ("key", "garrison_key")  # texts that only name the buff


class Behaviour(msgspec.Struct):
    """What the buffs of one entry add up to."""

    abilities: tuple[Ability, ...] = ()  # of its bearer
    grants: tuple[Grant, ...] = ()
    effects: tuple[EffectUse, ...] = ()
    lasting: tuple[EffectUse, ...] = ()
    fields: dict[str, Any] = {}  # other keys of the pack's entry
    differs: tuple[str, ...] = ()

    def __add__(self, other: "Behaviour") -> "Behaviour":
        return Behaviour(
            self.abilities + other.abilities,
            self.grants + other.grants,
            self.effects + other.effects,
            self.lasting + other.lasting,
            self.fields | other.fields,
            tuple(dict.fromkeys(self.differs + other.differs)),
        )

    def granted(self, to: Receiver = Receiver.OPERATORS) -> tuple[Grant, ...]:
        """For an entry that has no bearer: its grants, and its abilities as one more."""
        return (Grant(to=to, abilities=self.abilities), *self.grants) if self.abilities else self.grants


class Holder(NamedTuple):
    """The entry that a buff belongs to."""

    kind: str
    key: str
    description: str | None = ""
    texts: Mapping[str, str] = {}  # more for recipes to name, beside the blackboard's own
    hook: Hook | None = None  # on which its effects run, unless they say otherwise


class BuffReader:
    def __init__(self, source: Source, tables: MatchTables, pack: Pack) -> None:
        """`pack` needs only the ids of what effects may name."""
        self.source = source
        self.tables = tables
        self.pack = pack

    def effect(self, holder: Holder, effect_id: str | None) -> Behaviour:
        if effect_id not in self.tables.effect_info_data_dict:
            return Behaviour(differs=(f"It does nothing, as the tables lack its effect {effect_id}.",))
        buffs = self.tables.buffs(effect_id)
        return sum((self.buff(holder, row.key, Blackboard(row.blackboard)) for row in buffs), Behaviour())

    def buff(self, holder: Holder, name: str, board: Blackboard) -> Behaviour:
        """A buff that has the text `key` among its numbers goes by that name."""
        name = board.text("key") if isinstance(board.values.get("key"), str) else name
        board.values |= holder.texts
        board.explain(*_NAMES, *holder.texts)
        recipe = recipes("buffs").get(name)
        entry = Entry(self.source, holder.kind, holder.key, board, recipe, holder.description)
        found = Behaviour()
        try:
            found = self._read(holder, entry) if recipe is not None else Behaviour(entry.abilities())
        except MissingKeyError as error:
            entry.lack(error)
        if recipe is not None and (texts := board.unread(texts=True)):
            entry.differ(f"These of its settings do nothing: {', '.join(texts)}.")
        return found + Behaviour(differs=entry.conclude())

    def _read(self, holder: Holder, entry: Entry) -> Behaviour:
        recipe = entry.recipe
        # The recipe is right only for these values. Another is left unread, and so is reported.
        entry.board.explain(
            *(key for key, value in recipe.get("assumes", {}).items() if entry.board.values.get(key) == value)
        )
        grants = [
            entry.build(Grant, self._filled(entry, _with_choices(entry, each)))
            for each in recipe.get("grants", ())
        ]
        return Behaviour(
            entry.abilities(self._filled(entry, lines_of(recipe.get("rows", ())))),
            tuple(grant for grant in grants if grant and grant.abilities),
            self.uses(entry, recipe.get("effects", ()), holder.hook),
            self.uses(entry, recipe.get("lasting", ())),
            entry.resolve(recipe.get("fields", {})),
        )

    def uses(self, entry: Entry, trees: Iterable[Recipe], hook: Hook | None = None) -> tuple[EffectUse, ...]:
        found = []
        for tree in trees:
            try:
                use = entry.build(EffectUse, self._use(entry, tree))
            except MissingKeyError as error:
                entry.lack(error)
                continue
            problems = self._problems(use, hook) if use else []
            if problems:
                entry.differ(f"A part is left out, as {problems[0]}.")
            elif use:
                found.append(use)
        return tuple(found)

    def _problems(self, use: EffectUse, hook: Hook | None) -> list[str]:
        try:
            return installed_registry().problems(self.pack, use, default=hook)
        except BindingError as error:
            return [str(error)]

    def _use(self, entry: Entry, tree: Recipe) -> Recipe:
        """An effect as a pack writes it, from a recipe's flat table."""
        flat = _with_choices(entry, tree)
        if "gives" in flat:
            flat |= self._gift(entry.board.text(flat.pop("gives")))
        if "effects" in flat:
            flat["effects"] = [self._use(entry, nested) for nested in flat["effects"]]
        if isinstance(flat.get("rounds"), dict):
            first, step = (max(1, round(entry.number(flat["rounds"][key]))) for key in ("first", "step"))
            flat["rounds"] = list(range(first, max(first, self.pack.waves.schedule.length) + 1, step))
        use: Recipe = {
            key: flat.pop(key) for key in ("key", "on", "rounds", "every", "perRound") if key in flat
        }
        use |= {"tier": flat.pop("bondTier")} if "bondTier" in flat else {}
        filled: Recipe = self._filled(entry, use | {"params": flat})
        return filled

    def _gift(self, official: str) -> Recipe:
        if official in self.pack.operators:
            return {"key": "grant_operator", "operator": official}
        key, is_elite = self._item(official)
        return {"key": "grant_item", "items": [key], "fixed": True} | ({"elite": True} if is_elite else {})

    def _item(self, official: str) -> tuple[str, bool]:
        """Its id in the pack, and whether this names its elite form. Its suffix may be left out."""
        for key, row in self.tables.trap_shop_chess_datas.items():
            if official in (key, key.removesuffix("_a"), row.golden_item_id):
                return key, official == row.golden_item_id
        raise MissingKeyError(official)

    def _filled(self, entry: Entry, tree: Any) -> Any:
        """With the blackboard's texts in place of `{key}`, and its lists in place of `list:key`."""
        if isinstance(tree, dict):
            return {key: self._filled(entry, value) for key, value in tree.items()}
        if isinstance(tree, list):
            return [self._filled(entry, value) for value in tree]
        if not isinstance(tree, str):
            return tree
        if tree == "{description}":
            return entry.text
        if found := _REFERENCE.fullmatch(tree):
            words = [word for key in found[2].split(",") for word in _words(entry.board, key)]
            if found[1] == "items":
                return list(dict.fromkeys(self._item(word)[0] for word in words))
            return [int(word) for word in words if word.isdecimal()] if found[1] == "numbers" else words
        head, *scales = tree.split(" per ")
        return " per ".join(
            [
                _PLACEHOLDER.sub(lambda key: entry.board.text(key[1]), head),
                *(each for scale in scales for each in _for_each_word(entry.board, scale)),
            ]
        )


def _words(board: Blackboard, key: str) -> list[str]:
    with suppress(MissingKeyError):
        return [f"{board.number(key):g}"]
    return [word.strip() for word in board.text(key).split(",")]


def _for_each_word(board: Blackboard, scale: str) -> list[str]:
    """A scale that names a list of bonds is one scale for each."""
    found = _PLACEHOLDER.search(scale)
    return [scale.replace(found[0], word) for word in _words(board, found[1])] if found else [scale]


def _with_choices(entry: Entry, tree: Recipe) -> Recipe:
    flat = dict(tree)
    for key in flat.pop("by", ()):
        if key in entry.board:
            flat |= _chosen(entry, key)
    return flat


def _chosen(entry: Entry, key: str) -> Recipe:
    """The params that the blackboard's text for this key stands for."""
    word = entry.board.text(key)
    choice = recipes("choices")[key.removeprefix("max_")].get(word)
    if choice is None:
        raise MissingKeyError(f"a meaning that we know for {key} = {word}")
    entry.differ(*lines_of(choice.get("differs", ())))
    return {name: value for name, value in choice.items() if name != "differs"}

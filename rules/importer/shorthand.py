"""The one-line form in which recipes write abilities, attacks and boosts. docs/season.md has its grammar."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rules.importer.formulas import RecipeError
from rules.pack.roster import Boost
from sim.abilities import Ability, DamageType, Effect, Scale, Stat, Status
from sim.grid import Facing, RangePicture, range_offsets, range_picture
from sim.kits import Attack

Struct = TypeVar("Struct", bound=msgspec.Struct)

JUST_ABOVE = 0.001  # the kernel counts in thousandths
_TRIGGER = re.compile(r"(?:(?P<by>\w+)\.)?(?P<on>\w+)(?:\((?P<argument>.+)\))?:")
_READING = re.compile(
    r"(?:(?P<of>\w+)\.)?(?P<measure>\w+)(?:\((?P<name>[^()]+)\))?(?:(?P<sign>[<>]=?|==)(?P<bound>.+))?"
)
_SETTING = re.compile(r"([a-zA-Z]+)=(.+)")
_MODES = {"+": "flat", "*": "multiply", "=": "set", "~": "share"}
# The key that the word after an effect sets.
_WORDS = {
    Effect.MODIFY: "stat",
    Effect.STATUS: "status",
    Effect.SUMMON: "kit",
    Effect.LAYERS: "bond",
    **dict.fromkeys((Effect.DAMAGE, Effect.CONVERT), "damage"),
    Effect.ELEMENT: "element",
    **dict.fromkeys((Effect.MARK, Effect.UNMARK, Effect.COUNT, Effect.TIMER), "name"),
}
_EFFECTS, _STATS, _STATUSES = (frozenset(words) for words in (Effect, Stat, Status))


class Shorthand:
    """Reads lines with the numbers and ranges of one entry."""

    def __init__(self, number: Callable[[str], float], picture: Callable[[str], RangePicture]) -> None:
        self._number = number
        self._picture = picture

    def ability(self, line: str, before: Ability | None = None) -> Ability:
        """A line that starts with `then` or `else` has the trigger of the ability `before` it."""
        words, fields = line.split(), dict[str, Any]()
        if words[0] in ("then", "else"):
            if before is None:
                raise RecipeError(f"{line!r} follows nothing")
            follows = "fired" if words.pop(0) == "then" else "missed"
            fields = {"follows": follows, "on": before.on, "by": before.by, "timer": before.timer}
            fields |= {"period": before.period} if before.on == "interval" else {}
        elif trigger := _TRIGGER.fullmatch(words[0]):
            words.pop(0)
            fields = {"on": trigger["on"], "by": trigger["by"] or "self"}
            if argument := trigger["argument"]:
                fields |= (
                    {"timer": argument} if trigger["on"] == "timer" else {"period": self._number(argument)}
                )
        verb = words.pop(0)
        if verb in _EFFECTS:
            fields["effect"] = verb
            fields |= {_WORDS[Effect(verb)]: words.pop(0)} if verb in _WORDS else {}
        elif verb in _STATS or verb in _STATUSES:
            fields |= (
                {"effect": "modify", "stat": verb} if verb in _STATS else {"effect": "status", "status": verb}
            )
        else:
            raise RecipeError(f"{line!r}: {verb!r} is no effect, stat or status")
        for word in self._clauses(words, Ability, fields, "requires"):
            if word.startswith(">"):
                fields["target"] = word[1:]
            else:
                fields |= {"mode": _MODES[word[0]]} if word[0] in _MODES else {}
                fields["amount"] = self._number(word[word[0] in _MODES :])
        return _built(line, fields, Ability)

    def attack(self, line: str, base: Attack) -> Attack:
        """`base` with what the line changes. `extend=N` lengthens each row of the range."""
        fields: dict[str, Any] = msgspec.to_builtins(base)
        words = line.split()
        ahead = sum(round(self._number(word[7:])) for word in words if word.startswith("extend="))
        for word in self._clauses(
            [word for word in words if not word.startswith("extend=")], Attack, fields, "only"
        ):
            fields |= (
                {"ranged": word == "ranged"} if word in ("ranged", "melee") else {"damage": DamageType(word)}
            )
        attack = _built(line, fields, Attack)
        if not ahead:
            return attack
        tiles = range_offsets(attack.range, Facing.RIGHT)
        longer = range_picture(
            (row, column + more) for row, column in tiles for more in range(min(ahead, 20) + 1)
        )
        return msgspec.structs.replace(attack, range=longer)

    def boost(self, line: str, labels: dict[str, str]) -> Boost:
        label, *words = line.split()
        fields = {"label": labels.get(label, label)}
        if stray := list(self._clauses(words, Boost, fields, "")):
            raise RecipeError(f"{line!r}: {stray[0]!r} sets no key")
        return _built(line, fields, Boost)

    def _clauses(self, words: list[str], kind: type, fields: dict[str, Any], tests: str) -> Iterable[str]:
        """Puts settings, tests and scales in `fields`, and returns the other words."""
        rest, scale = [], None
        stream = iter(words)
        for word in stream:
            if word in ("if", "and", "or"):
                test = next(stream, "")
                requirement = (
                    self._test(next(stream, ""), negated=True) if test == "not" else self._test(test, False)
                )
                fields[tests] = [*fields.get(tests, ()), requirement | {"either": word == "or"}]
            elif word == "per":
                scale = _reading(next(stream, ""))[0]
                fields.setdefault("scales", []).append(scale)
            elif setting := _SETTING.fullmatch(word):
                key, value = setting.groups()
                if scale is not None and key in _types(Scale) and key != "name":
                    scale[key] = self._setting(Scale, key, value)
                else:
                    fields[key] = self._setting(kind, key, value)
            else:
                rest.append(word)
        return rest

    def _test(self, word: str, negated: bool) -> dict[str, Any]:
        reading, sign, formula = _reading(word)
        if not sign:
            return reading | ({"below": JUST_ABOVE} if negated else {})
        if negated:
            raise RecipeError(f"{word!r}: write the opposite sign instead of `not`")
        bound = self._number(formula)
        above = round(bound + JUST_ABOVE, 4)
        return (
            reading
            | {
                "<": {"below": bound},
                "<=": {"below": above},
                ">": {"atLeast": above},
                ">=": {"atLeast": bound},
                "==": {"atLeast": bound, "below": above},
            }[sign]
        )

    def _setting(self, kind: type, key: str, value: str) -> Any:
        if key == "range":
            return self._picture(value)
        if key == "first":
            return _reading(value.removeprefix("-"))[0] | {"lowest": value.startswith("-")}
        wanted = _types(kind).get(key)
        if wanted in (inspect.FloatType, inspect.IntType):
            return self._number(value) if wanted is inspect.FloatType else round(self._number(value))
        return value == "true" if wanted is inspect.BoolType else value


def _reading(word: str) -> tuple[dict[str, Any], str, str]:
    found = _READING.fullmatch(word)
    if found is None:
        raise RecipeError(f"{word!r} is no measure")
    return {key: found[key] for key in ("of", "measure", "name") if found[key]}, found["sign"], found["bound"]


@cache
def _types(kind: type) -> dict[str, type]:
    """By key, without any `| None`."""
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return {
        field.encode_name: type(
            field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
        )
        for field in described.fields
    }


def _built(line: str, fields: dict[str, Any], kind: type[Struct]) -> Struct:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise RecipeError(f"{line!r}: {error}") from error

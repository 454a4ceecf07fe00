"""Delta views: what changed between two views, and how a client adds that to the one it has."""

import operator
from itertools import compress
from typing import Any, Literal

import msgspec
from msgspec.structs import astuple

from referee.protocol.base import Message, type_of
from rules.match.views import FieldView, PlayerView, PrivateView, PublicView, ShopView

Path = tuple[str | int, ...]  # keys and indexes, from the top of a view
Change = tuple[Path, Any]
WholeView = PublicView | PrivateView

# What is compared field by field. None of these omits its defaults, so no change ever removes a key.
_KEYS = {
    kind: kind.__struct_encode_fields__ for kind in (PublicView, PrivateView, PlayerView, FieldView, ShopView)
}
_PLACES = range(max(map(len, _KEYS.values())))


class Delta(Message, frozen=True, kw_only=True, tag="m.delta"):
    """The next view of this type is the last one, with each change's value put at its path."""

    of: Literal["m.public", "m.private"]
    changes: list[tuple[tuple[str | int, ...], Any]]


def delta(old: WholeView, new: WholeView) -> Delta:
    """Parts that are the very same object cost nothing to compare."""
    changes: list[Change] = []
    _compare((), old, new, changes)
    return Delta(of="m.public" if type(new) is PublicView else "m.private", changes=changes)


def _compare(path: Path, old: Any, new: Any, changes: list[Change]) -> None:
    befores, afters, keys = astuple(old), astuple(new), _KEYS[type(new)]
    for place in compress(_PLACES, map(operator.is_not, befores, afters)):
        key, before, after = keys[place], befores[place], afters[place]
        kind = type(after)
        if kind in _KEYS:
            _compare((*path, key), before, after, changes)
        elif before == after:
            pass
        elif kind is tuple and len(before) == len(after) and key != "slots":  # a shop's change together
            for index in compress(range(len(after)), map(operator.ne, before, after)):
                if type(after[index]) in _KEYS:
                    _compare((*path, key, index), before[index], after[index], changes)
                else:
                    changes.append(((*path, key, index), after[index]))
        else:
            changes.append(((*path, key), after))


class WholeViews:
    """A client's side: it remembers the last views, and makes the next ones from deltas."""

    def __init__(self) -> None:
        self._last: dict[str, WholeView] = {}

    def remember(self, view: WholeView) -> None:
        self._last[type_of(view)] = view

    def apply(self, given: Delta) -> WholeView:
        last = self._last[given.of]
        fields = msgspec.to_builtins(last, str_keys=True)
        for path, value in given.changes:
            fields = _with(fields, path, value)
        view = self._last[given.of] = msgspec.convert(fields, type(last), str_keys=True)
        return view


def _with(whole: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    changed: Any = whole if isinstance(whole, dict) else list(whole)
    changed[path[0]] = _with(whole[path[0]], path[1:], value)
    return changed

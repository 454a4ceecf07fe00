"""Delta views: what changed between two views, and how a client adds that to the one it has."""

import operator
from functools import cache
from itertools import compress
from typing import Any, Literal, get_args

import msgspec
from msgspec.structs import FieldInfo, astuple, fields, replace

from referee.protocol.base import Message, type_of
from referee.protocol.canonical import converted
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
        view = self._last[given.of]
        for path, value in given.changes:
            view = _with(view, type(view), path, value)
        self._last[given.of] = view
        return view


def _with(whole: Any, kind: Any, path: Path, value: Any) -> Any:
    """`whole`, which is of this type, with the value at that path. Its other parts are shared."""
    if not path:
        return converted(value, kind)
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        return (*whole[:step], _with(whole[step], get_args(kind)[0], rest, value), *whole[step + 1 :])
    if (field := _fields(whole.__class__).get(step)) is None:  # a newer server may send more
        return whole
    return replace(whole, **{field.name: _with(getattr(whole, field.name), field.type, rest, value)})


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, FieldInfo]:
    return {field.encode_name: field for field in fields(kind)}

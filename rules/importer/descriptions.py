"""Official descriptions as players read them: numbers filled in, and markup as **emphasis**."""

import re

from rules.importer.blackboard import Blackboard
from rules.loading.shapes import LONGEST_TEXT

_PLACEHOLDER = re.compile(r"\{(?P<minus>-?)(?P<key>[^{}:\s]+)(?::(?P<format>[^{}]*))?\}")
# Other words in angle brackets are part of the text.
_TAG = re.compile(r"(</(?:color|[bi])?>|<(?:[@$][\w.]+|color=[^<>]*|[bi])>)|<ba\.\w+>", re.ASCII)
_POTENTIAL_NOTE = re.compile(r"[(\uff08][+-][^()\uff08\uff09]*[)\uff09]")
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)\s*([%\uff05]?)")


def describe(text: str | None, board: Blackboard | None = None) -> str:
    """A number that the blackboard lacks shows as a question mark."""
    values = board.values if board else {}
    filled = _PLACEHOLDER.sub(lambda found: _shown(found, values.get(found["key"].lower())), text or "")
    return _emphasised(filled).replace("\\n", "\n").strip()[:LONGEST_TEXT]


def plain(text: str | None) -> str:
    """Without any markup, to look for words in."""
    return _TAG.sub("", text or "")


def written_numbers(text: str | None, percentages: bool) -> list[float]:
    """Those that the text itself spells out, but for notes of what potential adds."""
    bare = _POTENTIAL_NOTE.sub("", _PLACEHOLDER.sub("", plain(text)))
    return [float(number) for number, sign in _NUMBER.findall(bare) if sign or not percentages]


def _shown(placeholder: re.Match[str], value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or "?"
    form = placeholder["format"] or ""
    number = (-value if placeholder["minus"] else value) * (100 if form.endswith("%") else 1)
    return f"{round(number, 3) + 0:.10g}{'%' * form.endswith('%')}"


def _emphasised(text: str) -> str:
    """Nested and adjoining spans become one, and one that is left open ends with the text."""
    pieces: list[str] = []
    depth = 0
    is_marked = False
    for index, piece in enumerate(_TAG.split(text)):
        if index % 2 and piece:
            depth = max(0, depth + (-1 if piece.startswith("</") else 1))
        elif piece:
            pieces += ["**" * (is_marked != (depth > 0)), piece]
            is_marked = depth > 0
    return "".join(pieces) + "**" * is_marked

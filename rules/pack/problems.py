"""What can be wrong with a pack, and where."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

import msgspec

# The way to a value, as its file spells it: table, entry, key, index ...
Key = tuple[str | int, ...]
Finding = tuple[Key, str]

ERRORS_SHOWN = 20


class Problem(msgspec.Struct, frozen=True):
    file: str
    key: str
    cause: str

    def __str__(self) -> str:
        return printable(": ".join(part for part in (self.file, self.key, self.cause) if part))


class PackError(Exception):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [str(problem) for problem in self.problems[:ERRORS_SHOWN]]
        if len(self.problems) > ERRORS_SHOWN:
            lines.append(f"and {len(self.problems) - ERRORS_SHOWN} more, which `referee pack check` lists")
        super().__init__("\n".join(lines))


class UnreadablePackError(PackError):
    """There is no pack to check: no such folder, no files, far too many, or a broken package of effects."""


def key_text(key: Key) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).removeprefix(".")


def suggestion(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word[:100], list(known), n=1, cutoff=0.7)
    return f"; did you mean {close[0]!r}?" if close else ""


def printable(text: str) -> str:
    """With control characters spelt out, so that a pack cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)

"""Players' names: which are allowed, and how look-alikes are told apart."""

import itertools
import unicodedata
from collections.abc import Iterable
from functools import cache

import regex

from referee.protocol.session import MAX_NAME_LENGTH
from rules.refusal import Code, require

NAMELESS = "Player"  # stands for a blank name that an earlier release stored

# Whatever could move a cursor or reorder the text around it. The marks LRM, RLM and ALM do neither.
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]")
# Unicode has no property for the three symbols that are drawn as nothing.
_BLANK = r"\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Cf}\u2800\U0001d159\ufffc"
_INVISIBLE = regex.compile(f"[{_BLANK}]")
# An emoji newer than the library's tables is unassigned, but already pictographic.
_DRAWN = r"\p{L}\p{N}\p{P}\p{S}\p{Extended_Pictographic}"
_VISIBLE = regex.compile(f"(?![{_BLANK}])[{_DRAWN}]")


def clean_name(given: str | None) -> str:
    """The name to store. Joiners and variation selectors stay, as scripts and emoji need them."""
    name = (given or "").strip()
    require(len(name) <= MAX_NAME_LENGTH, Code.BAD_NAME, f"a name has at most {MAX_NAME_LENGTH} characters")
    require(not _CONTROL.search(name), Code.BAD_NAME, "a name may not hold control characters")
    require(_VISIBLE.search(name), Code.BAD_NAME, "a name needs at least one visible character")
    return name


def distinct_name(name: str, others: Iterable[str]) -> str:
    """The name to show beside the others: itself, or with a number if it looks like one of them."""
    name = name if _VISIBLE.search(name) else NAMELESS
    taken = set(map(appearance, others))
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if appearance(each) not in taken)


def appearance(name: str) -> str:
    """The same for names that look alike: the skeleton of Unicode's TS 39, without what is not drawn."""
    drawn = _INVISIBLE.sub("", unicodedata.normalize("NFKD", name))
    return unicodedata.normalize("NFD", drawn.translate(look_alikes()))


@cache
def look_alikes() -> dict[int, str]:
    """The character that stands for each one that can be taken for it. The first call is slow.

    The library lists each pair both ways. The prototype is the one with more partners, or else the lower.
    """
    from confusable_homoglyphs.confusables import confusables_data as partners

    table = {}
    for text, alike in partners.items():
        prototype = min(text, alike[0]["c"], key=lambda each: (-len(partners[each]), each))
        if len(letter := text.strip("\u200e")) == 1:  # it wraps right-to-left letters in that mark
            table[ord(letter)] = prototype.strip("\u200e")
    return table

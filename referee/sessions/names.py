"""Players' names: any script, but nothing that could move a cursor or reorder the text around it."""

import unicodedata

from referee.protocol.session import MAX_NAME_LENGTH
from rules.refusal import Code, require

_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_VISIBLE = "LNPS"  # letters, numbers, punctuation and symbols


def clean_name(given: str | None) -> str:
    name = (given or "").strip()
    require(len(name) <= MAX_NAME_LENGTH, Code.BAD_NAME, f"a name has at most {MAX_NAME_LENGTH} characters")
    categories = {unicodedata.category(each) for each in name}
    directions = {unicodedata.bidirectional(each) for each in name}
    require(
        not (categories & _UNPRINTABLE or directions & _REORDERING),
        Code.BAD_NAME,
        "a name may not hold control characters",
    )
    # An emoji newer than this Python's tables is "unassigned".
    visible = any(category[0] in _VISIBLE or category == "Cn" for category in categories)
    require(visible, Code.BAD_NAME, "a name needs at least one visible character")
    return name

"""Plain words for the values on which a client or a player can differ from the referee."""

import re

from referee.protocol.battle import Discrepancy

_NAMES = {
    "lpBefore": "life before",
    "lpAfter": "life afterwards",
    "fundsAfter": "funds afterwards",
    "pendingFundsBefore": "funds due before",
    "pendingFundsAfter": "funds due afterwards",
    "killed": "enemies defeated",
    "total": "enemies in all",
    "bossDmg": "leader damage",
    "tick": "length in ticks",
    "digest": "hash of the state",
}


def fact_name(difference: Discrepancy) -> str:
    """Such as "archer (unit 1), attack speed"."""
    field = difference.field.removeprefix("stats.").removeprefix("counters.")
    words = " ".join(re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+|\d+", field)).lower()
    return ", ".join(filter(None, (difference.unit, _NAMES.get(field, words))))

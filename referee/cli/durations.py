"""Options that take a length of time, such as 90s, 15m, 12h or 7d."""

import re
from typing import Any

import typer

from referee.cli.common import option

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def _seconds(text: str) -> float:
    found = re.fullmatch(r"([1-9][0-9]{0,4})([smhdw])", text.strip().lower())
    if found is None:
        raise typer.BadParameter("give a whole number and a unit, such as 90s, 15m, 12h, 7d or 4w")
    return int(found[1]) * _SECONDS[found[2]]


def duration_option(flag: str, help: str) -> Any:
    return option(flag, help, parser=_seconds, metavar="DURATION")

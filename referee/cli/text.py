"""Dates, tables and players' text, for terminals and spreadsheets."""

import codecs
import csv
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import typer
from rich.cells import cell_len, set_cell_size

from referee.cli.common import console, inert, option, print_json

FORMULA_STARTS = ("=", "+", "-", "@")


def say(text: str, style: str | None = None) -> None:
    console.print(inert(text), style=style, soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Never wrapped or cut, so that ids can be copied and lines searched."""
    cells = [list(headings), *([inert(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]
    console.print(lines[0], style="bold", soft_wrap=True)
    if lines[1:]:
        console.out("\n".join(lines[1:]))


def tell(as_json: bool, value: object, words: str) -> None:
    print_json(value) if as_json else say(words)


def tell_table(
    as_json: bool, value: object, headings: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    print_json(value) if as_json else print_table(headings, rows)


def print_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In UTF-8 whatever the locale, as names may be in any script."""
    writer = csv.writer(
        codecs.getwriter("utf-8")(sys.stdout.buffer), quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
    )
    writer.writerows([_cell(value) for value in row] for row in (headings, *rows))


def _cell(value: object) -> object:
    if type(value) is int:
        return value
    text = inert(value)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def show_date(date: int | None) -> str:
    try:
        return "" if date is None else datetime.fromtimestamp(date / 1000, UTC).strftime("%Y-%m-%d %H:%M:%SZ")
    except (OverflowError, ValueError, OSError, TypeError):  # an altered record can hold any value
        return str(date)


def _date(text: str) -> int:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise typer.BadParameter("give a date such as 2027-01-31 or 2027-01-31T18:00+01:00") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def date_option(flag: str, help: str) -> Any:
    return option(flag, f"{help} UTC unless it names an offset.", parser=_date, metavar="DATE")


def show_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items(), key=lambda each: -each[1]))

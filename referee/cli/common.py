"""Options, output and exit statuses that the commands share."""

import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import msgspec
import typer
from rich.console import Console

from storage.ids import plain_id

FAULT_FOUND = 1
BAD_INPUT = 2
BY_OPERATOR = "by the operator"  # the reason of an act for which none is given
DEFAULT_HOME = Path("referee-data")

# Markup and emoji codes are off, so that what players and designers wrote is printed as it is.
console = Console(markup=False, emoji=False, highlight=False)
error_console = Console(stderr=True, markup=False, emoji=False, highlight=False)


def option(flag: str, help: str, *aliases: str, **settings: Any) -> Any:
    """An option that also reads `REFEREE_<NAME>`."""
    variable = "REFEREE_" + flag.removeprefix("--").replace("-", "_").upper()
    return typer.Option(flag, *aliases, help=help, envvar=variable, **settings)


def id_argument(help: str, **settings: Any) -> Any:
    """An id, in either case and with any spaces round it."""
    return typer.Argument(help=help, callback=plain_id, **settings)


HomeOption = Annotated[Path, option("--home", "Folder of the SQLite database and the signing key.")]
DbOption = Annotated[str | None, option("--db", "URL of another database.")]
PackOption = Annotated[Path | None, option("--pack", "Folder of a content pack, instead of the bundled one.")]
JsonOption = Annotated[bool, option("--json", "Print one JSON value.")]
ReasonOption = Annotated[str, option("--reason", "Why, for the moderation log.")]
# It reads no variable, which would confirm every later command too.
YesOption = Annotated[bool, typer.Option("--yes", help="Confirm it, without being asked.")]


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def inert(value: object) -> str:
    """Control characters are spelt out, so no name can move the cursor, recolour or reorder the screen."""
    text = "" if value is None else str(value)
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def print_error(cause: object) -> None:
    error_console.print("\n".join(map(inert, f"error: {cause}".split("\n"))), soft_wrap=True)


def warn(text: str) -> None:
    error_console.print(inert(f"warning: {text}"), soft_wrap=True)


def fail(cause: object, status: int = BAD_INPUT) -> NoReturn:
    print_error(cause)
    raise typer.Exit(status)


def confirmed(yes: bool, question: str) -> bool:
    """By --yes, or by a person at the terminal."""
    return yes or (sys.stdin.isatty() and typer.confirm(inert(question), err=True))


def handed_down(context: typer.Context) -> bool:
    """True if a group's subcommand is about to run. Options given before its name become its defaults."""
    if context.invoked_subcommand is None:
        return False
    given = {name: value for name, value in context.params.items() if value is not None}
    context.default_map = {context.invoked_subcommand: given}
    return True

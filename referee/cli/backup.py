"""`referee backup` and `referee restore`."""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, JsonOption, print_json
from referee.cli.text import say


def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Copy the database and the signing key. The server may be running."""
    from referee.admin.backup import back_up
    from referee.cli.operating import explained
    from storage.database import database_url

    with explained():
        copied = back_up(home, database_url(home, db), folder)
    if json:
        print_json(copied)
    else:
        say(f"Backed up {copied.matches} matches to {folder}. It holds the signing key, so keep it private.")


def restore(
    folder: Annotated[Path, typer.Argument(help="A folder that `referee backup` wrote.")],
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Fill a new home, or an empty database, from a backup."""
    from referee.admin import backup
    from referee.cli.operating import explained
    from storage.database import database_url

    with explained():
        copied = backup.restore(folder, home, database_url(home, db))
    print_json(copied) if json else say(f"Restored {copied.matches} matches.")

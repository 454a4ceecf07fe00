"""`referee backup` and `referee restore`."""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, JsonOption, print_json, warn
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
    if copied.key is None:
        warn(f"the database's signing key is not in {home}, so the backup has none. Its matches still audit.")
    if json:
        print_json(copied)
    else:
        say(f"Backed up {copied.matches} matches to {folder}. It holds secrets, so keep it private.")


def restore(
    folder: Annotated[Path, typer.Argument(help="A folder that `referee backup` wrote.")],
    resume: Annotated[
        bool,
        typer.Option(
            "--old-server-never-ran-again",
            help="Your word for that, so live matches go on.",
        ),
    ] = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Fill a new home, or an empty database, from a backup."""
    from referee.admin import backup
    from referee.cli.operating import explained
    from storage.database import database_url

    with explained():
        restored = backup.restore(folder, home, database_url(home, db), resume=resume)
    if restored.key is None:
        warn(f"the backup has no signing key. Copy it into {home}, or make a new one: referee keys rotate")
    if json:
        print_json(restored)
        return
    say(f"Restored {restored.matches} matches.")
    if restored.live and not resume:
        when = "are closed" if restored.key else "will be closed at the first start"
        say(f"The {restored.live} that were live {when}, since they may have gone on after the backup.")

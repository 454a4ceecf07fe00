"""`referee export`: one file that audits with no database."""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    fail,
    id_argument,
    option,
    print_json,
    warn,
)
from referee.cli.text import say


def export(
    match: Annotated[str, id_argument("A finished match.", metavar="ID")],
    out: Annotated[Path | None, option("--out", "The file to write; by default ID.match.", "-o")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file, whatever it holds.")] = False,
    player: Annotated[
        str | None, option("--player", "Leave out the dispute notes of all but this player.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Write a match's log, disputes, pack and kernel to one file."""
    from referee.admin.players import player_named
    from referee.cli.operating import reading
    from referee.record.bundle import load_for_export
    from referee.record.export import SUFFIX, can_sign, export_bytes
    from referee.record.files import write_file
    from referee.record.keys import Keyring

    with reading(home, db) as connection:
        bundle, keyring = load_for_export(connection, match), Keyring(home)
        reader = None if player is None else player_named(connection, player)
        data, signed = export_bytes(bundle, keyring, reader), can_sign(bundle, keyring)
        out = out or Path(match + SUFFIX)
        if out.is_file() and out.stat().st_size and not force and not _is_export_of(match, out):
            fail(f"{out} exists and is not an export of this match; name another file, or give --force")
        write_file(out, data, replace=True)
    if not signed:
        warn(
            f"the database's key is not in {keyring.path}, so this export is unsigned. "
            "An audit with --key or --receipt will not accept it."
        )
    if json:
        print_json({"match": match, "file": str(out), "bytes": len(data), "signed": signed})
    else:
        say(f"Wrote {out} ({len(data):,} bytes). Check it anywhere with: referee audit {out}")


def _is_export_of(match: str, path: Path) -> bool:
    from referee.record.errors import UnreadableError
    from referee.record.export import read_export
    from storage.errors import DamagedError

    try:
        return read_export(path).match == match
    except (UnreadableError, DamagedError):
        return False

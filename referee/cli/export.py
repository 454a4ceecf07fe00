"""`referee export`: one file that audits with no database."""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    error_console,
    option,
    print_json,
)
from referee.cli.text import say


def export(
    match: Annotated[str, typer.Argument(metavar="ID", help="A finished match.")],
    out: Annotated[Path | None, option("--out", "The file to write; by default ID.match.", "-o")] = None,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Write a match's log, disputes, pack and kernel to one file."""
    from referee.cli.operating import reading
    from referee.record.bundle import load_bundle
    from referee.record.export import SUFFIX, can_sign, export_bytes, write_export
    from referee.record.keys import Keyring

    with reading(home, db) as connection:
        dossier, keyring = load_bundle(connection, match), Keyring(home)
        data, signed = export_bytes(dossier, keyring), can_sign(dossier, keyring)
        out = out or Path(match + SUFFIX)
        write_export(out, data)
    if not signed:
        error_console.print(
            f"warning: the database's key is not in {keyring.path}, so this export is unsigned. "
            "An audit with --key or --receipt will not accept it.",
            soft_wrap=True,
        )
    if json:
        print_json({"match": match, "file": str(out), "bytes": len(data), "signed": signed})
    else:
        say(f"Wrote {out} ({len(data):,} bytes). Check it anywhere with: referee audit {out}")

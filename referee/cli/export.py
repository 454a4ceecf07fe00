"""`referee export`: one file that audits with no database."""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, JsonOption, option, print_json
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
    from referee.record.dossier import load_dossier
    from referee.record.export import SUFFIX, export_bytes, write_export
    from referee.record.keys import Keyring

    with reading(home, db) as connection:
        data = export_bytes(load_dossier(connection, match), Keyring(home))
        out = out or Path(match + SUFFIX)
        write_export(out, data)
    if json:
        print_json({"match": match, "file": str(out), "bytes": len(data)})
    else:
        say(f"Wrote {out} ({len(data):,} bytes). Check it anywhere with: referee audit {out}")

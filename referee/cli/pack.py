"""`referee pack`: check, import and inspect content packs."""

from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.common import (
    BAD_INPUT,
    FAULT_FOUND,
    JsonOption,
    PackOption,
    console,
    fail,
    option,
    print_json,
)

if TYPE_CHECKING:
    from rules.api import Pack

app = typer.Typer(help="Check, import and inspect content packs.", no_args_is_help=True)

FolderArgument = Annotated[Path | None, typer.Argument(metavar="[DIR]", help="The same as --pack.")]
SUBJECTS_SHOWN = 8


def open_pack(folder: Path | None) -> "Pack":
    """The pack for a command, which ends with the pack's errors if it has any."""
    from rules.api import PackError, load_pack

    try:
        return load_pack(folder)
    except PackError as error:
        fail(error)


@app.command()
def check(folder: FolderArgument = None, pack: PackOption = None, json: JsonOption = False) -> None:
    """List every error in a pack, with its file, key and cause."""
    from rules.api import PackError, UnreadablePackError, check_folder, pack_bytes, pack_hash, printable

    try:
        loaded, warnings = check_folder(folder or pack)
    except PackError as error:
        unreadable = isinstance(error, UnreadablePackError)
        if json:
            print_json({"ok": False, "errors": error.problems, "warnings": []})
        elif unreadable:
            fail(error)
        else:
            count = len(error.problems)
            console.out(*error.problems, f"{count} error{'s' * (count > 1)}", sep="\n")
        raise typer.Exit(BAD_INPUT if unreadable else FAULT_FOUND) from None
    digest = pack_hash(pack_bytes(loaded))
    tables = ("operators", "bonds", "items", "bands", "cards", "enemies", "stages", "leaders")
    counts = {table: len(getattr(loaded, table)) for table in tables}
    if json:
        found = {"ok": True, "errors": [], "warnings": warnings}
        print_json(found | {"name": loaded.name, "hash": digest, "counts": counts})
    else:
        for warning in warnings:
            console.out(f"warning: {warning}")
        console.out(f"{printable(loaded.name)}: no errors\n{_listed(counts)}\nhash {digest}")


@app.command("import")
def import_(
    gamedata: Annotated[
        Path, typer.Argument(help="Your copy of the tables: the folder with excel/ and levels/.")
    ],
    out: Annotated[Path, option("--out", "Folder to write the pack to.")],
    season: Annotated[str | None, option("--season", "Id of a season, instead of the latest.")] = None,
    json: JsonOption = False,
) -> None:
    """Build a pack from your own copy of the official tables."""
    from rules.api import printable
    from rules.importer import ImportFailedError, import_pack

    try:
        report = import_pack(gamedata, out, season)
    except ImportFailedError as error:
        fail("\n".join(map(printable, str(error).split("\n"))))
    if json:
        print_json(report)
        return
    console.out(printable(f"Imported season {report.season} to {out}"))
    console.out(f"From the tables: {_listed(report.imported)}")
    if report.absent_tables:
        console.out(f"From the bundled pack: {_listed(report.bundled)}")
        console.out(
            f"The player's side is the bundled one, as the tables lack {', '.join(report.absent_tables)}."
        )
    console.out("Exact, of those that the tables hold (--json says what differs in the rest):")
    for kind, share in report.coverage.items():
        if share.total:
            console.out(
                f"- {kind}: {share.exact} of {share.total}"
                + f", {share.missing} left out" * bool(share.missing)
            )
    console.out("Not modelled (--json lists them all):")
    for what, subjects in report.not_modelled.items():
        more = len(subjects) - SUBJECTS_SHOWN
        line = f"{what}: {', '.join(subjects[:SUBJECTS_SHOWN])}" + (f" and {more} more" if more > 0 else "")
        console.out(fill(printable(line), console.width, initial_indent="- ", subsequent_indent="  "))


@app.command()
def sheets(folder: FolderArgument = None, pack: PackOption = None, json: JsonOption = False) -> None:
    """Show each operator's stats in both forms: full potential, default skill and module, no training."""
    from rich.table import Column, Table

    from rules.api import operator_sheets, printable

    found = operator_sheets(open_pack(folder or pack))
    if json:
        print_json(found)
        return
    headings = ("health", "attack", "defence", "resist", "block", "skill cost", "initial")
    table = Table("form", *(Column(heading, justify="right") for heading in headings), box=None)
    for key, sheet in found.items():
        table.add_row(printable(key), *map(str, sheet.values()))
    console.print(table)


@app.command()
def waves(
    folder: FolderArgument = None,
    pack: PackOption = None,
    rounds_of: Annotated[str, option("--rounds-of", "The mode whose templates are counted.")] = "coop-NORMAL",
    json: JsonOption = False,
) -> None:
    """Show the enemies on a board, for each wave entry and each round that can draw it."""
    from rich.table import Column, Table

    from rules.api import entry_totals, printable

    loaded = open_pack(folder or pack)
    if rounds_of not in loaded.mode_waves:
        fail(f"--rounds-of is one of {', '.join(loaded.mode_waves)}")
    totals = entry_totals(loaded, rounds_of)
    if json:
        print_json(totals)
        return
    for rounds in dict.fromkeys(tuple(cells) for cells in totals.values() if cells):
        table = Table("entry", "type", *(Column(f"R{round}", justify="right") for round in rounds), box=None)
        for key, cells in totals.items():
            if tuple(cells) == rounds:
                table.add_row(printable(key), loaded.wave_entries[key].type, *map(str, cells.values()))
        console.print(table, "")


@app.command()
def lanes(folder: FolderArgument = None, pack: PackOption = None, json: JsonOption = False) -> None:
    """Show the waypoints from each gate to the goal, for each stage with a weight above 0."""
    from rules.api import printable, stage_lanes

    loaded = open_pack(folder or pack)
    found = {key: stage_lanes(loaded, stage) for key, stage in loaded.stages.items() if stage.weight}
    if json:
        print_json(found)
        return
    for key, gates in found.items():
        console.out(printable(key))
        for gate, way in gates.items():
            console.out(f"  {gate}: " + (" > ".join(f"({row},{column})" for row, column in way) or "no way"))


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(
        f"{count} {table.replace('waveEntries', 'wave entries')}" for table, count in counts.items()
    )

"""`referee rooms`: list and close rooms."""

from typing import Annotated

import msgspec
import typer
from rich.table import Table

from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, JsonOption, console, print_json

app = typer.Typer(help="List and close rooms.")


@app.callback(invoke_without_command=True)
def list_rooms(
    context: typer.Context, home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Without a command, lists the open rooms."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"home": home, "db": db, "as_json": as_json}}
        return None
    from referee.cli.operating import operate
    from referee.server.operations import ListRooms

    found = operate(ListRooms(), home, db)
    if as_json:
        rows = [msgspec.to_builtins(each.room) | {"phase": each.phase, "round": each.round} for each in found]
        return print_json([{key: value for key, value in row.items() if key != "t"} for row in rows])
    table = Table("Code", "Mode", "Stage", "Seats", "Watching", "Match", box=None)
    table.columns[0].no_wrap = table.columns[-1].no_wrap = True
    for each in found:
        room = each.room
        stage = f"round {each.round}, {each.phase}" if each.phase else "playing" if room.match_id else "lobby"
        seats = ", ".join(seat.name + ("" if seat.connected else " (away)") for seat in room.seats if seat)
        table.add_row(
            room.code,
            f"{room.mode} {room.difficulty}",
            stage,
            seats,
            str(len(room.spectators)),
            room.match_id,
        )
    return console.print(table if found else "No rooms are open.")


@app.command()
def close(
    code: Annotated[str, typer.Argument(help="The room's code.")],
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Close a room on the running server. Its match is sealed as it stands."""
    from referee.cli.operating import operate
    from referee.server.operations import CloseRoom

    operate(CloseRoom(code), home, db)
    print_json({"closed": code}) if as_json else console.print(f"Closed room {code}.")

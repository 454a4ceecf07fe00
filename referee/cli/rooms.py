"""`referee rooms`: list and close rooms."""

from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from referee.cli.common import (
    BY_OPERATOR,
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    ReasonOption,
    handed_down,
    print_json,
)
from referee.cli.text import print_table, tell

if TYPE_CHECKING:
    from referee.admin.live import RoomSummary

app = typer.Typer(help="List and close rooms.")


@app.callback(invoke_without_command=True)
def list_rooms(
    context: typer.Context, home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Without a command, lists the open rooms."""
    if handed_down(context):
        return
    from referee.admin.rooms import ListRooms
    from referee.cli.operating import operate

    found = operate(ListRooms(), home, db)
    if as_json:
        print_json([_fields(each) for each in found])
    else:
        print_table(("Code", "Mode", "Stage", "Seats", "Watching", "Match"), map(_row, found))


def _fields(summary: "RoomSummary") -> dict[str, object]:
    fields: dict[str, object] = msgspec.to_builtins(summary.room)
    del fields["t"]
    return fields | {"phase": summary.phase, "round": summary.round, "node": summary.node}


def _row(summary: "RoomSummary") -> tuple[object, ...]:
    room = summary.room
    stage = f"round {summary.round}, {summary.phase}" if summary.phase else "playing"
    seats = ", ".join(seat.name + ("" if seat.connected else " (away)") for seat in room.seats if seat)
    mode = f"{room.mode} {room.difficulty}"
    return room.code, mode, stage if room.match_id else "lobby", seats, len(room.spectators), room.match_id


@app.command()
def close(
    code: Annotated[str, typer.Argument(help="The room's code.")],
    reason: ReasonOption = BY_OPERATOR,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Close a room on the running server. Its match is sealed as it stands."""
    from referee.admin.rooms import CloseRoom
    from referee.cli.operating import operate

    operate(CloseRoom(code, reason), home, db)
    tell(as_json, {"closed": code}, f"Closed room {code}.")

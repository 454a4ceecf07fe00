"""`referee drain` and `referee nodes`."""

import time
from collections import Counter
from typing import Annotated

import msgspec

from referee.cli.common import (
    BY_OPERATOR,
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    ReasonOption,
    fail,
    option,
    print_json,
)
from referee.cli.text import print_table, say

POLL_SECONDS = 1


def drain(
    node: Annotated[str | None, option("--node", "Id of a node; else the server of this home.")] = None,
    wait: Annotated[bool, option("--wait", "Return only when it runs no match.")] = False,
    cancel: Annotated[bool, option("--cancel", "Put it back into service.")] = False,
    reason: ReasonOption = BY_OPERATOR,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a running server start nothing new, and give its rooms to the other nodes if there are any."""
    from referee.admin.rooms import Drain
    from referee.cli.operating import operate

    if wait and cancel:
        fail("choose --wait or --cancel")
    order = Drain(on=not cancel, node=node, reason=reason)
    state = operate(order, home, db)
    moved = state.moved
    while wait and state.matches:
        time.sleep(POLL_SECONDS)
        state = operate(order, home, db)
        moved += state.moved
    if as_json:
        print_json(msgspec.structs.replace(state, moved=moved))
    elif cancel:
        say("The server is back in service.")
    else:
        say(f"Draining. Rooms given to other nodes: {moved}. Matches still running here: {state.matches}.")


def nodes(home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False) -> None:
    """List the servers that share a PostgreSQL database."""
    from referee.cli.operating import reading
    from storage.nodes import unexpired_nodes
    from storage.rooms import list_rooms

    with reading(home, db) as connection:
        found, owned = unexpired_nodes(connection), Counter(each.owner for each in list_rooms(connection))
    if as_json:
        print_json([msgspec.to_builtins(each) | {"rooms": owned[each.id]} for each in found])
        return
    states = {True: "serving", False: "draining"}
    print_table(
        ("Node", "Address", "State", "Rooms", "Rules", "Kernel", "Pack"),
        (
            (each.id, each.url, states[each.adopts], owned[each.id], each.rules, each.sim_id, each.pack[:16])
            for each in found
        ),
    )

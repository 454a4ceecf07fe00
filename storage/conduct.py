"""Running totals of how each player plays, and the list of players that is filtered and sorted by them."""

from collections.abc import Sequence
from enum import StrEnum, auto

from msgspec.structs import asdict
from sqlalchemy import Connection, func, select, update

from storage.ids import plain_id
from storage.names import has_name
from storage.players import PlayerRow, ban_in_force
from storage.rows import Row, fetch, insert_once, select_as
from storage.sightings import linked_to_banned
from storage.tables import bans, conduct, players

FEW_NAMED = 1000  # up to so many are found first and then sorted; beyond, players are tried in order


class Signal(StrEnum):
    LINKED = auto()  # a newer identity on a banned player's device or address
    LEAVING = auto()
    TIMING = auto()
    AUTOPLAY = auto()


class Conduct(Row, frozen=True):
    player: str
    shared: int = 0  # matches with other people
    left: int = 0  # of those, while still alive
    timed: int = 0  # matches with enough intents to judge their timing
    inhuman: int = 0  # of those
    rounds: int = 0
    autoplayed: int = 0  # of those


# A signal's part and whole, the least whole that says anything, and the percentage from which it is raised.
SHARES = {
    Signal.LEAVING: ("left", "shared", 5, 40),
    Signal.TIMING: ("inhuman", "timed", 2, 50),
    Signal.AUTOPLAY: ("autoplayed", "rounds", 10, 50),
}


def percentage(totals: Conduct, signal: Signal) -> int:
    """0 until there is enough to go by."""
    part, whole, least, _ = SHARES[signal]
    counts: dict[str, int] = asdict(totals)
    return 100 * counts[part] // counts[whole] if counts[whole] >= least else 0


def raised_by(totals: Conduct) -> list[Signal]:
    return [signal for signal, (*_, start) in SHARES.items() if percentage(totals, signal) >= start]


def add_conduct(connection: Connection, more: Conduct) -> None:
    """For a player who has not been erased."""
    names, own = Conduct.__struct_fields__[1:], conduct.c.player == more.player
    connection.execute(insert_once(conduct, connection.dialect.name).values(player=more.player))
    adding = (
        update(conduct).where(own).values({name: conduct.c[name] + getattr(more, name) for name in names})
    )
    totals = Conduct(more.player, *connection.execute(adding.returning(*conduct.c[names])).one())
    connection.execute(
        update(conduct).where(own).values({each.value: percentage(totals, each) for each in SHARES})
    )


def conduct_by_player(connection: Connection, ids: Sequence[str]) -> dict[str, Conduct]:
    found = fetch(connection, Conduct, select_as(Conduct, conduct, conduct.c.player.in_(ids)))
    return {player: Conduct(player) for player in ids} | {each.player: each for each in found}


def search_players(
    connection: Connection,
    now: int,
    *,
    name: str | None,
    signal: Signal | None,
    sort: Signal | None,
    banned: bool,
    invite: str | None,
    build: str | None,
    offset: int,
    limit: int,
) -> list[PlayerRow]:
    """Newest first, unless sorted. Sorting by a share leaves out those who have finished no match."""
    query = select_as(PlayerRow, players)
    if name is not None:
        named = has_name(name, whole=False) | (players.c.id == plain_id(name))
        few = connection.scalars(select(players.c.id).where(named).limit(FEW_NAMED + 1)).all()
        query = query.where(named if len(few) > FEW_NAMED else players.c.id.in_(few))
    if banned:
        query = query.where(players.c.id.in_(select(bans.c.player).where(ban_in_force(now))))
    if invite is not None:
        query = query.where(players.c.invite == plain_id(invite))
    if build is not None:
        query = query.where(players.c.build == build)
    if signal is Signal.LINKED:
        query = query.where(players.c.id.in_(linked_to_banned(now)))
    elif signal is not None:
        raised = conduct.c[signal.value] >= SHARES[signal][-1]
        query = query.where(players.c.id.in_(select(conduct.c.player).where(raised).correlate(None)))
    if sort in SHARES:
        query = query.join(conduct, conduct.c.player == players.c.id)
        query = query.order_by(conduct.c[sort.value].desc(), conduct.c.player.desc())
    else:
        query = query.order_by(players.c.number.desc())
    if sort is not Signal.LINKED:
        return fetch(connection, PlayerRow, query.offset(offset).limit(limit))
    # In two parts, since one order over both would have to sort every player.
    linked = players.c.id.in_(linked_to_banned(now))
    first = fetch(connection, PlayerRow, query.where(linked).limit(offset + limit))
    rest = query.where(~linked).offset(max(offset - len(first), 0))
    left = limit - len(first[offset:])
    return first[offset:] + (fetch(connection, PlayerRow, rest.limit(left)) if left else [])


def count_players_by(connection: Connection, column: str, values: Sequence[str]) -> dict[str, int]:
    """By build, or by invite."""
    query = select(players.c[column], func.count()).where(players.c[column].in_(values))
    return dict(connection.execute(query.group_by(players.c[column])).all())

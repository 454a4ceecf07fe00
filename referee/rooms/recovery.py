"""Brings a stored room back: after a restart, from another server, or when its player returns."""

import logging
from typing import NamedTuple

from sqlalchemy import Connection

from referee.host.host import MatchHost
from referee.protocol.match import Sealed
from referee.protocol.room import Departure
from referee.record.logged import UnopenedMatch
from referee.record.recovery import Abandoned, Recovered, Recovery, Resumed
from referee.rooms.last_match import last_match
from referee.rooms.room import Room, read_clock
from referee.rooms.state import StoredState
from storage.players import PlayerRow, players_by_id
from storage.rooms import StoredRoom

log = logging.getLogger(__name__)


class LoadedRoom(NamedTuple):
    state: StoredState
    players: list[PlayerRow]  # without any who entered another room while this one had no owner
    match: Recovered | None


def load(recovery: Recovery, stored: StoredRoom, db: Connection) -> LoadedRoom:
    """Replays the log, so call it off the event loop."""
    state = StoredState.from_bytes(stored.state)
    players = [each for each in players_by_id(db, list(state.members)) if each.room == stored.code]
    return LoadedRoom(state, players, None if state.match is None else recovery.recover(db, state.match))


def restore(room: Room, match: Recovered | None, parked_until: int | None) -> None:
    """The room's first turn."""
    now = read_clock()
    if isinstance(match, Resumed):
        room.run(MatchHost.resume(room.config.hosts, match, now, room.state.at, room.lease.epoch))
    elif isinstance(match, UnopenedMatch):
        room.draw_seed(match, room.config.hosts.recovery_seconds)
    elif isinstance(match, Abandoned):
        log.error("match abandoned", extra={"match": room.state.match, "cause": match.reason})
        room.outbox.store(*match.writes)
        if match.receipt is not None:
            room.state.ending = last_match([], room.state.members, [Sealed(receipt=match.receipt)])
        room.state.match = None
        room.lobby.unready()
        room.changed()
    if parked_until is not None:
        room.changed()
        for member in list(room.state.members.values()) if parked_until <= now.date else ():
            room.dismiss(member, Departure.EXPIRED)

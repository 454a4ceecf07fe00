"""Brings a stored room back, after a restart or from another server."""

import logging
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from referee.authority.actions import History
from referee.protocol.match import Sealed
from referee.record.recovery import Abandoned, Resumed
from referee.rooms.endings import ending_of
from referee.rooms.game import Game
from referee.rooms.room import Room
from referee.rooms.services import Services
from referee.rooms.state import StoredState
from storage.players import Player, players_by_id
from storage.rooms import StoredRoom

log = logging.getLogger(__name__)


class Found(NamedTuple):
    state: StoredState
    players: list[Player]  # without any who entered another room while this one had no owner
    match: Resumed | Abandoned | None


def load(services: Services, stored: StoredRoom, db: Connection) -> Found:
    """Replays the log, so call it off the event loop."""
    state = StoredState.from_bytes(stored.state)
    players = [each for each in players_by_id(db, list(state.members)) if each.room == stored.code]
    return Found(state, players, None if state.match is None else services.recovery.recover(db, state.match))


def restore(room: Room, found: Found) -> None:
    """The room's first turn."""
    match = found.match
    if isinstance(match, Resumed):
        at = max(match.at, room.state.at)
        room.game = Game(room.services, room.outbox, room.turn, match.logged, at, room.lease.epoch)
        room.game.hold(partial(_reopen_fields, room.game, match))
    elif isinstance(match, Abandoned):
        log.error("match abandoned", extra={"match": room.state.match, "cause": match.reason})
        room.outbox.store(*match.writes)
        if match.receipt is not None:
            room.state.ending = ending_of([], room.state.members, [Sealed(receipt=match.receipt)])
        room.state.match = None
        room.lobby.unready()
        room.changed()


def expect_players(room: Room) -> None:
    """Clients can reach the room from now on."""
    if room.game is not None:
        room.game.expect_players()


def _reopen_fields(game: Game, resumed: Resumed) -> None:
    seats = game.match.setup.seats
    people = [seat for seat, each in enumerate(seats) if not each.is_bot and not game.match.player(seat).left]
    for each in resumed.rounds:
        game.battles.open(each.battles, History(each.entries, each.outcomes, people))
        for cut in each.cuts:
            game.battles.cut(cut.battle_id, cut.tick)

"""What each request of a room's member does. A refusal is raised before anything changes."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime

from msgspec import Struct

from referee.protocol import loadout as gear
from referee.protocol import room as wire
from referee.protocol.battle import Report
from referee.protocol.match import UnitStats, Watch
from referee.rooms import watching
from referee.rooms.game import Game
from referee.rooms.loadouts import edited, fitted
from referee.rooms.lobby import Setting
from referee.rooms.player import Player
from referee.rooms.room import Room
from referee.rooms.state import Member
from rules.match.intents import Intent, Leave, SetLoadout
from rules.match.sheets import loadout_sheets
from rules.pack.schema import Pack
from rules.player.envelopes import export_envelope
from rules.refusal import Code, RefusedError, require

log = logging.getLogger(__name__)


def handle(room: Room, player: Player, message: Struct) -> None:
    member = room.state.members[player.id]
    if isinstance(message, Leave | wire.RoomLeave):
        room.dismiss(member, wire.Departure.LEFT)
    elif isinstance(message, Intent):
        _act(room, member, message)
    elif isinstance(message, Report):
        if room.game is not None and member.seat is not None:
            room.game.battles.receive(member.seat, message)
    elif isinstance(message, Watch | UnitStats):
        _look(room, player, message)
    elif isinstance(message, gear.LoadoutEdit):
        _edit_loadout(room, player, message)
    elif isinstance(message, gear.RoomExport):
        text = export_envelope(member.loadout, message.kind, datetime.now(UTC).isoformat(timespec="seconds"))
        room.outbox.send(player.link, gear.Exported(kind=message.kind, text=text))
    elif isinstance(message, gear.RoomSheet):
        room.outbox.send(player.link, _harmless(lambda: _sheets(_pack(room), member, message.operator)))
    else:
        _arrange(room, member, message)


def enter(room: Room, player: Player, message: wire.RoomCreate | wire.RoomJoin | wire.RoomSpectate) -> None:
    if isinstance(message, wire.RoomSpectate):
        room.lobby.spectate(player.id, player.name)
        if room.state.host == player.id:
            room.lobby.pass_host(room.presence.connected)
    else:
        room.lobby.seat(player.id, player.name)
    room.admit(player)


def _arrange(room: Room, member: Member, message: Struct) -> None:
    if isinstance(message, wire.RoomReady):
        room.lobby.set_ready(member, message.ready)
    elif isinstance(message, wire.RoomKick):
        room.dismiss(room.lobby.kick_target(member, message), wire.Departure.KICKED)
    elif isinstance(message, wire.RoomStart):
        room.lobby.require_startable(member, room.presence.connected)
        room.start_match()
    elif isinstance(message, Setting):
        room.lobby.configure(member, message)
    else:
        raise RefusedError(Code.BAD_MSG, "that is no request for a room")
    room.changed()


def _pack(room: Room) -> Pack:
    return room.services.content.pack if room.game is None else room.game.match.pack


def _sheets(pack: Pack, member: Member, operator: str) -> gear.Sheets:
    return gear.Sheets(operator=operator, forms=loadout_sheets(pack, fitted(pack, member.loadout), operator))


def _running_game(room: Room) -> Game:
    if room.game is None:
        raise RefusedError(Code.WRONG_PHASE, "no match is running in this room")
    return room.game


def _act(room: Room, member: Member, intent: Intent) -> None:
    game = _running_game(room)
    if member.seat is None:
        raise RefusedError(Code.NOT_SEATED, "spectators cannot play")
    if refused := game.act(member.seat, intent):
        raise refused
    if isinstance(intent, SetLoadout):
        member.loadout = intent.loadout
        room.changed()


def _edit_loadout(room: Room, player: Player, edit: gear.LoadoutEdit) -> None:
    member = room.state.members[player.id]
    require(member.seat is not None, Code.NOT_SEATED, "spectators have no loadout")
    outcome = edited(_pack(room), member.loadout, edit)
    if room.game is None:
        member.loadout = outcome.loadout
        room.changed()
    else:
        _act(room, member, SetLoadout(outcome.loadout))
    room.outbox.send(player.link, outcome)


def _look(room: Room, player: Player, request: Watch | UnitStats) -> None:
    game = _running_game(room)
    viewer = game.screens.viewers[player.id]
    view: Struct | None
    if isinstance(request, Watch):
        view = watching.watch(game.match, game.battles, viewer, request)
    else:
        view = _harmless(lambda: watching.stats(game.match, room.services.kernel, viewer, request))
    if view is not None:
        room.outbox.send(player.link, view)


def _harmless(look: Callable[[], Struct]) -> Struct:
    """A fault in something that only reads the match need not end it."""
    try:
        return look()
    except RefusedError:
        raise
    except Exception as error:
        log.exception("a view failed")
        raise RefusedError(Code.INTERNAL, "the server could not build that view") from error

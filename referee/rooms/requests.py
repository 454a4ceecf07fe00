"""What each request of a room's member does. A refusal is raised before anything changes."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from referee.host import events
from referee.host.watching import read_only
from referee.protocol import loadout as gear
from referee.protocol import room as wire
from referee.protocol.battle import Report
from referee.protocol.match import Reveal, SignIntents, UnitStats, Watch
from referee.rooms.loadouts import brought, edited, fitted, kept_after
from referee.rooms.lobby import Setting
from referee.rooms.player import LivePlayer
from referee.rooms.room import Room
from referee.rooms.state import Member
from rules.api import Pack, export_envelope, loadout_sheets
from rules.match.intents import BaseIntent, Intent, Leave, Loadout, SetLoadout
from rules.refusal import Code, RefusedError, require
from storage.writes import SaveLoadout

Entering = wire.RoomCreate | wire.RoomJoin | wire.RoomSpectate


def handle(room: Room, player: LivePlayer, message: Struct, rid: int | None) -> None:
    if isinstance(message, BaseIntent) and type(message) is not Leave:
        _act(room, room.state.members[player.id], message, rid or 0)  # type: ignore[arg-type]
    elif isinstance(message, Entering):
        _enter(room, player, message)
    else:
        _serve(room, player, room.state.members[player.id], message)
    room.presence.stirred()


def _enter(room: Room, player: LivePlayer, message: Entering) -> None:
    if isinstance(message, wire.RoomSpectate):
        room.lobby.spectate(player.id, player.name, message.stay)
        if room.state.host == player.id:
            room.lobby.pass_host(room.presence.connected)
    else:
        room.lobby.seat(player.id, player.name)
    room.admit(player)
    member = room.state.members[player.id]
    if member.seat is not None and player.loadout != Loadout():
        state = brought(_pack(room), player.loadout)
        member.loadout = state.loadout
        room.outbox.send(player.link, state)


def _serve(room: Room, player: LivePlayer, member: Member, message: Struct) -> None:
    if isinstance(message, (Leave, wire.RoomLeave)):
        room.dismiss(member, wire.Departure.LEFT)
    elif isinstance(message, Report):
        if member.seat is not None:
            room.tell(events.Reported(member.seat, message))
    elif isinstance(message, SignIntents):
        if member.seat is not None and message.match_id == room.state.match:
            room.tell(events.IntentsSigned(member.seat, message))
    elif isinstance(message, Reveal):
        player.commit_to(message.next)
        room.take_nonce(player, message)
    elif isinstance(message, Watch | UnitStats):
        _require_match(room)
        room.tell(events.Look(player.id, message))
    elif isinstance(message, gear.LoadoutEdit):
        _edit_loadout(room, player, member, message)
    elif isinstance(message, gear.RoomExport):
        text = export_envelope(member.loadout, message.kind, datetime.now(UTC).isoformat(timespec="seconds"))
        room.outbox.send(player.link, gear.Exported(kind=message.kind, text=text))
    elif isinstance(message, gear.RoomSheet):
        room.outbox.send(player.link, read_only(lambda: _sheets(_pack(room), member, message.operator)))
    else:
        _arrange(room, member, message)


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
    return room.config.hosts.content.pack if room.host is None else room.host.match.pack


def _sheets(pack: Pack, member: Member, operator: str) -> gear.Sheets:
    return gear.Sheets(operator=operator, forms=loadout_sheets(pack, fitted(pack, member.loadout), operator))


def _require_match(room: Room) -> None:
    if room.host is None:
        raise RefusedError(Code.WRONG_PHASE, "no match is running in this room")


def _act(room: Room, member: Member, intent: Intent, rid: int | None = None) -> None:
    _require_match(room)
    if member.seat is None:
        raise RefusedError(Code.NOT_SEATED, "spectators cannot play")
    room.tell(events.Request(member.seat, intent, rid))
    if type(intent) is SetLoadout:
        member.loadout = intent.loadout
        room.changed()


def _edit_loadout(room: Room, player: LivePlayer, member: Member, edit: gear.LoadoutEdit) -> None:
    require(member.seat is not None, Code.NOT_SEATED, "spectators have no loadout")
    outcome = edited(_pack(room), member.loadout, edit)
    kept = kept_after(_pack(room), player.loadout, edit, outcome.loadout)
    if room.host is None:
        member.loadout = outcome.loadout
        room.changed()
    else:
        _act(room, member, SetLoadout(outcome.loadout))
    if kept != player.loadout:
        player.loadout = kept
        room.outbox.store(SaveLoadout(player.id, msgspec.json.encode(kept)))
    room.outbox.send(player.link, outcome)

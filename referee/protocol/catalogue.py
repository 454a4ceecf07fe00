"""Every message, by who sends it."""

from typing import get_args

from referee.protocol import dispute, loadout, match, room, session
from referee.protocol.battle import BattleFrame, Report
from referee.protocol.codec import Decoder
from referee.protocol.deltas import Delta
from rules.match import views
from rules.match.intents import Intent

LobbyRequest = (
    room.RoomReady
    | room.RoomAddBot
    | room.RoomRemoveBot
    | room.RoomKick
    | room.RoomSetDifficulty
    | room.RoomSetAiPicksLast
    | room.RoomSetSpectating
)

ClientMessage = (
    session.Hello
    | session.Ping
    | room.RoomCreate
    | room.RoomJoin
    | room.RoomSpectate
    | room.RoomLeave
    | LobbyRequest
    | room.RoomStart
    | loadout.LoadoutEdit
    | loadout.RoomExport
    | loadout.RoomSheet
    | Intent
    | match.Watch
    | match.UnitStats
    | match.Reveal
    | match.SignIntents
    | dispute.Dispute
    | Report
)

ServerMessage = (
    session.Welcome
    | session.Pong
    | session.Ok
    | session.Error
    | room.RoomState
    | room.RoomClosed
    | loadout.LoadoutState
    | loadout.Exported
    | loadout.Sheets
    | match.ClockState
    | match.PackInUse
    | match.MatchHeader
    | match.RoundSigned
    | match.Sealed
    | dispute.DisputeFiled
    | Delta
    | views.PublicView
    | views.PrivateView
    | views.BriefView
    | views.ScoutView
    | views.UnitStatsView
    | views.ResultView
    | views.Ticker
    | views.EmoteShown
    | BattleFrame
)

_DEEPEST_SERVER_FRAME = 48  # a spec nests abilities within kits within units


def client_decoder() -> Decoder[ClientMessage]:
    """Reads what clients send."""
    return Decoder(get_args(ClientMessage))


def server_decoder() -> Decoder[ServerMessage]:
    """Reads what the server sends."""
    return Decoder(get_args(ServerMessage), _DEEPEST_SERVER_FRAME, storable=False)

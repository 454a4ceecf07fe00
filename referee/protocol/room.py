"""Messages of the lobby."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta

from referee.protocol.base import Message
from rules.match.views import Difficulty, GameMode
from sim.model import Model

Id = Annotated[str, Meta(max_length=64)]


class RoomCreate(Message, frozen=True, kw_only=True, tag="room.create"):
    """Open a room and take its first seat, as host."""

    mode: GameMode = GameMode.COOP
    difficulty: Difficulty = Difficulty.NORMAL


class RoomJoin(Message, frozen=True, kw_only=True, tag="room.join"):
    """Take the lowest free seat. A spectator of that room may do this too."""

    code: Id


class RoomSpectate(Message, frozen=True, kw_only=True, tag="room.spectate"):
    """Watch a room, even in mid-match. Without a code: give up your seat in the lobby and stay to watch.

    With `stay`, the room is kept for you when its last player leaves, so that you can take their seat.
    """

    code: Id | None = None
    stay: bool = False


class RoomLeave(Message, frozen=True, kw_only=True, tag="room.leave"):
    """Leave the room, and its match for good."""


class RoomReady(Message, frozen=True, kw_only=True, tag="room.ready"):
    """Say whether the host may start."""

    ready: bool = True


class RoomAddBot(Message, frozen=True, kw_only=True, tag="room.addBot"):
    """Host: put a bot in the lowest free seat."""


class RoomRemoveBot(Message, frozen=True, kw_only=True, tag="room.removeBot"):
    """Host: remove the bot with this seat or id, or else the last one."""

    seat: int | None = None
    player_id: Id | None = None


class RoomKick(Message, frozen=True, kw_only=True, tag="room.kick"):
    """Host: remove a player from the lobby, or a spectator at any time. They cannot come back."""

    seat: int | None = None
    player_id: Id | None = None


class RoomSetDifficulty(Message, frozen=True, kw_only=True, tag="room.setDifficulty"):
    """Host: change the difficulty. The others must say again that they are ready."""

    difficulty: Difficulty


class RoomSetAiPicksLast(Message, frozen=True, kw_only=True, tag="room.setAiPicksLast"):
    """Host: let people pick before bots in every draft."""

    on: bool = True


class RoomSetSpectating(Message, frozen=True, kw_only=True, tag="room.setSpectating"):
    """Host: admit new spectators, or not."""

    on: bool = True


class RoomStart(Message, frozen=True, kw_only=True, tag="room.start"):
    """Host: start a match. Every other person in a seat must be connected and ready."""


class SeatView(Model, frozen=True, kw_only=True):
    seat: int
    player_id: str
    name: str
    is_bot: bool
    ready: bool
    connected: bool


class SpectatorView(Model, frozen=True, kw_only=True):
    player_id: str
    name: str
    connected: bool


class RoomState(Message, frozen=True, kw_only=True, tag="room.state"):
    """Sent to everyone in the room when it changes. `matchId` is null in the lobby."""

    code: str
    host_id: str | None
    mode: GameMode
    difficulty: Difficulty
    ai_picks_last: bool
    spectating: bool
    seats: tuple[SeatView | None, ...]
    spectators: tuple[SpectatorView, ...]
    match_id: str | None
    kicked: tuple[str, ...] = ()  # the last few whom the host removed


class Departure(StrEnum):
    LEFT = auto()
    KICKED = auto()
    BANNED = auto()
    EXPIRED = auto()
    EMPTY = auto()
    IDLE = auto()
    OPERATOR = auto()
    ERROR = auto()


class RoomClosed(Message, frozen=True, kw_only=True, tag="room.closed"):
    """You are no longer in this room."""

    code: str
    reason: Departure

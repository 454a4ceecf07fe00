"""What is stored of a room, apart from its match's log."""

import msgspec

from rules.match.intents import Loadout
from rules.match.views import Difficulty, GameMode


class Member(msgspec.Struct, kw_only=True, omit_defaults=True, eq=False):
    id: str
    name: str
    seat: int | None = None  # none for a spectator
    is_bot: bool = False
    ready: bool = False
    stays: bool = False  # a spectator for whom the room is kept when no player is left
    loadout: Loadout = Loadout()


class LastMatch(msgspec.Struct, frozen=True, kw_only=True):
    """The last match's final frames, for a player who was away. A later release may not read them."""

    players: tuple[str, ...]
    witnesses: tuple[str, ...] = ()  # everyone in the room as it ended
    frames: tuple[str, ...]  # in JSON


class StoredState(msgspec.Struct, kw_only=True, omit_defaults=True):
    mode: GameMode
    difficulty: Difficulty
    host: str | None = None
    bots_last: bool = False
    spectating: bool = True
    members: dict[str, Member] = {}
    kicked: list[str] = []
    match: str | None = None
    at: int = 0  # match time when this was stored; the log may be later
    ending: LastMatch | None = None

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "StoredState":
        return msgspec.json.decode(data, type=cls)

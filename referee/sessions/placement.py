"""What a session asks before it serves a player or looks for a room: here, or at another node?"""

from msgspec import Struct

from referee.host.events import Greeting
from referee.protocol.codec import Encoding
from referee.rooms.loader import RoomLoader
from storage.players import PlayerRow


class ElsewhereError(Exception):
    """Another node must take this frame. Whoever raises it has changed nothing."""

    def __init__(self, node: str) -> None:
        super().__init__(node)
        self.node = node


class Welcomed(Struct, frozen=True, kw_only=True):
    """All that another node needs to carry on with a client that has had its welcome."""

    token: str
    encoding: Encoding
    greeting: Greeting


class Placement:
    """Each method but `registered` may raise `ElsewhereError`."""

    def admit_newcomer(self) -> None:
        """Before a new player is made."""

    def registered(self, player: str) -> None:
        """Once a new player's row is submitted."""

    async def claim(self, player: PlayerRow) -> None:
        """Before a known player is resumed."""

    async def seek(self, code: str) -> None:
        """For a room that is not in the directory. If it can be, it is afterwards."""


class LonePlacement(Placement):
    """A lone server has every room, though not always in memory."""

    def __init__(self, loader: RoomLoader) -> None:
        self._loader = loader

    async def claim(self, player: PlayerRow) -> None:
        if player.room is not None:
            await self._loader.load(player.room)

    async def seek(self, code: str) -> None:
        await self._loader.load(code)

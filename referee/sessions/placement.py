"""What a session asks before it serves a player or looks for a room. A lone server has them all."""

from msgspec import Struct

from referee.protocol.codec import Encoding


class ElsewhereError(Exception):
    """Another node must take this frame. Whoever raises it has changed nothing."""

    def __init__(self, node: str) -> None:
        super().__init__(node)
        self.node = node


class Greeted(Struct, frozen=True, kw_only=True):
    """All that another node needs to carry on with a client that has had its welcome."""

    token: str
    encoding: Encoding
    simulates: bool
    pack_hash: str


class Placement:
    """Each method but `registered` may raise `ElsewhereError`."""

    def admit_newcomer(self) -> None:
        """Before a new player is made."""

    def registered(self, player: str) -> None:
        """Once a new player's row is submitted."""

    async def claim(self, player: str) -> None:
        """Before a known player is resumed."""

    async def seek(self, code: str) -> None:
        """For a room that is not in the directory. If it can be, it is afterwards."""

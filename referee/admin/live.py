"""What an operator's act needs of the running server, if there is one."""

from typing import Protocol

from referee.protocol.room import RoomState
from sim.model import Model
from storage.players import Ban


class RoomSummary(Model, frozen=True, kw_only=True):
    """Phase and round are known only to the server that runs the match."""

    room: RoomState
    phase: str | None = None
    round: int | None = None
    node: str | None = None  # in a cluster


class Drained(Model, frozen=True, kw_only=True):
    draining: bool
    moved: int  # rooms that were given up to other nodes
    matches: int  # still running on this one


class LiveServer(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def draining(self) -> bool: ...

    def room_summaries(self) -> list[RoomSummary]: ...

    async def close_room(self, code: str) -> bool:
        """False if this server does not run that room."""

    async def drain(self, on: bool) -> Drained: ...

    def expel(self, ban: Ban) -> None:
        """Takes a banned player out of their room, and closes their socket."""

    def sign_out(self, player: str, device: str) -> None:
        """Closes the player's socket, if it is that device's."""

    async def forget(self, player: str) -> None:
        """Afterwards this server stores the player's name no more."""

    async def rename(self, player: str, name: str) -> None:
        """Afterwards this server stores, and seats the player under, the new name."""

"""What `referee players` and `referee rooms` do, on a live server or beside a stopped one."""

from typing import ClassVar

from sqlalchemy import Connection

from referee.api.office import Office
from referee.api.operator import Operation
from referee.protocol.errors import Code, RefusalError, require
from referee.protocol.room import Departure, RoomState
from referee.rooms.lobby import Lobby
from referee.rooms.state import StoredState
from referee.server.bans import expiry
from referee.server.node import Node
from sim.model import Model
from storage import players
from storage.clock import now_ms
from storage.rooms import list_rooms


def require_player(db: Connection, player: str) -> players.Player:
    found = players.player_by_id(db, player)
    if found is None:
        raise RefusalError(Code.NOT_FOUND, f"no player has the id {player!r}; `referee players` lists them")
    return found


class BanPlayer(Operation[players.Ban], frozen=True):
    player: str
    reason: str
    seconds: float | None = None

    async def run(self, office: Office) -> players.Ban:
        def write(db: Connection) -> players.Ban:
            require_player(db, self.player)
            return players.ban(db, self.player, self.reason, now_ms(), expiry(self.seconds))

        ban = await office.write(write)
        if isinstance(office.live, Node):
            office.live.expel(ban)
        return ban


class UnbanPlayer(Operation[bool], frozen=True):
    player: str

    async def run(self, office: Office) -> bool:
        return await office.write(lambda db: players.unban(db, require_player(db, self.player).id, now_ms()))


class NewInvite(Model, frozen=True, kw_only=True):
    invite: players.Invite
    code: str


class CreateInvite(Operation[NewInvite], frozen=True):
    creates_database: ClassVar[bool] = True

    note: str
    uses: int
    seconds: float | None = None

    async def run(self, office: Office) -> NewInvite:
        invite, code = await office.write(
            lambda db: players.create_invite(
                db, self.note, now_ms(), uses=self.uses, expires=expiry(self.seconds)
            )
        )
        return NewInvite(invite=invite, code=code)


class RevokeInvite(Operation[bool], frozen=True):
    invite: str

    async def run(self, office: Office) -> bool:
        revoked = await office.write(lambda db: players.revoke_invite(db, self.invite))
        require(revoked, Code.NOT_FOUND, f"no invite has the id {self.invite!r}")
        return revoked


class RoomSummary(Model, frozen=True, kw_only=True):
    """Phase and round are known only to the server that runs the match."""

    room: RoomState
    phase: str | None = None
    round: int | None = None


class ListRooms(Operation[list[RoomSummary]], frozen=True):
    async def run(self, office: Office) -> list[RoomSummary]:
        summaries = []
        for stored in await office.read(list_rooms):
            live = office.live.directory.find(stored.code) if isinstance(office.live, Node) else None
            state = live.state if live else StoredState.from_bytes(stored.state)
            view = Lobby(state).view(stored.code, live.presence.connected if live else ())
            if live and live.game:
                summaries.append(
                    RoomSummary(room=view, phase=live.game.match.phase, round=live.game.match.round)
                )
            else:
                summaries.append(RoomSummary(room=view))
        return summaries


class CloseRoom(Operation[bool], frozen=True):
    code: str

    async def run(self, office: Office) -> bool:
        node = office.live
        if not isinstance(node, Node):
            raise RefusalError(
                Code.WRONG_PHASE, "no server is running on this home, and only it can close a room"
            )
        room = node.directory.find(self.code)
        if room is None:
            raise RefusalError(Code.NOT_FOUND, f"this server has no room {self.code!r}")
        room.turn(lambda: room.close(Departure.OPERATOR))
        await node.ledger.settled()
        return True


OPERATIONS = (BanPlayer, UnbanPlayer, CreateInvite, RevokeInvite, ListRooms, CloseRoom)

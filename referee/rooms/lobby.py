"""Seats, spectators, the host and the room's options. No I/O: a refusal is raised before any change."""

import secrets
from collections.abc import Container

from referee.names import distinct_name
from referee.protocol import room as wire
from referee.rooms.state import Member, StoredState
from rules.api import SeatSetup, Setup
from rules.match.views import GameMode
from rules.refusal import Code, RefusedError, require
from sim.spec import MAX_SEATS

MAX_SPECTATORS = 8
REMEMBERED_KICKS = 64
BOT_NAMES = ("Anvil", "Bastion", "Cobalt", "Dynamo")

Setting = (
    wire.RoomAddBot
    | wire.RoomRemoveBot
    | wire.RoomSetDifficulty
    | wire.RoomSetAiPicksLast
    | wire.RoomSetSpectating
)


class Lobby:
    def __init__(self, state: StoredState) -> None:
        self.state = state

    @property
    def seats(self) -> list[Member | None]:
        taken = {member.seat: member for member in self.state.members.values()}
        return [taken.get(seat) for seat in range(1 if self.state.mode is GameMode.SOLO else MAX_SEATS)]

    @property
    def people(self) -> list[Member]:
        """Those in seats, lowest first."""
        return [member for member in self.seats if member and not member.is_bot]

    @property
    def spectators(self) -> list[Member]:
        return [member for member in self.state.members.values() if member.seat is None]

    @property
    def is_empty(self) -> bool:
        return not self.people and not any(member.stays for member in self.spectators)

    def seat(self, player_id: str, name: str) -> None:
        self._require_welcome(player_id)
        member = self.state.members.get(player_id) or Member(id=player_id, name=self._distinct(name))
        require(member.seat is None, Code.ALREADY_IN_ROOM, "you already have a seat here")
        self.require_no_match()
        member.seat = self._free_seat()
        self.state.members[player_id] = member
        self.state.host = self.state.host or player_id

    def spectate(self, player_id: str, name: str, stays: bool = False) -> None:
        self._require_welcome(player_id)
        member = self.state.members.get(player_id)
        if member is not None:
            require(member.seat is not None, Code.ALREADY_IN_ROOM, "you are already watching here")
            self.require_no_match()
            require(len(self.people) > 1, Code.BAD_TARGET, "the last player cannot give up their seat")
        require(self.state.spectating, Code.ROOM_FULL, "this room admits no spectators")
        require(len(self.spectators) < MAX_SPECTATORS, Code.ROOM_FULL, "every spectator's seat is taken")
        member = self.state.members.setdefault(player_id, Member(id=player_id, name=self._distinct(name)))
        member.seat, member.ready, member.stays = None, False, stays

    def remove(self, player_id: str) -> None:
        del self.state.members[player_id]

    def kick_target(self, by: Member, request: wire.RoomKick) -> Member:
        self.require_host(by)
        target = self._find(request.seat, request.player_id)
        require(target is not by, Code.BAD_TARGET, "you cannot kick yourself")
        if target.seat is not None:
            self.require_no_match()
        self.state.kicked = [*self.state.kicked, target.id][-REMEMBERED_KICKS:]
        return target

    def set_ready(self, member: Member, ready: bool) -> None:
        self.require_no_match()
        require(member.seat is not None, Code.NOT_SEATED, "spectators need not be ready")
        member.ready = ready

    def configure(self, by: Member, setting: Setting) -> None:
        self.require_host(by)
        if isinstance(setting, wire.RoomSetSpectating):
            self.state.spectating = setting.on
            return
        self.require_no_match()
        match setting:
            case wire.RoomAddBot():
                seat = self._free_seat()
                name = self._distinct(f"Bot {BOT_NAMES[seat]}")
                bot = Member(id=f"bot-{secrets.token_hex(4)}", name=name, seat=seat, is_bot=True, ready=True)
                self.state.members[bot.id] = bot
            case wire.RoomRemoveBot():
                self.remove(self._find_bot(setting).id)
            case wire.RoomSetAiPicksLast():
                self.state.bots_last = setting.on
            case wire.RoomSetDifficulty() if setting.difficulty != self.state.difficulty:
                self.state.difficulty = setting.difficulty
                self.unready()

    def unready(self) -> None:
        for member in self.people:
            member.ready = False

    def pass_host(self, connected: Container[str]) -> None:
        """To the lowest seat, someone who is connected if there is anyone."""
        heirs = sorted(self.people, key=lambda member: member.id not in connected)
        self.state.host = heirs[0].id if heirs else None

    def require_startable(self, by: Member, connected: Container[str]) -> None:
        self.require_host(by)
        self.require_no_match()
        for member in self.people:
            if member is not by:
                require(member.id in connected, Code.NOT_READY, f"{member.name} is not connected")
                require(member.ready, Code.NOT_READY, f"{member.name} is not ready")

    def setup(self, match_id: str, time_scale: float) -> Setup:
        """The match for those now seated. Its seats have no gaps."""
        seated = [member for member in self.seats if member]
        return Setup(
            match_id=match_id,
            mode=self.state.mode,
            difficulty=self.state.difficulty,
            seats=tuple(
                SeatSetup(player_id=each.id, name=each.name, is_bot=each.is_bot, loadout=each.loadout)
                for each in seated
            ),
            host=[member.id for member in seated].index(self.state.host or ""),
            bots_last=self.state.bots_last,
            real_second=max(1, round(1000 * time_scale)),
        )

    def begin(self, setup: Setup) -> None:
        for seat, each in enumerate(setup.seats):
            self.state.members[each.player_id].seat = seat
        self.state.match, self.state.at, self.state.ending = setup.match_id, 0, None

    def view(self, code: str, connected: Container[str]) -> wire.RoomState:
        def seat_view(seat: int, member: Member) -> wire.SeatView:
            return wire.SeatView(
                seat=seat,
                player_id=member.id,
                name=member.name,
                is_bot=member.is_bot,
                ready=member.ready,
                connected=member.is_bot or member.id in connected,
            )

        return wire.RoomState(
            code=code,
            host_id=self.state.host,
            mode=self.state.mode,
            difficulty=self.state.difficulty,
            ai_picks_last=self.state.bots_last,
            spectating=self.state.spectating,
            seats=tuple(seat_view(seat, each) if each else None for seat, each in enumerate(self.seats)),
            spectators=tuple(
                wire.SpectatorView(player_id=each.id, name=each.name, connected=each.id in connected)
                for each in self.spectators
            ),
            match_id=self.state.match,
            kicked=tuple(self.state.kicked[-MAX_SEATS:]),
        )

    def require_host(self, member: Member) -> None:
        require(member.id == self.state.host, Code.NOT_HOST, "only the host may do that")

    def require_no_match(self) -> None:
        require(self.state.match is None, Code.WRONG_PHASE, "this room's match has started")

    def _require_welcome(self, player_id: str) -> None:
        require(player_id not in self.state.kicked, Code.KICKED, "the host removed you from this room")

    def _distinct(self, name: str) -> str:
        return distinct_name(name, (each.name for each in self.state.members.values()))

    def _free_seat(self) -> int:
        seats = self.seats
        require(None in seats, Code.ROOM_FULL, "every seat is taken")
        return seats.index(None)

    def _find(self, seat: int | None, player_id: str | None) -> Member:
        require((seat, player_id) != (None, None), Code.BAD_MSG, "name a seat or a playerId")
        for member in self.state.members.values():
            if seat in (None, member.seat) and player_id in (None, member.id):
                return member
        raise RefusedError(Code.BAD_TARGET, "nobody in this room fits that")

    def _find_bot(self, request: wire.RoomRemoveBot) -> Member:
        for member in reversed(self.seats):
            named = member and request.seat in (None, member.seat) and request.player_id in (None, member.id)
            if member and member.is_bot and named:
                return member
        raise RefusedError(Code.BAD_TARGET, "no bot in this room fits that")

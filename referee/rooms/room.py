"""A room: its people, its match, and the turns in which either changes."""

import logging
import math
import secrets
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol

from msgspec import Struct

from referee.protocol.errors import Close
from referee.protocol.loadout import LoadoutState
from referee.protocol.room import Departure, RoomClosed, RoomState
from referee.record.logged import LoggedMatch
from referee.rooms import endings
from referee.rooms.game import Game
from referee.rooms.loadouts import fitted
from referee.rooms.lobby import Lobby
from referee.rooms.outbox import Outbox
from referee.rooms.player import Player
from referee.rooms.presence import Presence
from referee.rooms.services import Services
from referee.rooms.state import Member, StoredState
from referee.rooms.turns import Alarm
from rules.match.intents import Leave
from rules.match.results import result_view
from rules.refusal import Code, RefusedError
from rules.rng import seed_from_number
from rules.state.loadout import Loadout
from storage.clock import now_ms
from storage.matches import new_match_id
from storage.rooms import Lease
from storage.writes import CloseRoom, SaveRoom

log = logging.getLogger(__name__)

CLOCK_SAVE_SECONDS = 5  # the most that a crash can turn a match's clock back


class Keeper(Protocol):
    def room_closed(self, room: "Room") -> None: ...


class Room:
    """Call the methods that change it only within `turn` or `request`."""

    def __init__(self, services: Services, keeper: Keeper, lease: Lease, state: StoredState) -> None:
        self.services = services
        self.lease = lease
        self.code = lease.code
        self.state = state
        self.lobby = Lobby(state)
        self.presence = Presence(services.settings, state)
        self.outbox = Outbox(services.ledger, lease)
        self.players: dict[str, Player] = {}
        self.game: Game | None = None
        self.closed = False
        self._keeper = keeper
        self._alarm = Alarm(partial(self.turn, self._wake))
        self._changed = False
        self._shown: RoomState | None = None
        self._save_clock_at = 0.0

    def turn(self, work: Callable[[], object]) -> None:
        """All that a turn stores is one commit, and all that it sends waits for that."""
        if not self.closed:
            self._guarded(work)
            self._end_turn()

    def request(self, player: Player, rid: int | None, work: Callable[[], object]) -> RefusedError | None:
        """A turn that answers its player, after the frames that show what it did."""
        refusals = [RefusedError(Code.INTERNAL, "the server failed at this request")]

        def attempt() -> None:
            try:
                work()
                self.presence.stirred()
                refusals.clear()
            except RefusedError as refusal:
                refusals[0] = refusal

        self._guarded(attempt)
        refusal = refusals[0] if refusals else None
        self.outbox.answer(player, rid, refusal)
        self._end_turn()
        return refusal

    def changed(self) -> None:
        """The state must be stored, and perhaps shown."""
        self._changed = True

    def broadcast(self, message: Struct) -> None:
        self.outbox.broadcast((self.players[each].link for each in self.presence.connected), message)

    def admit(self, player: Player) -> None:
        """For one whom the lobby has just seated, or let watch."""
        self.changed()
        if player.room is not self:
            player.room = self
            self.players[player.id] = player
            self.outbox.store(player.saved())
            self.attend(player)

    def attend(self, player: Player) -> None:
        """Shows a client that has just joined or resumed the whole of its room."""
        assert player.link is not None
        member = self.state.members[player.id]
        self.presence.arrived(player.id)
        if not self._show_lobby():
            self.outbox.send(player.link, self.lobby.view(self.code, self.presence.connected))
        if member.loadout != Loadout():
            self.outbox.send(player.link, LoadoutState(loadout=member.loadout))
        if self.game is not None:
            self.game.attend(player.id, member.seat, player.link)
        elif self.state.ending is not None:
            endings.show(self.outbox, self.state.ending, player)

    def detach(self, player: Player) -> None:
        """The player's connection is gone. Their place is kept."""
        if player.id in self.presence.connected:
            self.presence.dropped(player.id)
            self._show_lobby()
            if self.game is not None:
                self.game.depart(player.id, self.state.members[player.id].seat)

    def dismiss(self, member: Member, reason: Departure) -> None:
        if self.game is not None and member.seat is not None:
            self.game.act(member.seat, Leave())
        if self.game is not None:
            self.game.depart(member.id, member.seat)
            self._settle_game(self.game)
        if self.game is not None and self.game.match.finished and (player := self.players.get(member.id)):
            # They will be gone before the last verdicts let it be sealed.
            self.outbox.send(player.link, result_view(self.game.match, member.seat))
        self._remove(member, reason)
        if self.state.host == member.id:
            self.lobby.pass_host(self.presence.connected)
        self.changed()

    def start_match(self) -> None:
        settings, started = self.services.settings, now_ms()
        for member in self.state.members.values():
            member.loadout = fitted(self.services.content.pack, member.loadout)
        setup = self.lobby.setup(new_match_id(started), settings.time_scale)
        seed = secrets.token_bytes(32) if settings.seed is None else seed_from_number(settings.seed)
        logged, step = LoggedMatch.begin(
            self.services.content, setup, seed, room=self.code, verify=settings.verify, started=started
        )
        self.lobby.begin(setup)
        self.changed()
        self._show_lobby()
        self.game = Game(self.services, self.outbox, self.turn, logged, 0, self.lease.epoch)
        self.game.begin(step)
        for player in self.players.values():
            if player.link is not None:
                self.game.attend(player.id, self.state.members[player.id].seat, player.link)
        log.info("match started", extra={"match": setup.match_id, "players": list(self.players)})

    def close(self, reason: Departure) -> None:
        if self.game is not None:
            self._end_match(self.game, f"the room was closed: {reason}")
        for member in list(self.state.members.values()):
            self._remove(member, reason)
        self.outbox.store(CloseRoom(self.code))
        self.closed = True
        log.info("room closed", extra={"reason": reason})

    def suspend(self) -> None:
        """Stops here as it stands, for the next owner to recover. Nobody is taken to have disconnected."""
        self.turn(self.changed)
        self.closed = True
        self._alarm.cancel()
        for player in self.players.values():
            player.room = None

    def drop(self) -> None:
        """The lease is lost, so nothing more may be stored or shown. The clients will find the new owner."""
        self.outbox.void()
        for player in self.players.values():
            if player.holder is not None:
                player.holder.close(Close.RESTARTING, "the room has moved")
        self.suspend()

    def sync_clocks(self) -> None:
        """A storage outage has begun or ended."""
        self.presence.set_frozen(self.services.ledger.outage is not None)
        if self.game is not None:
            self.game.sync_clock()

    def _guarded(self, work: Callable[[], object]) -> None:
        try:
            work()
            self._settle()
        except Exception:
            # The match may be half changed. Its log is whole, and is sealed as it stands.
            log.exception("room failed", extra={"match": self.state.match})
            self._close_after_failure()

    def _close_after_failure(self) -> None:
        try:
            if not self.closed:
                self.close(Departure.ERROR)
        except Exception:
            log.exception("room could not be closed, and is left as it was last stored")
            self._changed, self.game = False, None
            self.drop()

    def _settle(self) -> None:
        if self.game is not None:
            self._settle_game(self.game)
        if self._changed and not self.closed:
            if self.game is None and not self.lobby.people:
                self.close(Departure.EMPTY)
            else:
                self._show_lobby()
                self._save()

    def _settle_game(self, game: Game) -> None:
        game.settle()
        if game.over:
            self._end_match(game, game.failure)

    def _end_turn(self) -> None:
        self.outbox.flush()
        if self.closed:
            self._alarm.cancel()
            self._keeper.room_closed(self)
        elif self.game is None:
            self._alarm.ring_by(self.presence.wake_at)
        else:
            save_at = self._save_clock_at if self.game.timed else math.inf
            self._alarm.ring_by(min(self.presence.wake_at, self.game.wake_at, save_at))

    def _wake(self) -> None:
        now = time.monotonic()
        if self.game is not None:
            self.game.wake(now)
            if now >= self._save_clock_at and self.game.timed:
                self._save()
        if now < self.presence.wake_at:
            return
        for player_id in self.presence.expired(now):
            self.dismiss(self.state.members[player_id], Departure.EXPIRED)
        if self.presence.host_overdue(now):
            self.lobby.pass_host(self.presence.connected)
            self.changed()
        if self.presence.idle(now):
            self.close(Departure.IDLE)

    def _end_match(self, game: Game, cause: str | None) -> None:
        self.game = None
        self.state.ending = endings.seal(self.services, self.outbox, game, cause, self.state.members)
        self.state.match = None
        self.lobby.unready()
        self.presence.stirred()
        self.changed()
        for player_id in self.presence.connected:
            endings.show(self.outbox, self.state.ending, self.players[player_id])

    def _remove(self, member: Member, reason: Departure) -> None:
        self.lobby.remove(member.id)
        self.presence.forget(member.id)
        if player := self.players.pop(member.id, None):
            player.room = None
            self.outbox.store(player.saved())
            self.outbox.send(player.link, RoomClosed(code=self.code, reason=reason))

    def _show_lobby(self) -> bool:
        view = self.lobby.view(self.code, self.presence.connected)
        if view == self._shown:
            return False
        self._shown = view
        self.broadcast(view)
        return True

    def _save(self) -> None:
        self.state.at = self.game.at if self.game else 0
        self.outbox.store(SaveRoom(self.code, self.state.to_bytes()))
        self._changed, self._save_clock_at = False, time.monotonic() + CLOCK_SAVE_SECONDS

"""A room: its people, and the asynchronous shell around the host of its match."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from referee.authority.actions import Job
from referee.host import draw, events
from referee.host.config import HostConfig
from referee.host.host import MatchHost
from referee.host.signatures import header_frame
from referee.protocol.battle import Report, Verdict
from referee.protocol.errors import Close
from referee.protocol.loadout import LoadoutState
from referee.protocol.match import Reveal
from referee.protocol.room import Departure, RoomClosed, RoomState
from referee.record.logged import UnopenedMatch
from referee.rooms.alarm import Alarm
from referee.rooms.commits import Commits
from referee.rooms.erasure import erase_name
from referee.rooms.jobs import JobThreads
from referee.rooms.last_match import addressed, last_match, stored_frames
from referee.rooms.loadouts import fitted
from referee.rooms.lobby import Lobby
from referee.rooms.outbox import Outbox
from referee.rooms.player import LivePlayer
from referee.rooms.presence import Presence
from referee.rooms.state import Member, StoredState
from referee.settings import Settings
from rules.api import seed_from_number
from rules.match.intents import Loadout
from rules.refusal import Code, RefusedError
from storage.clock import now_ms
from storage.matches import new_match_id
from storage.rooms import Lease
from storage.writes import CloseRoom, SaveRoom

log = logging.getLogger(__name__)

CLOCK_SAVE_SECONDS = 5  # the most that a crash can turn a match's clock back
WAKE = events.Wake()


@dataclass(frozen=True, kw_only=True)
class RoomConfig:
    """What all the rooms of one server have in common."""

    settings: Settings
    hosts: HostConfig
    commits: Commits
    jobs: JobThreads
    on_verdict: Callable[[str | None, Verdict], None]  # with the id of the player whom it is about


def read_clock() -> events.Now:
    return events.Now(time.monotonic(), now_ms())


class Room:
    """It changes in turns of the event loop, so it needs no lock. Change it only within `turn` or `apply`."""

    def __init__(
        self, config: RoomConfig, lease: Lease, state: StoredState, on_closed: Callable[["Room"], None]
    ) -> None:
        self.config = config
        self.lease = lease
        self.code = lease.code
        self.state = state
        self.lobby = Lobby(state)
        self.presence = Presence(config.settings, state)
        self.outbox = Outbox(config.commits, lease)
        self.players: dict[str, LivePlayer] = {}
        self.host: MatchHost | None = None
        self.closed = False
        self.opened = asyncio.Event()  # clear only while a match's seed is being drawn
        self.opened.set()
        self._unopened: UnopenedMatch | None = None
        self._on_closed = on_closed
        self._alarm = Alarm(partial(self.turn, self._wake))
        self._changed = False
        self._erased: set[str] = set()  # players whose names the running match still knows
        self._shown: RoomState | None = None
        self._host_wakes_at = math.inf
        self._save_clock_at = 0.0

    def turn(self, work: Callable[[], object]) -> None:
        if not self.closed:
            try:
                self.apply(work)
            except RefusedError as refusal:
                log.debug("a room's own work was refused: %s", refusal)
            self.commit()

    def apply(self, work: Callable[[], object]) -> None:
        """Raises only `RefusedError`. Call `commit` next, whatever happens."""
        try:
            refusal = self._attempt(work)
            if self._changed:
                self._store_changes()
        except Exception:
            self._close_after_failure()
            refusal = RefusedError(Code.INTERNAL, "the server failed at this request")
        if refusal is not None:
            raise refusal

    def commit(self) -> None:
        """All that a turn stores is one commit, and all that it sends waits for that."""
        self.outbox.flush()
        if self.closed:
            self._let_go()
            self._on_closed(self)
        elif self.host is None:
            self._alarm.ring_by(self.presence.wake_at)
        else:
            save_at = self._save_clock_at if self.host.timed else math.inf
            self._alarm.ring_by(min(self.presence.wake_at, self._host_wakes_at, save_at))

    def tell(self, event: events.Event) -> None:
        """Gives the match's host, if there is one, an event, and carries out its effects."""
        if self.host is not None:
            self._carry_out(self.host, self.host.handle(read_clock(), event))

    def take_report(self, player: LivePlayer, report: Report) -> None:
        """One that asks for no answer. Most have no effects, and so need no turn."""
        host, seat = self.host, self.state.members[player.id].seat
        if host is None or seat is None:
            return
        try:
            effects = host.handle(read_clock(), events.Reported(seat, report))
        except Exception:
            self._close_after_failure()
            self.commit()
            return
        if effects is not events.NO_EFFECTS:
            self.turn(partial(self._carry_out, host, effects))

    def changed(self) -> None:
        """The state must be stored, and perhaps shown."""
        self._changed = True

    def admit(self, player: LivePlayer) -> None:
        """For one whom the lobby has just seated, or let watch."""
        self.changed()
        if player.id not in self.players:
            player.room_code = self.code
            self.players[player.id] = player
            self.outbox.store(player.saved())
            self.attend(player)

    def attend(self, player: LivePlayer) -> None:
        """Shows a client that has just joined or resumed the whole of its room."""
        member = self.state.members[player.id]
        self.presence.arrived(player.id)
        if not self._show_lobby():
            self.outbox.send(player.link, self.lobby.view(self.code, self.presence.connected))
        if member.loadout != Loadout():
            self.outbox.send(player.link, LoadoutState(loadout=member.loadout))
        for frame in stored_frames(self.state.ending, player.id) if self.state.ending else ():
            self.outbox.send(player.link, frame)
        if self._unopened is not None:
            self._send_header(self._unopened, player)
        self.tell(events.Attend(player.id, member.seat, player.greeting))

    def detach(self, player: LivePlayer) -> None:
        """The player's connection is gone. Their place is kept."""
        if player.id in self.presence.connected:
            self.presence.dropped(player.id)
            self._show_lobby()
            self.tell(events.Depart(player.id, self.state.members[player.id].seat))

    def dismiss(self, member: Member, reason: Departure) -> None:
        self._open_match()
        self.tell(events.Depart(member.id, member.seat, for_good=True))
        self._remove(member, reason)
        if self.state.host == member.id:
            self.lobby.pass_host(self.presence.connected)
        self.changed()

    def erase(self, player_id: str) -> None:
        if self.state.match is not None:
            self._erased.add(player_id)
        if erase_name(self.state, player_id):
            self.changed()

    def start_match(self) -> None:
        settings, content, now = self.config.settings, self.config.hosts.content, read_clock()
        for member in self.state.members.values():
            member.loadout = fitted(content.pack, member.loadout)
        setup = self.lobby.setup(new_match_id(now.date), settings.time_scale)
        hellos = {each.id: each.greeting.hello for each in self.players.values() if each.link is not None}
        secret = secrets.token_bytes(32)
        if settings.seed is not None:  # nonces would move it
            secret = seed_from_number(settings.seed)
            hellos = {player: replace(hello, nonce_commitment=None) for player, hello in hellos.items()}
        unopened = UnopenedMatch.begin(
            content, setup, secret, hellos, room=self.code, verify=settings.verify, started=now.date
        )
        for seat in unopened.journal.header.seats:
            if seat.player is not None and seat.nonce_commitment is not None:
                self.players[seat.player].commit_to(None)
        self.lobby.begin(setup)
        self.changed()
        self._show_lobby()
        log.info("match started", extra={"match": setup.match_id, "players": list(self.players)})
        self.draw_seed(unopened, draw.REVEAL_SECONDS)

    def draw_seed(self, unopened: UnopenedMatch, seconds: float) -> None:
        """Opens the match once its players have revealed their nonces, or have had this long to."""
        self._unopened = unopened
        self.opened.clear()
        self.outbox.store(*unopened.journal.take_writes())
        if not draw.awaits_nonces(unopened):
            self._open_match()
            return
        self.outbox.hold_answers()
        for player in self.presence.connected:
            self._send_header(unopened, self.players[player])

        def time_out() -> None:
            if self._unopened is unopened:
                self.turn(self._open_match)

        loop = asyncio.get_running_loop()
        self.outbox.once_durable(lambda: loop.call_later(seconds, time_out))

    def take_nonce(self, player: LivePlayer, reveal: Reveal) -> None:
        unopened, seat = self._unopened, self.state.members[player.id].seat
        if unopened is not None and seat is not None and reveal.match_id == unopened.setup.match_id:
            draw.take_nonce(unopened, seat, reveal)
            self.outbox.store(*unopened.journal.take_writes())
            if not draw.awaits_nonces(unopened):
                self._open_match()

    def _send_header(self, unopened: UnopenedMatch, player: LivePlayer) -> None:
        if self.state.members[player.id].seat is not None and player.greeting.hello.public_key:
            self.outbox.send(player.link, header_frame(unopened.journal, self.config.hosts.keyring))

    def _open_match(self) -> None:
        unopened, self._unopened = self._unopened, None
        if unopened is None:
            return
        self.opened.set()
        self.run(MatchHost(self.config.hosts, unopened.open(), read_clock(), owner_epoch=self.lease.epoch))
        for player in self.players.values():
            seat = self.state.members[player.id].seat
            here = player.id in self.presence.connected
            self.tell(
                events.Attend(player.id, seat, player.greeting) if here else events.Depart(player.id, seat)
            )
        self.outbox.release_answers()

    def run(self, host: MatchHost) -> None:
        self.host = host
        self.tell(events.Outage(self.config.commits.outage is not None))

    def close(self, reason: Departure) -> None:
        self._open_match()
        self.tell(events.Stop(f"the room was closed: {reason}"))
        for member in list(self.state.members.values()):
            self._remove(member, reason)
        self.outbox.store(CloseRoom(self.code))
        self.closed = True
        log.info("room closed", extra={"reason": reason})

    @property
    def can_park(self) -> bool:
        """A solo run that waits for its absent player needs only its row."""
        unheld = all(player.holder is None for player in self.players.values())
        idle = self.host.idle if self.host else self._unopened is None
        return self.presence.abandoned and unheld and idle

    def suspend(self, *, parked: bool = False) -> None:
        """Stops here as it stands, to be loaded again. Nobody is taken to have disconnected."""
        self._save(now_ms() + round(1000 * self.presence.seconds_left) if parked else None)
        self.closed = True
        for player in self.players.values():
            player.room_code = None

    def drop(self) -> None:
        """The lease is lost, so nothing more may be stored or shown. The clients will find the new owner."""
        self.outbox.void()
        self._let_go()
        self.closed = True
        for player in self.players.values():
            player.room_code = None
            if player.holder is not None:
                player.holder.close(Close.RESTARTING, "the room has moved")

    def outage_changed(self) -> None:
        outage = self.config.commits.outage is not None
        self.presence.set_frozen(outage)
        self.tell(events.Outage(outage))

    def _let_go(self) -> None:
        self._alarm.close()
        self.opened.set()
        host, self.host, self._unopened = self.host, None, None
        if host is not None:
            host.discard()

    def _attempt(self, work: Callable[[], object]) -> RefusedError | None:
        try:
            work()
        except RefusedError as refusal:
            self.tell(WAKE)  # for what fell due before it
            return refusal
        return None

    def _close_after_failure(self) -> None:
        """The match may be half changed. Its log is whole, and is sealed as it stands."""
        log.exception("room failed", extra={"match": self.state.match})
        try:
            if not self.closed:
                self.close(Departure.ERROR)
        except Exception:
            log.exception("room could not be closed, and is left as it was last stored")
            self.drop()

    def _store_changes(self) -> None:
        if not self.closed:
            if self.host is None and self.lobby.is_empty:
                self.close(Departure.EMPTY)
            else:
                self._show_lobby()
                self._save()

    def _carry_out(self, host: MatchHost, effects: events.Effects) -> None:
        if effects is events.NO_EFFECTS:
            return
        players, outbox = self.players, self.outbox
        self._host_wakes_at = effects.wake_at
        if effects.writes:
            outbox.store(*effects.writes)
            self._save_clock_at = time.monotonic() + CLOCK_SAVE_SECONDS  # a record holds the time too
        for to, message in effects.frames:
            if len(to) > 1:
                outbox.broadcast([players[each].link for each in to if each in players], message)
            elif to and to[0] in players:
                outbox.send(players[to[0]].link, message)
        for to, message in effects.unstored_frames:
            outbox.send_at_once([players[each].link for each in to if each in players], message)
        for player, verdict in effects.verdicts:
            self.config.on_verdict(player, verdict)
        if effects.last_frames:
            self._end_match(host, effects.last_frames)
        elif effects.battle_jobs or effects.bot_jobs:
            self.config.jobs.start(effects, partial(self._job_done, host))

    def _job_done(self, host: MatchHost, job: Job[Any]) -> None:
        if host is self.host:
            self.turn(partial(self.tell, events.JobDone(job)))

    def _wake(self) -> None:
        now = time.monotonic()
        if now >= self._host_wakes_at:
            self.tell(WAKE)
        if self.host is not None and now >= self._save_clock_at and self.host.timed:
            self._save()
        if now < self.presence.wake_at:
            return
        for player_id in self.presence.expired(now):
            self.dismiss(self.state.members[player_id], Departure.EXPIRED)
        if self.presence.host_overdue(now):
            self.lobby.pass_host(self.presence.connected)
            self.changed()
        if self.host is not None and self.host.timed:  # it moves on by itself
            self.presence.stirred()
        elif self.presence.idle(now):
            self.close(Departure.IDLE)

    def _end_match(self, host: MatchHost, frames: Sequence[Struct]) -> None:
        seated = [seat.player_id for seat in host.match.setup.seats]
        last = self.state.ending = last_match(seated, self.state.members, [*host.verdicts, *frames])
        self.host, self.state.match, self._host_wakes_at = None, None, math.inf
        host.discard()
        while self._erased:
            erase_name(self.state, self._erased.pop())
        self.lobby.unready()
        self.presence.stirred()
        self.changed()
        for player in map(self.players.__getitem__, self.presence.connected):
            for frame in frames:
                self.outbox.send(player.link, addressed(frame, last, player.id))

    def _remove(self, member: Member, reason: Departure) -> None:
        self.lobby.remove(member.id)
        self.presence.forget(member.id)
        if player := self.players.pop(member.id, None):
            player.room_code, closed = None, RoomClosed(code=self.code, reason=reason)
            self.outbox.store(player.saved(None if reason is Departure.LEFT else closed))
            self.outbox.send(player.link, closed)

    def _show_lobby(self) -> bool:
        view = self.lobby.view(self.code, self.presence.connected)
        if view == self._shown:
            return False
        self._shown = view
        self.outbox.broadcast([self.players[each].link for each in self.presence.connected], view)
        return True

    def _save(self, parked_until: int | None = None) -> None:
        now = time.monotonic()
        self.state.at = self.host.time_at(now) if self.host else 0
        self.outbox.store(SaveRoom(self.code, self.state.to_bytes(), parked_until))
        self._changed, self._save_clock_at = False, now + CLOCK_SAVE_SECONDS

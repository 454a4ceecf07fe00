"""One client's conversation, whatever carries it: frames come in by `receive`, and leave by its link."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from referee.host.events import Greeting
from referee.metrics import Metrics
from referee.protocol.battle import Evidence, Progress, Report, Result
from referee.protocol.catalogue import ClientMessage, client_decoder
from referee.protocol.codec import BadFrameError, Encoding, Frame, encode
from referee.protocol.dispute import Dispute, DisputeFiled
from referee.protocol.errors import Close
from referee.protocol.match import Reveal, SignIntents
from referee.protocol.room import RoomCreate, RoomJoin, RoomSpectate, RoomStart
from referee.protocol.session import Hello, Ok, Ping, Pong, error_frame
from referee.rooms import requests
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from referee.rooms.outbox import Outbox
from referee.rooms.player import Link, LivePlayer
from referee.rooms.room import Room
from referee.sessions.admission import Admission
from referee.sessions.hello import Greeter
from referee.sessions.placement import ElsewhereError, Placement, Welcomed
from referee.sessions.throttle import Bucket
from referee.settings import Settings
from rules.refusal import Code, RefusedError, require
from storage.clock import now_ms
from storage.errors import StorageError

log = logging.getLogger(__name__)

WELCOME_SECONDS = 20  # for which a hello waits out a storage outage
FLOOD_SECONDS = 5  # of messages beyond the limit that a client may send at once before it is closed
PROGRESS_WEIGHT = 0.2  # towards flooding: an honest client that catches up sends hundreds
RESERVE_RATE, RESERVE_BURST = 2, 8  # for results and evidence, which a burst of progress must not crowd out
NO_DATABASE = "the server cannot reach its database"

SERVED_BEFORE_OPENING = Reveal, SignIntents, Progress, Result  # while a match's seed is being drawn
NEED_STORAGE = RoomCreate, RoomJoin, RoomSpectate, Dispute

DECODER = client_decoder()
Waiting = Awaitable[None] | None


@dataclass(frozen=True, kw_only=True)
class SessionConfig:
    """What all the sessions of one server have in common."""

    settings: Settings
    metrics: Metrics
    commits: Commits
    directory: Directory
    greeter: Greeter
    admission: Admission
    file_dispute: Callable[[str, Dispute], Awaitable[DisputeFiled]]  # for the player with that id


class Session:
    def __init__(self, config: SessionConfig, placement: Placement, link: Link, address: str) -> None:
        now, rate = time.monotonic(), config.settings.max_rate
        self._welcomed: Welcomed | None = None
        self._config = config
        self._placement = placement
        self._link = link
        self._address = address
        self._held: LivePlayer | None = None  # whose token the link has held
        self._player: LivePlayer | None = None  # the same, once welcomed
        self._set_aside: Callable[[], object] | None = None  # a request that waits for its match to open
        self._taking_up: asyncio.Task[None] | None = None
        self._outbox = Outbox(config.commits)  # for answers that concern no room
        self._allowance = Bucket(rate, rate, now)
        self._reserve = Bucket(RESERVE_RATE, RESERVE_BURST, now)
        self._excess = Bucket(rate / 4, rate * FLOOD_SECONDS, now)
        self._hello_by = now + config.settings.hello_seconds
        self._hello_timer = self._await_hello()

    @property
    def welcomed(self) -> Welcomed | None:
        """With the nonce commitment as it now stands."""
        welcomed, player = self._welcomed, self._player
        return replace(welcomed, greeting=player.greeting) if welcomed and player else welcomed

    def receive(self, frame: Frame) -> Waiting:
        """Most frames are dealt with at once. If it returns something, await that before the next frame.

        The awaitable may raise `ElsewhereError`.
        """
        self._config.metrics.messages.count += 1
        try:
            waiting = self._receive(frame)
        except Exception:
            self._fail()
            return None
        return None if waiting is None else self._guarded(waiting)

    async def carry_on(self, welcomed: Welcomed) -> bool:
        """Resumes a client that another node welcomed, and tells it nothing of the move."""
        self._welcomed, self._link.encoding = welcomed, welcomed.encoding
        await self._greet(replace(welcomed.greeting.hello, token=welcomed.token), None)
        if self._player is None:
            self._link.close(Close.TRY_LATER, "your session could not be moved")
        return self._player is not None

    def end(self) -> None:
        self._hello_timer.cancel()
        player = self._held
        if player is not None and player.holder is self._link:
            player.holder = player.link = None
            if room := self._config.directory.room_of(player):
                room.turn(partial(room.detach, player))

    async def _guarded(self, waiting: Awaitable[None]) -> None:
        try:
            await waiting
        except ElsewhereError:
            raise
        except Exception:
            self._fail()

    def _fail(self) -> None:
        log.exception("session failed")
        self._link.close(Close.INTERNAL, "the server failed at this request")

    def _receive(self, frame: Frame) -> Waiting:
        player = self._player
        if player is None:
            self._link.encoding = Encoding.of(frame)
        message: ClientMessage | RefusedError
        try:
            message, rid = DECODER.decode(frame)
        except BadFrameError as malformed:
            message, rid = malformed, malformed.rid
        if not (self._allowance.take(time.monotonic()) or self._spared(message)):
            message = RefusedError(Code.RATE, f"at most {self._config.settings.max_rate} messages a second")
        if type(message) is Ping:
            self._send(Pong(c=message.c, s=now_ms()))
            if rid is not None:
                self._send(Ok(rid=rid))
        elif player is None:
            return self._greet(message, rid)
        elif type(message) is Progress and rid is None and player.link is self._link:
            if room := self._config.directory.room_of(player):  # it waits for nothing, and gets no answer
                room.take_report(player, message)
        elif self._speaks_for(player):
            return self._request(player, message, rid)
        return None

    def _spared(self, message: ClientMessage | RefusedError) -> bool:
        """For one beyond the allowed rate."""
        now = time.monotonic()
        if isinstance(message, Result | Evidence) and self._reserve.take(now):
            return True
        if not self._excess.take(now, PROGRESS_WEIGHT if isinstance(message, Progress) else 1):
            self._link.close(Close.FLOODING, "too many messages")
        return False

    async def _greet(self, message: ClientMessage | RefusedError, rid: int | None) -> None:
        self._hello_timer.cancel()  # storage may be slow, which is not the client's fault
        try:
            if isinstance(message, RefusedError):
                raise message
            if not isinstance(message, Hello):
                raise RefusedError(Code.NO_HELLO, "send hello first")
            await self._welcome(message, rid)
        except (StorageError, TimeoutError):
            self._turn_away(RefusedError(Code.BUSY, NO_DATABASE), rid)
        except RefusedError as refusal:
            self._turn_away(refusal, rid)

    async def _welcome(self, hello: Hello, rid: int | None) -> None:
        config, link = self._config, self._link
        async with asyncio.timeout(WELCOME_SECONDS):
            welcome = await config.greeter.welcome(hello, link, self._address, self._placement, self._hold)
        player = self._held
        if player is None or player.holder is not link or config.admission.stopping:
            return
        if self._welcomed is None:
            greeting = Greeting(replace(hello, name=None, token=None, invite=None), welcome.pack_hash)
            self._welcomed = Welcomed(token=welcome.token, encoding=link.encoding, greeting=greeting)
            self._send(welcome)
        self._player, player.link, player.greeting = player, link, self._welcomed.greeting
        if rid is not None:
            self._send(Ok(rid=rid))
        if room := config.directory.room_of(player):
            room.turn(partial(room.attend, player))

    def _hold(self, player: LivePlayer) -> None:
        self._held = player

    def _turn_away(self, refusal: RefusedError, rid: int | None) -> None:
        self._config.metrics.refuse(refusal.code)
        self._send(error_frame(refusal, rid))
        if refusal.code == Code.BUSY:
            self._link.close(Close.TRY_LATER, refusal.message)
        elif refusal.code in (Code.BANNED, Code.INVITE_REQUIRED, Code.KEY_REQUIRED, Code.BAD_VERSION):
            self._link.close(Close.REFUSED, refusal.code)
        else:
            self._hello_timer = self._await_hello()

    def _request(self, player: LivePlayer, message: ClientMessage | RefusedError, rid: int | None) -> Waiting:
        room = self._config.directory.room_of(player)
        if room and not room.opened.is_set():
            if not isinstance(message, SERVED_BEFORE_OPENING) or (rid is not None and self._set_aside):
                return self._await_opening(player, room, message, rid)
        elif self._set_aside:
            self._take_up(player)
            return self._request(player, message, rid)
        if (room.outbox if room else self._outbox).clogged:
            self._link.close(Close.TRY_LATER, "storage has fallen behind")
        elif rid is None and room and type(message) is Result:
            room.take_report(player, message)
        elif rid is not None and rid <= player.last_rid:
            self._repeat(player, message, rid)
        elif isinstance(message, NEED_STORAGE):
            return self._request_with_storage(player, message, rid)
        else:
            self._serve(player, room, message, rid)
        return None

    def _await_opening(
        self, player: LivePlayer, room: Room, message: ClientMessage | RefusedError, rid: int | None
    ) -> Waiting:
        """One request is set aside, since the nonce that the match waits for may be right behind it."""
        if self._set_aside or isinstance(message, NEED_STORAGE):
            return self._request_once_open(player, room, message, rid)

        async def take_up() -> None:
            await room.opened.wait()
            self._take_up(player)

        self._set_aside = partial(self._request, player, message, rid)
        self._taking_up = asyncio.create_task(self._guarded(take_up()))
        return None

    def _take_up(self, player: LivePlayer) -> None:
        request, self._set_aside = self._set_aside, None
        if request and self._speaks_for(player):
            request()

    async def _request_once_open(
        self, player: LivePlayer, room: Room, message: ClientMessage | RefusedError, rid: int | None
    ) -> None:
        """A client need not wait for `room.start`'s answer, so its next request may come before the match."""
        await room.opened.wait()
        if self._speaks_for(player) and (waiting := self._request(player, message, rid)):
            await waiting

    async def _request_with_storage(
        self, player: LivePlayer, message: requests.Entering | Dispute, rid: int | None
    ) -> None:
        """A dispute's rid commits after it, which is safe: one that is sent again is not filed again."""
        admission, room, refusal = self._config.admission, None, None
        try:
            if isinstance(message, Dispute):
                self._outbox.send(self._link, await self._config.file_dispute(player.id, message))
            else:
                enter = await admission.room_for(player, message, self._address, self._placement)
                room = enter() if self._speaks_for(player) else None
        except RefusedError as refused:
            refusal = refused
        except StorageError:
            refusal = RefusedError(Code.BUSY, NO_DATABASE)
        if room is not None:
            self._serve(player, room, message, rid)
        elif self._speaks_for(player):  # or else the token's next holder will ask again
            self._answer(player, None, rid, refusal)

    def _speaks_for(self, player: LivePlayer) -> bool:
        return player.link is self._link and not self._config.admission.stopping

    def _serve(
        self, player: LivePlayer, room: Room | None, message: ClientMessage | RefusedError, rid: int | None
    ) -> None:
        refusal = None
        try:
            if isinstance(message, RefusedError):
                raise message
            if type(message) is Hello:
                raise RefusedError(Code.BAD_MSG, "this connection has already said hello")
            if room is None:
                require(
                    isinstance(message, Report | Reveal | SignIntents),
                    Code.NOT_IN_ROOM,
                    "you are not in a room",
                )
            else:
                if type(message) is RoomStart:
                    self._config.admission.require_headroom()
                room.apply(partial(requests.handle, room, player, message, rid))
        except RefusedError as refused:
            refusal = refused
        self._answer(player, room, rid, refusal)

    def _answer(
        self, player: LivePlayer, room: Room | None, rid: int | None, refusal: RefusedError | None
    ) -> None:
        """In the commit of what the request did, and after the frames that show it."""
        if refusal is not None:
            self._config.metrics.refuse(refusal.code)
        if room is None:
            self._outbox.follow_everything()
            self._outbox.answer(player, rid, refusal)
            self._outbox.flush()
        else:
            room.outbox.answer(player, rid, refusal)
            room.commit()

    def _repeat(self, player: LivePlayer, message: ClientMessage | RefusedError, rid: int) -> None:
        answer = player.answers.get(rid)
        if answer is None and isinstance(message, Report):
            answer = Ok(rid=rid)
        stale = RefusedError(Code.STALE, f"rid {rid} is not above your last, {player.last_rid}")
        self._outbox.follow_everything()
        self._outbox.send(self._link, answer or error_frame(stale, rid))
        self._outbox.flush()

    def _send(self, message: Struct) -> None:
        self._link.send(encode(message, self._link.encoding))

    def _await_hello(self) -> asyncio.TimerHandle:
        left = max(0, self._hello_by - time.monotonic())
        return asyncio.get_running_loop().call_later(
            left, self._link.close, Close.NO_HELLO, "no hello in time"
        )

"""One client's conversation, whatever carries it: frames come in by `receive`, and leave by its link."""

import asyncio
import logging
import time
from functools import partial

from msgspec import Struct

from referee.admin.disputes import file_dispute
from referee.protocol.battle import Evidence, Progress, Report, Result
from referee.protocol.catalogue import ClientMessage
from referee.protocol.codec import BadFrameError, Encoding, Frame, encode
from referee.protocol.dispute import Dispute
from referee.protocol.errors import Close
from referee.protocol.room import RoomCreate, RoomJoin, RoomSpectate, RoomStart
from referee.protocol.session import Error, Hello, Ok, Ping, Pong
from referee.rooms import requests
from referee.rooms.directory import plain_code
from referee.rooms.outbox import Outbox
from referee.rooms.player import Link, Player
from referee.server.node import Node
from referee.sessions.hello import Entry
from referee.sessions.placement import ElsewhereError, Greeted, Placement
from referee.sessions.throttle import Bucket
from rules.refusal import Code, RefusedError
from storage.clock import now_ms
from storage.errors import StorageError

log = logging.getLogger(__name__)

WELCOME_SECONDS = 20  # for which a hello waits out a storage outage
FLOOD_SECONDS = 5  # of messages beyond the limit that a client may send at once before it is closed
PROGRESS_WEIGHT = 0.2  # towards flooding: an honest client that catches up sends hundreds
RESERVE_RATE, RESERVE_BURST = 2, 8  # for results and evidence, which a burst of progress must not crowd out


class Session:
    def __init__(self, node: Node, link: Link, address: str, whereabouts: Placement | None = None) -> None:
        now, rate = time.monotonic(), node.settings.max_rate
        self.greeted: Greeted | None = None
        self._node = node
        self._whereabouts = whereabouts or Placement()
        self._link = link
        self._address = address
        self._entry = Entry(node, link, address, self._whereabouts)
        self._player: Player | None = None  # once welcomed
        self._outbox = Outbox(node.ledger)  # for answers that concern no room
        self._allowance = Bucket(rate, rate, now)
        self._reserve = Bucket(RESERVE_RATE, RESERVE_BURST, now)
        self._excess = Bucket(rate / 4, rate * FLOOD_SECONDS, now)
        self._hello_by = now + node.settings.hello_seconds
        self._hello_timer = self._await_hello()

    async def receive(self, frame: Frame) -> None:
        """Frames must be given one at a time, in order."""
        self._node.metrics.messages.inc()
        if self._player is None:
            self._link.encoding = Encoding.of(frame)
        try:
            await self._receive(frame)
        except ElsewhereError:
            raise
        except Exception:
            log.exception("session failed")
            self._link.close(Close.INTERNAL, "the server failed at this request")

    async def carry_on(self, greeted: Greeted) -> bool:
        """Resumes a client that another node welcomed, and tells it nothing of the move."""
        self.greeted, self._link.encoding = greeted, greeted.encoding
        await self._enter(Hello(token=greeted.token), None)
        if self._player is None:
            self._link.close(Close.TRY_LATER, "your session could not be moved")
        return self._player is not None

    def end(self) -> None:
        self._hello_timer.cancel()
        player = self._entry.player
        if player is not None and player.holder is self._link:
            player.holder = player.link = None
            if player.room is not None:
                player.room.turn(partial(player.room.detach, player))

    async def _receive(self, frame: Frame) -> None:
        message: ClientMessage | RefusedError
        try:
            message, rid = self._node.decoder.decode(frame)
        except BadFrameError as malformed:
            message, rid = malformed, malformed.rid
        if not self._within_rate(message):
            limit = self._node.settings.max_rate
            message = RefusedError(Code.RATE, f"at most {limit} messages a second")
        if isinstance(message, Ping):
            self._send(Pong(c=message.c, s=now_ms()))
            if rid is not None:
                self._send(Ok(rid=rid))
        elif self._player is None:
            await self._enter(message, rid)
        elif self._player.link is self._link and not self._node.stopping:
            await self._request(self._player, message, rid)

    def _within_rate(self, message: ClientMessage | RefusedError) -> bool:
        now = time.monotonic()
        if self._allowance.take(now) or (isinstance(message, Result | Evidence) and self._reserve.take(now)):
            return True
        if not self._excess.take(now, PROGRESS_WEIGHT if isinstance(message, Progress) else 1):
            self._link.close(Close.FLOODING, "too many messages")
        return False

    async def _enter(self, message: ClientMessage | RefusedError, rid: int | None) -> None:
        try:
            if isinstance(message, RefusedError):
                raise message
            if not isinstance(message, Hello):
                raise RefusedError(Code.NO_HELLO, "send hello first")
            await self._welcome(message, rid)
        except (StorageError, TimeoutError):
            self._turn_away(RefusedError(Code.BUSY, "the server cannot reach its database"), rid)
        except RefusedError as refusal:
            self._turn_away(refusal, rid)

    async def _welcome(self, hello: Hello, rid: int | None) -> None:
        self._hello_timer.cancel()  # storage may be slow, which is not the client's fault
        try:
            async with asyncio.timeout(WELCOME_SECONDS):
                welcome = await self._entry.welcome(hello)
        except RefusedError:
            self._hello_timer = self._await_hello()
            raise
        player = self._entry.player
        if player is None or player.holder is not self._link or self._node.stopping:
            return
        if self.greeted is None:
            self.greeted = Greeted(
                token=welcome.token,
                encoding=self._link.encoding,
                simulates=hello.simulate,
                pack_hash=welcome.pack_hash,
            )
            self._send(welcome)
        self._link.simulates, self._link.pack_hash = self.greeted.simulates, self.greeted.pack_hash
        self._player, player.link = player, self._link
        if rid is not None:
            self._send(Ok(rid=rid))
        if player.room is not None:
            player.room.turn(partial(player.room.attend, player))

    def _turn_away(self, refusal: RefusedError, rid: int | None) -> None:
        self._node.metrics.refuse(refusal.code)
        self._send(Error(code=refusal.code, msg=refusal.message, rid=rid))
        if refusal.code == Code.BUSY:
            self._link.close(Close.TRY_LATER, refusal.message)
        elif refusal.code in (Code.BANNED, Code.INVITE_REQUIRED, Code.BAD_VERSION):
            self._link.close(Close.REFUSED, refusal.code)

    async def _request(self, player: Player, message: ClientMessage | RefusedError, rid: int | None) -> None:
        if self._outbox.clogged or (player.room is not None and player.room.outbox.clogged):
            self._link.close(Close.TRY_LATER, "storage has fallen behind")
            return
        if rid is not None and rid <= player.last_rid:
            self._repeat(player, message, rid)
            return
        try:
            if isinstance(message, RefusedError):
                raise message
            refusal = await self._route(player, message, rid)
        except RefusedError as refused:
            refusal = refused
            self._answer(player, rid, refusal)
        if refusal is not None:
            self._node.metrics.refuse(refusal.code)

    async def _route(self, player: Player, message: ClientMessage, rid: int | None) -> RefusedError | None:
        """A refusal that is returned has been answered by a room. One that is raised has not."""
        if isinstance(message, RoomCreate | RoomJoin | RoomSpectate):
            if not isinstance(message, RoomCreate) and not await self._seek(player, message.code):
                return None
            room = self._node.admission.room_for(player, message, self._address)
            return room.request(player, rid, partial(requests.enter, room, player, message))
        if isinstance(message, Hello):
            raise RefusedError(Code.BAD_MSG, "this connection has already said hello")
        if isinstance(message, Dispute):
            await self._dispute(player, message, rid)
            return None
        if player.room is not None:
            if isinstance(message, RoomStart):
                self._node.admission.require_headroom()
            return player.room.request(player, rid, partial(requests.handle, player.room, player, message))
        if not isinstance(message, Report):
            raise RefusedError(Code.NOT_IN_ROOM, "you are not in a room")
        self._answer(player, rid, None)
        return None

    async def _seek(self, player: Player, code: str | None) -> bool:
        """Looks among the other nodes' rooms. False if the token went to another client meanwhile."""
        node = self._node
        if player.room is None and code is not None and node.directory.find(code) is None:
            node.admission.require_guess(player, self._address)
            try:
                await self._whereabouts.seek(plain_code(code))
            except StorageError:
                raise RefusedError(Code.BUSY, "the server cannot reach its database") from None
        return player.link is self._link and not node.stopping

    async def _dispute(self, player: Player, dispute: Dispute, rid: int | None) -> None:
        """Its rid commits after it, which is safe: a dispute that is sent again is not filed again."""
        self._outbox.send(self._link, await file_dispute(self._node.office, player.id, dispute))
        self._answer(player, rid, None)

    def _repeat(self, player: Player, message: ClientMessage | RefusedError, rid: int) -> None:
        answer = player.answers.get(rid)
        if answer is None and isinstance(message, Report):
            answer = Ok(rid=rid)
        stale = Error(rid=rid, code=Code.STALE, msg=f"rid {rid} is not above your last, {player.last_rid}")
        self._outbox.follow_everything()
        self._outbox.send(self._link, answer or stale)
        self._outbox.flush()

    def _answer(self, player: Player, rid: int | None, refusal: RefusedError | None) -> None:
        if player.link is not self._link:  # replaced during a dispute; the new holder will ask again
            return
        self._outbox.follow_everything()
        self._outbox.answer(player, rid, refusal)
        self._outbox.flush()

    def _send(self, message: Struct) -> None:
        self._link.send(encode(message, self._link.encoding))

    def _await_hello(self) -> asyncio.TimerHandle:
        left = max(0, self._hello_by - time.monotonic())
        return asyncio.get_running_loop().call_later(
            left, self._link.close, Close.NO_HELLO, "no hello in time"
        )

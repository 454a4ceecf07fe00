"""Nothing is shown before it is durable: frames wait here for the writes that they were built from."""

from collections.abc import Callable, Iterable
from functools import partial

import msgspec
from msgspec import Struct

from referee.protocol.codec import Encoding, Frame, encode
from referee.protocol.errors import Close
from referee.protocol.session import Ok, error_frame
from referee.rooms.commits import Commits
from referee.rooms.player import Link, LivePlayer
from rules.refusal import RefusedError
from storage.rooms import Lease
from storage.writes import SaveRefusal, SaveRid, Write

MAX_WAITING_BYTES = 4 << 20


class Outbox:
    def __init__(self, commits: Commits, lease: Lease | None = None) -> None:
        self._commits = commits
        self._lease = lease
        self._writes: list[Write] = []
        self._frames: list[tuple[Link, Frame]] = []
        self._ticket = 0
        self._waiting_bytes = 0
        self._void = False
        self._when_durable: list[Callable[[], object]] = []
        self._held: list[tuple[Link | None, Struct]] | None = None

    @property
    def clogged(self) -> bool:
        """Storage has fallen so far behind that no more requests may be taken."""
        return self._waiting_bytes > MAX_WAITING_BYTES or self._commits.writer.overloaded

    def store(self, *writes: Write) -> None:
        self._writes += writes

    def send(self, link: Link | None, message: Struct) -> None:
        if link is not None:
            self._queue(link, encode(message, link.encoding))

    def broadcast(self, links: Iterable[Link | None], message: Struct) -> None:
        frames: dict[Encoding, Frame] = {}
        for link in links:
            if link is not None:
                if link.encoding not in frames:
                    frames[link.encoding] = encode(message, link.encoding)
                self._queue(link, frames[link.encoding])

    def send_at_once(self, links: Iterable[Link | None], message: Struct) -> None:
        """Only for a frame that shows nothing of what is stored."""
        for link in filter(None, links):
            link.send(encode(message, link.encoding))

    def answer(self, player: LivePlayer, rid: int | None, refusal: RefusedError | None = None) -> None:
        """The rid is used up in the same commit as the request's effect, whatever the answer."""
        if rid is None:
            if refusal is not None:
                self.send(player.link, error_frame(refusal, None))
            return
        answer = Ok(rid=rid) if refusal is None else error_frame(refusal, rid)
        player.consume(rid, answer)
        self._writes.append(SaveRid(player.id, rid))
        if refusal is not None:
            self._writes.append(SaveRefusal(player.id, rid, msgspec.json.encode(answer)))
        if self._held is None:
            self.send(player.link, answer)
        else:
            self._held.append((player.link, answer))

    def hold_answers(self) -> None:
        """For a request whose effect cannot be shown yet."""
        self._held = []

    def release_answers(self) -> None:
        held, self._held = self._held, None
        for link, answer in held or ():
            self.send(link, answer)

    def once_durable(self, then: Callable[[], object]) -> None:
        self._when_durable.append(then)

    def follow_everything(self) -> None:
        """Makes the next frames wait for other outboxes' writes too."""
        self._ticket = self._commits.submitted

    def flush(self) -> None:
        # An empty commit shows whether the room is still ours.
        if (self._writes or (self._frames and self._commits.in_doubt)) and not self._void:
            self._ticket = self._commits.submit(self._writes, self._lease)
        self._writes = []
        if self._frames:
            frames, self._frames = self._frames, []
            self._commits.after(self._ticket, partial(self._deliver, frames))
        while self._when_durable:
            self._commits.after(self._ticket, self._when_durable.pop())

    def void(self) -> None:
        """The lease is lost. What waits here was never stored, and must never be shown."""
        self._void = True

    def _queue(self, link: Link, frame: Frame) -> None:
        self._frames.append((link, frame))
        self._waiting_bytes += len(frame)

    def _deliver(self, frames: list[tuple[Link, Frame]]) -> None:
        for link, frame in frames:
            self._waiting_bytes -= len(frame)
            if self._void:
                link.close(Close.RESTARTING, "the room has moved")
            else:
                link.send(frame)

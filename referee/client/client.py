"""A player, as a program: it keeps the latest views, reports its battles and comes back when cut off."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from importlib.metadata import version
from typing import TypeVar

from referee.client.battles import BattleRunner, ReporterFactory
from referee.client.engines import Engines
from referee.client.errors import ClientError, ClosedError
from referee.client.link import ResumingLink
from referee.client.proofs import Proofs
from referee.client.reporter import Reporter
from referee.protocol.battle import Verdict
from referee.protocol.catalogue import ClientMessage, ServerMessage
from referee.protocol.codec import Encoding
from referee.protocol.dispute import Dispute
from referee.protocol.loadout import RoomExport, RoomSheet
from referee.protocol.match import UnitStats, Watch
from referee.protocol.room import RoomClosed, RoomState
from referee.protocol.session import Hello, Welcome
from referee.protocol.signatures import Signature
from rules.match.views import BriefView, PrivateView, PublicView, ResultView

M = TypeVar("M")
T = TypeVar("T")
Listener = Callable[[ServerMessage], None]

SDK_NAME = "referee-python"
RESUME_SECONDS = 10 * 60.0
QUESTIONS = (UnitStats, Watch, RoomSheet, RoomExport, Dispute)


class Client:
    """Made by `connect`."""

    welcome: Welcome

    def __init__(
        self, url: str, hello: Hello, encoding: Encoding, patience: float, proofs: Proofs | None
    ) -> None:
        self.proofs = proofs
        self.room: RoomState | None = None
        self.public: PublicView | None = None
        self.private: PrivateView | None = None
        self.brief: BriefView | None = None
        self.result: ResultView | None = None
        self.verdicts: list[Verdict] = []  # of everyone, in the current or last match
        self.resumes = 0
        self.link = ResumingLink(url, hello, encoding, patience, self._hear, proofs)
        self._listeners: list[Listener] = []
        self._ended: asyncio.Future[ClientError] = asyncio.get_running_loop().create_future()

    @property
    def player_id(self) -> str:
        return self.welcome.player_id

    @property
    def token(self) -> str:
        """Keep it secret, and pass it to `connect` to be this player again."""
        return self.welcome.token

    @property
    def seat(self) -> int | None:
        """In the match. None before the first one, and for a spectator."""
        players = self.public.players if self.public else ()
        return next((player.seat for player in players if player.player_id == self.player_id), None)

    async def request(self, message: ClientMessage) -> None:
        """Returns when it has taken effect, exactly once despite disconnections. Raises `RefusedError`."""
        await self.link.request(message)

    async def ask(self, message: ClientMessage, reply: type[M]) -> M:
        """A request that is answered with a frame, such as `g.unitStats`."""
        with self.expecting(reply) as coming:
            resumes = self.resumes
            await self.request(message)
            while isinstance(message, QUESTIONS) and not coming.done() and self.resumes != resumes:
                resumes = self.resumes  # the reply went with the old socket, and asking again changes nothing
                await self.request(message)
            return await self._unless_ended(coming)

    async def next(self, kind: type[M], where: Callable[[M], object] = lambda _: True) -> M:
        """The next frame of this kind to arrive."""
        with self.expecting(kind, where) as coming:
            return await self._unless_ended(coming)

    async def until(self, probe: Callable[[], T | None]) -> T:
        """The first true value of `probe`, which is tried now and after each frame."""
        found = [value] if (value := probe()) else []

        def look(_: object) -> bool:
            if value := probe():
                found.append(value)
            return bool(found)

        if not found:
            await self.next(object, look)
        return found[0]

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """Calls `listener` with each frame, after the views were updated."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    @contextmanager
    def expecting(
        self, kind: type[M], where: Callable[[M], object] = lambda _: True
    ) -> Iterator[asyncio.Future[M]]:
        """A future of the next such frame, to set up before doing what brings it."""
        coming: asyncio.Future[M] = asyncio.get_running_loop().create_future()

        def match(message: object) -> None:
            try:
                if not coming.done() and isinstance(message, kind) and where(message):
                    coming.set_result(message)
            except Exception as error:  # it belongs to whoever waits, not to the connection
                coming.set_exception(error)

        with self.listening(match):
            yield coming

    async def _unless_ended(self, coming: asyncio.Future[M]) -> M:
        either: list[asyncio.Future[M] | asyncio.Future[ClientError]] = [coming, self._ended]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if coming.done():
            return coming.result()
        raise self._ended.result()

    def _hear(self, message: ServerMessage) -> None:
        match message:
            case PublicView():
                if self.public and self.public.match_id != message.match_id:
                    self.result, self.verdicts = None, []
                self.public = message
            case PrivateView():
                self.private = message
            case Welcome():
                self.resumes += hasattr(self, "welcome")
                self.welcome = message
                self.room = self.room if message.room_code else None
            case RoomState():
                self.room = message
            case RoomClosed():
                self.room = None
            case BriefView():
                self.brief = message
            case ResultView():
                self.result = message
            case Verdict() if message in self.verdicts:  # sent again on resuming
                return
            case Verdict():
                self.verdicts.append(message)
        for listener in tuple(self._listeners):
            listener(message)

    async def _serve(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except ClientError as error:
            await self._end(error)
        except Exception as error:  # most likely a listener's
            failure = ClosedError(f"the client failed: {error!r}")
            failure.__cause__ = error
            await self._end(failure)

    async def _end(self, reason: ClientError) -> None:
        if not self._ended.done():
            self._ended.set_result(reason)
        await self.link.close(reason)


@cache
def _sdk_version() -> str:
    return version("stronghold-referee")


@asynccontextmanager
async def connect(
    url: str,
    name: str | None = None,
    *,
    token: str | None = None,
    invite: str | None = None,
    key: str | None = None,
    endorsement: Signature | None = None,
    program: str = SDK_NAME,
    build: str | None = None,
    sign: bool = True,
    simulate: bool = True,
    encoding: Encoding = Encoding.CBOR,
    patience: float = RESUME_SECONDS,
    engines: Engines | None = None,
    reporter: ReporterFactory = Reporter,
    listener: Listener | None = None,
) -> AsyncIterator[Client]:
    """A new player by `name`, or a known one by `token`. After `patience` seconds offline it gives up.

    `program` and `build` name your client to the moderators.
    """
    proofs = Proofs(key, endorsement) if sign else None
    build = build or (_sdk_version() if program == SDK_NAME else None)
    hello = Hello(
        name=name, token=token, invite=invite, simulate=simulate, deltas=True, client=program, build=build
    )
    client = Client(url, hello, encoding, patience, proofs)
    engines = engines or Engines()
    battles = BattleRunner(client.link, engines, reporter, proofs)
    tasks: list[asyncio.Task[None]] = []

    def hear(frame: ServerMessage) -> None:
        if not isinstance(frame, Verdict) or frame.seat == client.seat:
            battles.hear(frame)
        if listener:
            listener(frame)

    with client.listening(hear):
        try:
            await client.link.open()
            tasks += [asyncio.create_task(client._serve(work)) for work in (client.link.run, battles.run)]
            if simulate:
                await engines.fetch(client.link.site_url, client.welcome.sim_id)
            yield client
        finally:
            await client._end(ClosedError("the client is closed"))
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

"""Four simulated players who open a room and play matches in it, one after another."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

from referee.client import Client, connect
from referee.client.engines import Engines
from referee.client.errors import RefusedError
from referee.load import strategy
from referee.load.report import LoadCounts
from referee.protocol.battle import Verdict
from referee.protocol.catalogue import ServerMessage
from referee.protocol.codec import Encoding
from referee.protocol.match import ClockState
from referee.protocol.room import RoomCreate, RoomJoin, RoomLeave, RoomReady, RoomStart
from referee.protocol.session import Welcome
from rules.match.intents import Intent
from rules.match.views import Difficulty, PublicView
from sim.spec import MAX_SEATS

THINK_SECONDS = 1.0, 4.0  # before each move, at real pace
HURRIED_SECONDS = 0.05  # well within the message rate that a server allows
LATEST_HEAD_START = 12  # a round
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class LoadContext:
    """What all teams share."""

    url: str
    difficulty: Difficulty
    encoding: Encoding
    engines: Engines
    counts: LoadCounts
    rng: Random


class SimulatedPlayer:
    client: Client

    def __init__(self, context: LoadContext) -> None:
        self._context = context
        self._pace = 1.0  # the server's time scale
        self._welcomed = False
        self._counted: set[object] = set()

    async def enter(self, stack: AsyncExitStack, token: str | None) -> None:
        context = self._context
        self.client = await stack.enter_async_context(
            connect(
                context.url,
                None if token else "Load",
                token=token,
                encoding=context.encoding,
                patience=PATIENCE_SECONDS,
                engines=context.engines,
                listener=self._hear,
            )
        )

    async def play(self, match: str, hurry_until: int) -> None:
        """Until the match has its result, or the room is gone."""
        client, rng = self.client, self._context.rng
        refused: set[Intent] = set()

        def over() -> bool:
            return client.room is None or client.room.match_id != match

        def due() -> bool:
            public, own = client.public, client.private
            return bool(public and own and public.match_id == match and strategy.has_move(public, own))

        while await client.until(lambda: over() or due()) and not over():
            hurried = client.public is not None and client.public.round < hurry_until
            think = 0 if hurried else rng.uniform(*THINK_SECONDS) / self._pace
            await asyncio.sleep(max(think, HURRIED_SECONDS))
            if client.public and client.private and client.brief and not over():
                moves = strategy.moves(client.public, client.private, client.brief.terrain, rng)
                move = next((each for each in moves if each not in refused), None)
                if move is None or await self._try(move):
                    refused.clear()
                else:
                    refused.add(move)

    async def _try(self, move: Intent) -> bool:
        counts, sent, taken = self._context.counts, time.monotonic(), True
        try:
            await self.client.request(move)
        except RefusedError as refusal:
            counts.refused_moves[refusal.code] += 1
            taken = False
        counts.acks.add(time.monotonic() - sent)
        return taken

    def _hear(self, frame: ServerMessage) -> None:
        if isinstance(frame, Verdict):
            # Everyone is told, and again on resuming. Its subject counts it, or else the first seat.
            own = hasattr(self, "client") and (frame.seat or 0) == self.client.seat
            if own and (key := (frame.battle_id, frame.seat, frame.verdict)) not in self._counted:
                self._counted.add(key)
                self._context.counts.verdicts[frame.verdict] += 1
        elif isinstance(frame, ClockState):
            self._pace = frame.rate or self._pace
        elif isinstance(frame, Welcome):
            self._context.counts.reconnections += self._welcomed
            self._welcomed = True


class Team:
    """With `tokens`, it is four known players, who first finish the match that they are in."""

    def __init__(self, context: LoadContext, tokens: Sequence[str] = ()) -> None:
        self.playing = False
        self._context = context
        self._tokens = tokens
        self._players: list[SimulatedPlayer] = []
        # Hurrying the first match to a round of its own spreads the teams over all stages.
        self._hurry_until = 0 if tokens else context.rng.randint(0, LATEST_HEAD_START)

    @property
    def clients(self) -> list[Client]:
        return [player.client for player in self._players] if self.playing else []

    @property
    def view(self) -> PublicView | None:
        return self._players[0].client.public if self.playing else None

    async def play(self) -> None:
        """One match. Raises `ClientError` if the server turns the team away."""
        async with self._seated():
            host = self._players[0].client
            match = await host.until(lambda: host.room.match_id if host.room else None)
            self._context.counts.started += 1
            self.playing = True
            await together([player.play(match, self._hurry_until) for player in self._players])
            self._context.counts.finished += host.room is not None
            self._hurry_until = 0

    @asynccontextmanager
    async def _seated(self) -> AsyncIterator[None]:
        tokens, self._tokens = self._tokens, ()
        self._players = [SimulatedPlayer(self._context) for _ in range(MAX_SEATS)]
        async with AsyncExitStack() as stack:
            for seat, player in enumerate(self._players):
                await player.enter(stack, tokens[seat] if tokens else None)
                stack.push_async_callback(_leave, player.client)
                if not tokens:
                    await self._take_seat(player.client)
            if not tokens:
                await self._players[0].client.request(RoomStart())
            try:
                yield
            finally:
                self.playing = False

    async def _take_seat(self, client: Client) -> None:
        host = self._players[0].client
        if client is host:
            await client.request(RoomCreate(difficulty=self._context.difficulty))
        else:
            await client.request(RoomJoin(code=(await host.until(lambda: host.room)).code))
            await client.request(RoomReady())


async def together(work: Sequence[Coroutine[Any, Any, None]]) -> None:
    """The first failure stops the rest, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _leave(client: Client) -> None:
    """Or the room would wait for its players, and count against their address, for ten minutes."""
    if client.room is not None and client.link.socket is not None:
        await client.request(RoomLeave())

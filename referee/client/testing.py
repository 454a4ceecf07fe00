"""For the tests of client authors: a real server, a table of players, a bad network, and cheats."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from referee.client.cheating import boosted, doctoring, lying, only, skewing, with_stats
from referee.client.client import Client
from referee.protocol.battle import Verdict
from referee.protocol.room import RoomAddBot, RoomCreate, RoomJoin, RoomReady, RoomStart
from referee.server import Server, running
from referee.settings import Settings
from rules.match.intents import Autoplay
from rules.match.views import Difficulty, GameMode
from sim.build import Kernel
from sim.spec import FieldKind

__all__ = [
    "autoplay",
    "boosted",
    "doctoring",
    "local_server",
    "lying",
    "offline",
    "only",
    "own_verdict",
    "skewing",
    "start_match",
    "with_stats",
]


@asynccontextmanager
async def local_server(kernel: Kernel | None = None, **settings: Any) -> AsyncIterator[Server]:
    """On a free loopback port and, without `home`, in a temporary folder. Takes the fields of `Settings`."""
    async with AsyncExitStack() as stack:
        if "home" not in settings:
            settings["home"] = Path(stack.enter_context(TemporaryDirectory(prefix="referee-")))
        yield await stack.enter_async_context(running(Settings(**{"port": 0, **settings}), kernel))


async def start_match(
    clients: Sequence[Client],
    *,
    bots: int = 0,
    mode: GameMode = GameMode.COOP,
    difficulty: Difficulty = Difficulty.FUNNY,
) -> str:
    """Seats the clients in this order, then the bots, and returns the id of their match."""
    host, *guests = clients
    await host.request(RoomCreate(mode=mode, difficulty=difficulty))
    room = await host.until(lambda: host.room)
    for guest in guests:
        await guest.request(RoomJoin(code=room.code))
        await guest.request(RoomReady())
    for _ in range(bots):
        await host.request(RoomAddBot())
    await host.request(RoomStart())
    match_id = await host.until(lambda: host.room.match_id if host.room else None)
    await asyncio.gather(*(_in_match(client, match_id) for client in clients))
    return match_id


async def _in_match(client: Client, match_id: str) -> None:
    await client.until(lambda: client.public and client.public.match_id == match_id)


async def autoplay(*clients: Client) -> None:
    """The server's bot plays their seats. They still fight and report the battles."""
    await asyncio.gather(*(client.request(Autoplay(on=True)) for client in clients))


async def own_verdict(client: Client, kind: FieldKind | None = None, round: int | None = None) -> Verdict:
    """The first that this player has had, or will have, on such a field."""

    def wanted(verdict: Verdict) -> bool:
        return verdict.seat == client.seat and kind in (None, verdict.kind) and round in (None, verdict.round)

    return await client.until(lambda: next(filter(wanted, client.verdicts), None))


@asynccontextmanager
async def offline(client: Client) -> AsyncIterator[None]:
    """Cuts the connection without a goodbye. On leaving, waits until the client has resumed by itself."""
    link, resumes = client.link, client.resumes
    link.may_connect.clear()
    if link.socket:
        link.socket.transport.abort()
    try:
        yield
    finally:
        link.may_connect.set()
    await client.until(lambda: client.resumes > resumes)

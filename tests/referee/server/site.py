"""A real server on a home of its own, and the steps that most tests begin with."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
from typer.testing import CliRunner

from referee.cli import app
from referee.server import Settings, running
from tests.referee.server.peer import PATIENCE, Peer


class Site:
    def __init__(self, home, kernel, db=None):
        self.db = db
        self.home = home
        self.kernel = kernel
        self.peers = []
        self._stack = AsyncExitStack()

    async def start(self, **settings):
        """Stops the server first, if one is running."""
        await self.stop()
        settings = Settings(**{"home": self.home, "db": self.db, "port": 0, "max_rate": 1000} | settings)
        self.server = await self._stack.enter_async_context(running(settings, self.kernel))
        return self

    async def stop(self):
        await self._stack.aclose()

    async def connect(self, binary=False, **options):
        self.peers.append(await Peer.connect(self.server.ws_url, binary, **options))
        return self.peers[-1]

    async def player(self, name="Ada", binary=False, **fields):
        peer = await self.connect(binary)
        assert (await peer.hello(name, **fields))["t"] == "welcome", peer.frames
        return peer

    async def resume(self, peer, **fields):
        again = await self.player(None, peer.binary, token=peer.token, **fields)
        await again.ping()
        return again

    async def lobby(self, people=1, bots=0, mode="coop", difficulty="FUNNY", **fields):
        peers = [await self.player(f"P{seat}", binary=seat % 2 == 1, **fields) for seat in range(people)]
        await peers[0].do("room.create", mode=mode, difficulty=difficulty)
        for peer in peers[1:]:
            await peer.do("room.join", code=peers[0].room["code"])
            await peer.do("room.ready", ready=True)
        for _ in range(bots):
            await peers[0].do("room.addBot")
        return peers

    async def briefing(self, *args, **options):
        peers = await self.lobby(*args, **options)
        await peers[0].do("room.start")
        for peer in peers:
            await peer.phase("INFO_CHECK")
        return peers

    async def prep(self, *args, **options):
        peers = await self.briefing(*args, **options)
        await asyncio.gather(*map(reach_prep, peers))
        return peers

    async def combat(self, *args, **options):
        peers = await self.prep(*args, **options)
        for peer in peers:
            await peer.do("g.ready", ready=True)
        for peer in peers:
            await peer.got("b.start")
        return peers

    async def spectator(self, host, **fields):
        peer = await self.player("Watcher", **fields)
        await peer.do("room.spectate", code=host.room["code"])
        return peer

    async def get(self, path, **headers):
        async with httpx.AsyncClient(trust_env=False) as client:
            return await client.get(self.server.url + path, headers=headers)

    async def post(self, path, token, **fields):
        async with httpx.AsyncClient(trust_env=False) as client:
            return await client.post(
                self.server.url + path, json=fields, headers={"authorization": f"Bearer {token}"}
            )

    async def command(self, *words):
        place = ["--home", str(self.home), *(["--db", self.db] if self.db else [])]
        return await asyncio.to_thread(CliRunner().invoke, app, [*words, *place])


async def reach_prep(peer):
    await peer.ask("g.infoReady")
    public = await peer.sees("m.public", lambda public: (public["draft"] or {}).get("turn") == peer.id)
    await peer.do("g.band", bandId=public["draft"]["options"][0])
    await peer.phase("PREP")
    await peer.sees("m.private", lambda private: private["funds"] > 0)


async def eventually(holds):
    async with asyncio.timeout(PATIENCE):
        while not await holds():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def opened_site(home, kernel, db=None):
    site = Site(home, kernel, db)
    try:
        yield site
    finally:
        await asyncio.gather(*(peer.close() for peer in site.peers))
        await site.stop()

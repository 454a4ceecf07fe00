"""A bare client that knows frames and nothing of the SDK, as a client author's first attempt would."""

import asyncio
import json

import cbor2
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

PATIENCE = 40  # seconds; only so that a broken server fails a test instead of hanging it


class Peer:
    def __init__(self, socket, binary):
        self.socket = socket
        self.binary = binary
        self.frames = []
        self.last = {}  # the latest frame of each type
        self.rid = 0
        self._arrived = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, url, binary=False, **options):
        return cls(await connect(url, max_size=None, proxy=None, **options), binary)

    @property
    def id(self):
        return self.last["welcome"]["playerId"]

    @property
    def token(self):
        return self.last["welcome"]["token"]

    @property
    def room(self):
        return self.last["room.state"]

    @property
    def private(self):
        return self.last["m.private"]

    async def send(self, kind, **fields):
        frame = {"t": kind, **fields}
        await self.socket.send(cbor2.dumps(frame) if self.binary else json.dumps(frame))

    async def hello(self, name="Ada", **fields):
        """Returns the welcome or the error."""
        since = len(self.frames)
        await self.send("hello", name=name, **{"version": 1} | fields)
        answer = await self.until(lambda frame: frame["t"] in ("welcome", "error"), since)
        self.rid = answer.get("lastRid", 0)
        return answer

    async def ask(self, kind, rid=None, **fields):
        """Returns "ok" or the error's code."""
        if rid is None:
            rid = self.rid = self.rid + 1
        since = len(self.frames)
        await self.send(kind, rid=rid, **fields)
        return (await self.until(lambda frame: frame.get("rid") == rid, since)).get("code", "ok")

    async def do(self, kind, **fields):
        assert await self.ask(kind, **fields) == "ok", self.last["error"]

    async def ping(self):
        since = len(self.frames)
        await self.send("ping", c=since)
        return await self.until(lambda frame: frame["t"] == "pong", since)

    async def until(self, wanted, since=0):
        """The first frame from `since` on that passes the test. Raises ConnectionError if none can come."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for frame in self.frames[since:]:
                    if wanted(frame):
                        return frame
                if self._reader.done():
                    raise ConnectionError(f"closed with {self.socket.close_code}; {self.last.get('error')}")
                since = len(self.frames)
                self._arrived.clear()
                await self._arrived.wait()

    async def got(self, kind, since=0, **values):
        return await self.until(lambda frame: frame["t"] == kind and values.items() <= frame.items(), since)

    async def sees(self, kind, holds):
        """Waits until the latest frame of this type passes the test."""
        await self.until(lambda _: kind in self.last and holds(self.last[kind]))
        return self.last[kind]

    async def phase(self, name):
        return await self.sees("m.public", lambda public: public["phase"] == name)

    async def close_code(self):
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE)
        return self.socket.close_code

    async def close(self):
        await self.socket.close()
        await self._reader

    def all(self, kind):
        return [frame for frame in self.frames if frame["t"] == kind]

    async def _read(self):
        try:
            async for data in self.socket:
                frame = cbor2.loads(data) if self.binary else json.loads(data)
                assert isinstance(data, bytes) == self.binary
                self.frames.append(frame)
                self.last[frame["t"]] = frame
                self._arrived.set()
        except ConnectionClosed:
            pass
        finally:
            self._arrived.set()

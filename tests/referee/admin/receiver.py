"""A receiver of webhooks, on loopback."""

import asyncio
import json
from contextlib import asynccontextmanager

from standardwebhooks import Webhook


class Receiver:
    def __init__(self):
        self.answers = []  # status lines with any headers, for the next requests
        self.requests = []  # headers and body of each
        self._arrived = asyncio.Condition()

    async def take(self, reader, writer):
        lines = (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")[1:-2]
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        self.requests.append((headers, await reader.readexactly(int(headers["content-length"]))))
        answer = self.answers.pop(0) if self.answers else "204 No Content"
        writer.write(f"HTTP/1.1 {answer}\r\ncontent-length: 0\r\n\r\n".encode())
        writer.close()
        async with self._arrived:
            self._arrived.notify_all()

    def verified(self, secret):
        return [Webhook(secret).verify(body, headers) for headers, body in self.requests]

    @property
    def types(self):
        return [json.loads(body)["type"] for _, body in self.requests]

    async def hears(self, kind):
        async with asyncio.timeout(60), self._arrived:
            await self._arrived.wait_for(lambda: kind in self.types)


@asynccontextmanager
async def receiving():
    receiver = Receiver()
    async with await asyncio.start_server(receiver.take, "127.0.0.1", 0) as server:
        receiver.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/hook/secret-path"
        yield receiver

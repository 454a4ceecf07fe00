"""A client that sends requests and reads only their answers, so that it costs less than the server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import Struct
from websockets.asyncio.client import ClientConnection, connect

from referee.client.errors import RefusedError
from referee.client.link import addresses
from referee.protocol.codec import Decoder, Encoding, encode
from referee.protocol.session import Error, Hello, Ok, Welcome

_ANSWERS: Decoder[Welcome | Error] = Decoder([Welcome, Error])
_TYPE_BYTES = 12  # at the start of a frame, which hold its type


class BareClient:
    def __init__(self, socket: ClientConnection, encoding: Encoding, last_rid: int) -> None:
        self._socket = socket
        self._encoding = encoding
        self._rid = last_rid

    async def request(self, message: Struct) -> None:
        self._rid += 1
        ok = encode(Ok(rid=self._rid), self._encoding)
        await self._socket.send(encode(message, self._encoding, self._rid))
        while (frame := await self._socket.recv()) != ok:
            if (
                ("error" in frame[:_TYPE_BYTES])
                if isinstance(frame, str)
                else (b"error" in frame[:_TYPE_BYTES])
            ):
                error = _ANSWERS.decode(frame).message
                assert isinstance(error, Error)
                raise RefusedError(error.code, error.msg)


@asynccontextmanager
async def bare_client(url: str, hello: Hello, encoding: Encoding) -> AsyncIterator[BareClient]:
    async with connect(addresses(url)[0], proxy=None, compression=None, max_queue=None) as socket:
        await socket.send(encode(hello, encoding))
        welcome = _ANSWERS.decode(await socket.recv()).message
        if isinstance(welcome, Error):
            raise RefusedError(welcome.code, welcome.msg)
        yield BareClient(socket, encoding, welcome.last_rid)

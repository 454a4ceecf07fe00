"""One client's frames on their way through the node that it reached, to the node that serves it.

The relay sends a `Welcomed`, or null, and then the client's frames as they are. The frames that come back
are the client's too, except that the last may be a `Handback`.
"""

import asyncio
from collections import deque
from contextlib import suppress

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from referee.admin.peers import CONNECT_SECONDS, authorization, system_trust
from referee.protocol.codec import Frame
from referee.protocol.errors import Close
from referee.record.keys import Keyring
from referee.rooms.player import Link
from referee.sessions.placement import Welcomed
from referee.sessions.websocket import MAX_QUEUED_BYTES
from storage.nodes import NodeRow

ADDRESS_HEADER = "x-referee-client"
HANDBACK_MARK = b"\xff"  # no CBOR value begins so
KEPT_FRAMES = 32  # that a client may send behind one that is handed back, and not have to reconnect


class Handback(msgspec.Struct, frozen=True, kw_only=True):
    """The frames after the first `taken` belong to another node."""

    node: str
    taken: int
    welcomed: Welcomed | None

    def to_frame(self) -> bytes:
        return HANDBACK_MARK + msgspec.json.encode(self)


class UnreachableError(Exception):
    """The node has stopped, or may have."""


class Relay:
    def __init__(self, node: str, socket: ClientConnection) -> None:
        self.node = node
        self._socket = socket
        self._sent = 0
        self._recent: deque[Frame] = deque(maxlen=KEPT_FRAMES)

    @classmethod
    async def open(cls, keyring: Keyring, node: NodeRow, address: str) -> "Relay":
        try:
            socket = await connect(
                f"ws{node.url.removeprefix('http')}/node/ws",
                additional_headers={
                    "authorization": authorization(keyring, node.id),
                    ADDRESS_HEADER: address,
                },
                ssl=system_trust() if node.url.startswith("https") else None,
                proxy=None,
                compression=None,
                max_size=MAX_QUEUED_BYTES,
                open_timeout=CONNECT_SECONDS,
            )
        except (OSError, WebSocketException) as error:
            raise UnreachableError(f"{node.url}: {error!r}") from None
        return cls(node.id, socket)

    async def introduce(self, welcomed: Welcomed | None) -> None:
        with suppress(ConnectionClosed):
            await self._socket.send(msgspec.json.encode(welcomed))

    async def send(self, frame: Frame) -> None:
        self._sent += 1
        self._recent.append(frame)
        with suppress(ConnectionClosed):  # `pass_back` deals with that
            await self._socket.send(frame)

    async def pass_back(self, link: Link) -> Handback | None:
        """Until the other node hands the client back, or closes it, or is lost."""
        with suppress(ConnectionClosed):
            async for frame in self._socket:
                if isinstance(frame, bytes) and frame.startswith(HANDBACK_MARK):
                    return msgspec.json.decode(frame[len(HANDBACK_MARK) :], type=Handback)
                link.send(frame)
                await asyncio.sleep(0)  # a burst must reach the client's socket, not only its queue
        try:
            link.close(Close(self._socket.close_code or 0), self._socket.close_reason or "")
        except ValueError:
            link.close(Close.RESTARTING, "the room's server was lost")
        return None

    def after(self, taken: int) -> list[Frame] | None:
        """The frames sent after the first so many, if they are all still kept."""
        wanted = self._sent - taken
        return list(self._recent)[-wanted:] if 0 < wanted <= len(self._recent) else None

    def cut(self) -> None:
        """With no goodbye, which a frozen node would never answer. What was sent still arrives."""
        self._socket.transport.close()
        if self._socket.transport.get_write_buffer_size():
            self._socket.transport.abort()

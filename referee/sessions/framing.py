"""WebSocket frames (RFC 6455, without extensions), read one at a time so that the reader can stop."""

from websockets.frames import apply_mask  # type: ignore[attr-defined]  # its compiled one, where that is installed

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
FINAL = MASKED = 0x80  # in a frame's first byte, and in its second
PROTOCOL_ERROR, NOT_UTF8, TOO_BIG = 1002, 1007, 1009
LONGEST_CONTROL = 125

_FIRST_BYTES = {CONTINUATION, TEXT, BINARY} | {
    FINAL | each for each in (CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG)
}


class FramingError(Exception):
    """The peer broke the WebSocket protocol. `code` is the one to close with."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason)
        self.code = code


def frame(opcode: int, payload: bytes) -> bytes:
    """As a server sends it."""
    size = len(payload)
    if size <= LONGEST_CONTROL:
        return b"%c%c%b" % (FINAL | opcode, size, payload)
    length = b"\x7e" + size.to_bytes(2) if size < 1 << 16 else b"\x7f" + size.to_bytes(8)
    return b"%c%b%b" % (FINAL | opcode, length, payload)


class FrameReader:
    """Takes a client's bytes, and gives its messages and control frames."""

    __slots__ = ("_end", "_limit", "_opcode", "_parts", "_start", "unread")

    def __init__(self, limit: int) -> None:
        self.unread = bytearray()
        self._limit = limit
        self._start = self._end = 0  # of the next frame's payload
        self._opcode = CONTINUATION  # of a message whose last fragment is still to come
        self._parts = bytearray()

    def next_size(self) -> int | None:
        """The bytes that `read` would handle, once the next frame is whole. Raises `FramingError`."""
        unread = self.unread
        if len(unread) < 2:
            return None
        first, size, start = unread[0], unread[1] - MASKED, 6
        if first not in _FIRST_BYTES or size < 0:
            raise FramingError(PROTOCOL_ERROR, "not a client's WebSocket frame")
        if size > LONGEST_CONTROL:
            if first & CLOSE:
                raise FramingError(PROTOCOL_ERROR, "a control frame is too long")
            start = 8 if size == 126 else 14
            if len(unread) < start:
                return None
            size = int.from_bytes(unread[2 : start - 4])
        whole = size if first & CLOSE else size + len(self._parts)
        if whole > self._limit:
            raise FramingError(TOO_BIG, f"a frame has at most {self._limit} bytes")
        self._start, self._end = start, start + size
        return whole if len(unread) >= self._end else None

    @property
    def next_is_heartbeat(self) -> bool:
        return self.unread[0] in (FINAL | PING, FINAL | PONG)

    def read(self) -> tuple[int, bytes | str]:
        """After `next_size`: an opcode, which is CONTINUATION until a message is whole, and its payload."""
        unread, start, end = self.unread, self._start, self._end
        first, payload = unread[0], apply_mask(unread[start:end], unread[start - 4 : start])
        del unread[:end]
        opcode = first & ~FINAL
        if opcode >= CLOSE:
            return opcode, payload
        if bool(opcode) == bool(self._opcode):
            raise FramingError(PROTOCOL_ERROR, "fragments are out of order")
        if first < FINAL:
            self._opcode |= opcode
            self._parts += payload
            return CONTINUATION, b""
        if not opcode:
            opcode, payload = self._opcode, bytes(self._parts + payload)
            self._opcode, self._parts = CONTINUATION, bytearray()
        try:
            return opcode, payload.decode() if opcode == TEXT else payload
        except UnicodeDecodeError:
            raise FramingError(NOT_UTF8, "a text frame is not UTF-8") from None

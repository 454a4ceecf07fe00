"""Why a request is refused or a socket closed. The rules add codes of their own for match intents."""

from enum import IntEnum, StrEnum


class Code(StrEnum):
    BAD_MSG = "BAD_MSG"
    BAD_VERSION = "BAD_VERSION"
    BAD_NAME = "BAD_NAME"
    BAD_TOKEN = "BAD_TOKEN"
    BAD_TARGET = "BAD_TARGET"
    NO_HELLO = "NO_HELLO"
    BANNED = "BANNED"
    INVITE_REQUIRED = "INVITE_REQUIRED"
    STALE = "STALE"
    RATE = "RATE"
    LIMIT = "LIMIT"
    BUSY = "BUSY"
    NOT_FOUND = "NOT_FOUND"
    ROOM_NOT_FOUND = "ROOM_NOT_FOUND"
    ROOM_FULL = "ROOM_FULL"
    ALREADY_IN_ROOM = "ALREADY_IN_ROOM"
    NOT_IN_ROOM = "NOT_IN_ROOM"
    NOT_SEATED = "NOT_SEATED"
    NOT_HOST = "NOT_HOST"
    NOT_READY = "NOT_READY"
    KICKED = "KICKED"
    WRONG_PHASE = "WRONG_PHASE"
    INTERNAL = "INTERNAL"


class Close(IntEnum):
    FLOODING = 1008
    TOO_BIG = 1009
    INTERNAL = 1011
    RESTARTING = 1012
    TRY_LATER = 1013
    REPLACED = 4001
    NO_HELLO = 4002
    REFUSED = 4003
    TOO_SLOW = 4004


class RefusalError(Exception):
    """A request that is answered with `error`. Whoever raises it has changed nothing."""

    def __init__(self, code: str, msg: str, rid: int | None = None) -> None:
        super().__init__(msg)
        self.code = code
        self.msg = msg
        self.rid = rid

    def __reduce__(self) -> tuple[type["RefusalError"], tuple[str, str, int | None]]:
        return RefusalError, (self.code, self.msg, self.rid)


def require(condition: object, code: Code, msg: str) -> None:
    if not condition:
        raise RefusalError(code, msg)

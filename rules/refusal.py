"""Why a request was not carried out. A refusal is raised before anything changes."""

from enum import StrEnum


class Code(StrEnum):
    BAD_MSG = "BAD_MSG"
    WRONG_PHASE = "WRONG_PHASE"
    ELIMINATED = "ELIMINATED"
    NOT_HOST = "NOT_HOST"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    ALREADY_READY = "ALREADY_READY"
    TAKEN = "TAKEN"
    NO_FUNDS = "NO_FUNDS"
    SOLD_OUT = "SOLD_OUT"
    MAX_LEVEL = "MAX_LEVEL"
    HAND_FULL = "HAND_FULL"
    BOARD_FULL = "BOARD_FULL"
    BAD_TILE = "BAD_TILE"
    BAD_TARGET = "BAD_TARGET"
    TEMP_NOT_EMPTY = "TEMP_NOT_EMPTY"
    CHOICE_PENDING = "CHOICE_PENDING"
    VOTE_PENDING = "VOTE_PENDING"
    LIMIT = "LIMIT"
    RATE = "RATE"

    # The rules never give these.
    BAD_VERSION = "BAD_VERSION"
    BAD_NAME = "BAD_NAME"
    BAD_TOKEN = "BAD_TOKEN"
    FORBIDDEN = "FORBIDDEN"
    NO_HELLO = "NO_HELLO"
    BANNED = "BANNED"
    INVITE_REQUIRED = "INVITE_REQUIRED"
    KEY_REQUIRED = "KEY_REQUIRED"
    STALE = "STALE"
    BUSY = "BUSY"
    NOT_FOUND = "NOT_FOUND"
    ROOM_NOT_FOUND = "ROOM_NOT_FOUND"
    ROOM_FULL = "ROOM_FULL"
    ALREADY_IN_ROOM = "ALREADY_IN_ROOM"
    NOT_IN_ROOM = "NOT_IN_ROOM"
    NOT_SEATED = "NOT_SEATED"
    NOT_READY = "NOT_READY"
    KICKED = "KICKED"
    DAMAGED = "DAMAGED"
    INTERNAL = "INTERNAL"


class RefusedError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def require(condition: object, code: Code, message: str) -> None:
    if not condition:
        raise RefusedError(code, message)

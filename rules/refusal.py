"""Why an intent was not applied. A refusal is raised before anything changes."""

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

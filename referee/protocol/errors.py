"""Why a socket is closed."""

from enum import IntEnum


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

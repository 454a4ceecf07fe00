"""Takes an erased player's name out of what a room stores."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from referee.rooms.state import StoredState
from storage.erasure import ERASED_NAME


def erase_name(state: StoredState, player: str) -> bool:
    """False if the room knows nothing of them."""
    member, last = state.members.get(player), state.ending
    if member is not None:
        member.name = ERASED_NAME
    if last is not None and player in last.players:
        frames = (_without_name(msgspec.json.decode(each), player) for each in last.frames)
        state.ending = replace(last, frames=tuple(msgspec.json.encode(each).decode() for each in frames))
    return member is not None or state.ending is not last


def stored_without_name(data: bytes, player: str) -> bytes:
    with suppress(msgspec.DecodeError):  # no server can load it either
        state = StoredState.from_bytes(data)
        if erase_name(state, player):
            return state.to_bytes()
    return data


def _without_name(value: object, player: str) -> object:
    """Frames are edited as plain JSON, since an earlier release may have written them."""
    if isinstance(value, list):
        return [_without_name(each, player) for each in value]
    if not isinstance(value, dict):
        return value
    theirs = value.get("playerId") == player and "name" in value
    return {key: _without_name(each, player) for key, each in value.items()} | (
        {"name": ERASED_NAME} if theirs else {}
    )

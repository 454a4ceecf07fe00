"""Reads the bodies that `protocol.acts` writes, and likewise keeps all but their rids."""

from functools import lru_cache

import cbor2

from referee.protocol import canonical
from referee.protocol.acts import KEPT, WITH_RID, WITHOUT_RID
from rules.api import Act

LONGEST_KEPT = 128  # bytes

_KIND = b"\x64kind\x63act"
_INTEGER_BYTES = {0x18: 2, 0x19: 3, 0x1A: 5, 0x1B: 9} | dict.fromkeys(range(0x18), 1)  # by their first byte


def usual_act(body: bytes) -> Act | None:
    """None for a long body, or one of another form. Raises `ValueError` if it only begins as it should."""
    head, kind, rest = body.partition(_KIND)
    if not kind or len(body) > LONGEST_KEPT:
        return None
    if head == WITHOUT_RID:
        return _without_rid(rest)
    rid = head.removeprefix(WITH_RID)
    if not rid or rid == head or _INTEGER_BYTES.get(rid[0]) != len(rid):
        return None
    act = _without_rid(rest)
    return Act(act.seat, act.intent, cbor2.loads(rid))


@lru_cache(KEPT)
def _without_rid(rest: bytes) -> Act:
    act: Act = canonical.decode(WITHOUT_RID + _KIND + rest, Act)
    return act

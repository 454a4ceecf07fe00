"""The body of the record that logs an intent. Clients hash it too.

Most records are of this kind, and differ from many others only in the rid. In canonical CBOR its key, being
the shortest, comes first, so the rest is encoded once and kept.
"""

from functools import lru_cache

import cbor2

from referee.protocol import canonical
from rules.match.intents import Intent, SetLoadout

KEPT = 8192
WITH_RID = b"\xa4\x63rid"  # a map of four pairs, and its first key
WITHOUT_RID = b"\xa3"


def intent_body(seat: int, intent: Intent, rid: int | None) -> bytes:
    rest = _rest if type(intent) is SetLoadout else _kept_rest  # a loadout is large, and unhashable
    return (WITHOUT_RID if rid is None else WITH_RID + cbor2.dumps(rid)) + rest(seat, intent)


def _rest(seat: int, intent: Intent) -> bytes:
    return canonical.encode({"kind": "act", "seat": seat, "intent": intent}).removeprefix(WITHOUT_RID)


_kept_rest = lru_cache(KEPT)(_rest)

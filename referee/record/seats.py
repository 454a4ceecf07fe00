"""What a log holds of its seats' keys and signatures, and where each seat stands after its records."""

import msgspec

from referee.protocol.proofs import NO_RID, first_intents_hash, next_intents_hash
from referee.protocol.signatures import Hex32, Hex64, Signature
from sim.model import Model

REMEMBERED_HASHES = 64  # a signature may name an intent this far back


class LoggedNonce(Model, frozen=True, kw_only=True):
    """A seat's share of the seed, and its signature of the header."""

    seat: int
    nonce: Hex32
    signature: Hex64


class LoggedKey(Model, frozen=True, kw_only=True):
    """The seat's client came back with another key, which signs from here on."""

    seat: int
    key: Hex32
    endorsement: Signature | None = None


class LoggedSignature(Model, frozen=True, kw_only=True):
    """Of the seat's intents with `since` < rid <= `up_to`."""

    seat: int
    since: int
    up_to: int
    signature: Hex64
    since_hash: Hex32 | None = None


class SeatStanding(msgspec.Struct):
    key: str | None
    running: bytes  # the hash of the intents that its player sent
    rid: int = NO_RID  # of the last of them
    signed_up_to: int = NO_RID
    nonce: str | None = None
    logged_bytes: int = 0
    recent: dict[int, bytes] = {}  # the hash after each of the last intents, by rid

    @classmethod
    def first(cls, match: str, seat: int, key: str | None) -> "SeatStanding":
        return cls(key, first_intents_hash(match, seat))

    def add_intent(self, rid: int, body: bytes) -> None:
        self.rid = rid
        self.running = self.recent[rid] = next_intents_hash(self.running, body)
        if len(self.recent) > REMEMBERED_HASHES:
            del self.recent[next(iter(self.recent))]

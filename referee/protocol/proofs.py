"""What clients and the server hash and sign, so that neither has to take the other's word."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import cbor2
from msgspec.structs import replace

from referee.protocol import canonical
from referee.protocol.battle import Claim

NO_RID = -1  # before a seat's first intent


class KernelHashes(NamedTuple):
    """SHA-256 of a kernel's two files, in hex."""

    module: str
    layout: str


def hash_of(value: object) -> bytes:
    return sha256(canonical.encode(value)).digest()


def next_head(head: bytes, match: str, seq: int, at: int, kind: str, body: bytes) -> bytes:
    """Of a chain, after one more record."""
    return sha256(head + cbor2.dumps([match, seq, at, kind, body])).digest()


def nonce_commitment(key: str, nonce: str) -> str:
    """It names the key, so that nobody can copy a teammate's."""
    return hash_of(["nonce", key, nonce]).hex()


def joint_seed(secret: bytes, nonces: Sequence[str | None]) -> bytes:
    """`nonces` are by seat, and none where a seat revealed none."""
    return hash_of(["seed", secret.hex(), nonces]) if any(nonces) else secret


def text_hash(salt: str, text: str) -> str:
    return hash_of([salt, text]).hex()


def first_intents_hash(match: str, seat: int) -> bytes:
    return hash_of(["intents", match, seat])


def next_intents_hash(earlier: bytes, body: bytes) -> bytes:
    return sha256(earlier + body).digest()


def intents_statement(
    match: str, seat: int, since: int, up_to: int, running: bytes, since_hash: str | None = None
) -> list[object]:
    """It vouches for the seat's intents with `since` < rid <= `up_to`, if `since_hash` is the log's.

    Without that, a server could hide a forged intent in the hash that a new device takes on trust.
    """
    return [match, seat, since, up_to, running.hex(), *filter(None, [since_hash])]


def report_statement(seat: int, state: bytes, kernel: KernelHashes, report: Claim) -> list[object]:
    """It names what the client ran, or a server could frame it with a doctored record or kernel."""
    return [seat, sha256(state).hexdigest(), *kernel, replace(report, signature=None)]

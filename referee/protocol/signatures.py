"""Ed25519 signatures of statements in canonical CBOR."""

from enum import StrEnum, auto
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta

from referee.protocol import canonical
from sim.model import Model

Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]

_PRIME = 2**255 - 19
_ORDER_8 = 2707385501144840649318225287225658788936804267575313519463743609750303402022
_SMALL_ORDER = {0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8}  # their y coordinates


class Purpose(StrEnum):
    """Signed along with the statement, so that one kind of signature cannot pass for another."""

    SEAL = auto()
    DISPUTE = auto()
    EXPORT = auto()
    NODE = auto()
    HANDOVER = auto()
    ADDRESS = auto()
    DEVICE = auto()
    ROUND = auto()
    # Clients sign these.
    ENDORSEMENT = auto()
    HEADER = auto()
    INTENTS = auto()
    REPORT = auto()


class Signature(Model, frozen=True, kw_only=True):
    key: Hex32  # public
    value: Hex64

    def covers(self, purpose: Purpose, statement: object) -> bool:
        try:
            public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.key))
            public.verify(bytes.fromhex(self.value), _message(purpose, statement))
        except InvalidSignature:
            return False
        return True


def is_weak(key: str) -> bool:
    """Whether it is a point of small order, for which anyone can sign. Its owner could disown a lie."""
    return int.from_bytes(bytes.fromhex(key), "little") % 2**255 % _PRIME in _SMALL_ORDER


def public_hex(private: Ed25519PrivateKey) -> str:
    return private.public_key().public_bytes_raw().hex()


def sign(private: Ed25519PrivateKey, purpose: Purpose, statement: object) -> Signature:
    return Signature(key=public_hex(private), value=signature_value(private, purpose, statement))


def signature_value(private: Ed25519PrivateKey, purpose: Purpose, statement: object) -> str:
    return private.sign(_message(purpose, statement)).hex()


def _message(purpose: Purpose, statement: object) -> bytes:
    return canonical.encode([f"stronghold-referee {purpose}", statement])

"""Checkpoints as signed notes with Ed25519 keys: c2sp.org/tlog-checkpoint and c2sp.org/signed-note."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

ED25519 = b"\1"
MAX_NOTE_BYTES = 1 << 17

_LINE = r"[^\0-\x1f]+"
_CHECKPOINT = re.compile(
    rf"({_LINE})\n(0|[1-9][0-9]{{0,17}})\n([A-Za-z0-9+/]{{43}}=)\n(?:{_LINE}\n)*"
    r"\n(?:— [^\s+]+ [A-Za-z0-9+/=]+\n)+"
)


class Checkpoint(NamedTuple):
    origin: str
    size: int
    root: bytes
    note: str  # all of it, with its signatures

    def signed_by(self, key: str) -> bool:
        return note_signed_by(self.note, self.origin, key)


def read_checkpoint(note: str) -> Checkpoint:
    """Checks no signature. Raises `ValueError` for anything that has not the form of a checkpoint."""
    found = _CHECKPOINT.fullmatch(note) if len(note) <= MAX_NOTE_BYTES else None
    if found is None:
        raise ValueError("it is not a checkpoint: an origin, a size and a hash, a blank line and a signature")
    return Checkpoint(found[1], int(found[2]), b64decode(found[3]), note)


def sign_checkpoint(
    origin: str, size: int, root: bytes, key: str, sign: Callable[[bytes], bytes]
) -> Checkpoint:
    text = f"{origin}\n{size}\n{b64encode(root).decode()}\n"
    signature = b64encode(_key_id(origin, key) + sign(text.encode())).decode()
    return Checkpoint(origin, size, root, f"{text}\n— {origin} {signature}\n")


def note_signed_by(note: str, name: str, key: str) -> bool:
    """Signatures of other keys, such as a witness's, are passed over."""
    text, _, lines = note.rpartition("\n\n")
    prefix, key_id = f"— {name} ", _key_id(name, key)
    try:
        named = [
            b64decode(line.removeprefix(prefix)) for line in lines.split("\n") if line.startswith(prefix)
        ]
        ours = [each.removeprefix(key_id) for each in named if each.startswith(key_id)]
        for signature in ours:
            Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(signature, f"{text}\n".encode())
    except (InvalidSignature, ValueError):
        return False
    return bool(ours)


def vkey(name: str, key: str) -> str:
    """A public key in the form that verifiers of signed notes take."""
    return f"{name}+{_key_id(name, key).hex()}+{b64encode(ED25519 + bytes.fromhex(key)).decode()}"


def _key_id(name: str, key: str) -> bytes:
    return sha256(f"{name}\n".encode() + ED25519 + bytes.fromhex(key)).digest()[:4]

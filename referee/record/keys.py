"""The Ed25519 signing key. Its private half lives in the home folder and never enters the database."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta
from sqlalchemy import Connection

from referee.record import canonical
from referee.record.errors import UnreadableError
from referee.record.files import read_capped, write_private
from sim.model import Model
from storage.clock import now_ms
from storage.keys import current_key, publish_key

KEY_FILE = "signing.key"
MAX_KEY_BYTES = 4096

Hex32 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Hex64 = Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]


class Purpose(StrEnum):
    """Signed along with the statement, so that one kind of signature cannot pass for another."""

    SEAL = auto()
    DISPUTE = auto()
    EXPORT = auto()
    NODE = auto()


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


class Keyring:
    """A home's key. Call `open` before signing."""

    def __init__(self, home: Path) -> None:
        self.path = home / KEY_FILE
        self._private: Ed25519PrivateKey | None = None

    @property
    def public(self) -> str:
        return self._loaded().public_key().public_bytes_raw().hex()

    def open(self, connection: Connection) -> None:
        """Creates and publishes the key of a new database; refuses any but the current key of an old one."""
        published = current_key(connection)
        if published is None:
            if not self.path.exists():
                self._create()
            publish_key(connection, self.public, now_ms())
            return
        self._private = None
        if not self.path.exists() or self.public != published:
            raise UnreadableError(
                f"this database's matches are signed by key {published}, which is not in {self.path}. "
                "Copy it there from a backup or another node, or replace it with `referee keys rotate`"
            )

    def rotate(self, connection: Connection) -> None:
        """Old seals name their key, which stays published, so they hold as before."""
        current_key(connection)
        self._create()
        publish_key(connection, self.public, now_ms())

    def sign(self, purpose: Purpose, statement: object) -> Signature:
        private = self._loaded()
        public = private.public_key().public_bytes_raw()
        return Signature(key=public.hex(), value=private.sign(_message(purpose, statement)).hex())

    def _create(self) -> None:
        private = Ed25519PrivateKey.generate()
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        write_private(self.path, private.private_bytes(*form))
        self._private = private

    def _loaded(self) -> Ed25519PrivateKey:
        if self._private is not None:
            return self._private
        try:
            private = serialization.load_pem_private_key(read_capped(self.path, MAX_KEY_BYTES), None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            private = None
        if not isinstance(private, Ed25519PrivateKey):
            raise UnreadableError(f"{self.path} is not an unencrypted Ed25519 private key in PEM form")
        self._private = private
        return private


def _message(purpose: Purpose, statement: object) -> bytes:
    return canonical.encode([f"stronghold-referee {purpose}", statement])

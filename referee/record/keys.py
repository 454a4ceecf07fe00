"""The Ed25519 signing key. Its private half lives in the home folder and never enters the database."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection

from referee.protocol import canonical
from referee.protocol.signatures import Hex32, Purpose, Signature, public_hex, sign
from referee.record.errors import UnreadableError
from referee.record.files import read_capped, write_file
from referee.record.public_entries import KeyEntry
from sim.model import Model
from storage.clock import now_ms
from storage.errors import DamagedError
from storage.keys import current_key, list_handovers, publish_key
from storage.public_log import queue_entries

KEY_FILE = "signing.key"
STAGED_KEY_FILE = "signing.key.new"  # a rotation's key, until the database has committed to it
MAX_KEY_BYTES = 4096


class Handover(Model, frozen=True, kw_only=True):
    """A retiring key's word that another follows it."""

    successor: Hex32
    signature: Signature

    @property
    def genuine(self) -> bool:
        return self.signature.covers(Purpose.HANDOVER, self.successor)


class Keyring:
    """A home's key. Call `open` before signing."""

    def __init__(self, home: Path) -> None:
        self.path = home / KEY_FILE
        self._staged = home / STAGED_KEY_FILE
        self._private: Ed25519PrivateKey | None = None

    @property
    def public(self) -> str:
        return public_hex(self._loaded())

    def open(self, connection: Connection) -> None:
        """Creates and publishes the key of a new database; refuses any but the current key of an old one."""
        published = current_key(connection)
        if published is not None:
            self._take_up(published)
            return
        if not self.path.exists():
            _create(self.path)
        _publish(connection, self.public, None)

    def rotate(self, connection: Connection) -> str:
        """Publishes a new key, and gives it. The old one signs until an `open` that follows the commit."""
        published, retiring = current_key(connection), None
        if published is not None:
            with suppress(UnreadableError):  # a lost key can be replaced, but hands nothing over
                retiring = self._take_up(published)
        if retiring is None and self.path.exists():  # it may be another database's only copy
            self.path.rename(self.path.with_name(f"{KEY_FILE}.unused-{secrets.token_hex(4)}"))
        key = public_hex(_create(self._staged))
        _publish(connection, key, None if retiring is None else sign(retiring, Purpose.HANDOVER, key))
        return key

    def sign(self, purpose: Purpose, statement: object) -> Signature:
        return sign(self._loaded(), purpose, statement)

    def pseudonym(self, address: str) -> str:
        """Stands for an address in the database. Without the key, nobody can tell which."""
        return self.sign(Purpose.ADDRESS, address).value[:32]

    def sign_note(self, text: bytes) -> bytes:
        """For checkpoints. Their text cannot be mistaken for a statement, which begins as a CBOR array."""
        return self._loaded().sign(text)

    def holds(self, key: str | None) -> bool:
        with suppress(UnreadableError):
            return self.public == key
        return False

    def file_of(self, key: str | None) -> bytes | None:
        """The content of the key file that has this key, if the home has one."""
        for path in (self.path, self._staged):
            with suppress(UnreadableError):
                if public_hex(private := _read(path)) == key:
                    return _pem(private)
        return None

    def _take_up(self, published: str) -> Ed25519PrivateKey:
        """A failure leaves the key in memory alone, for a running server still has matches to seal."""
        if self._staged.exists() and public_hex(staged := _read(self._staged)) == published:
            _write(self.path, staged)
            self._staged.unlink(missing_ok=True)
        if self._private is not None and public_hex(self._private) == published:
            return self._private
        if not self.path.exists() or public_hex(private := _read(self.path)) != published:
            raise UnreadableError(
                f"this database's matches are signed by key {published}, which is not in {self.path}. "
                "Copy it there from a backup or another node, or replace it with `referee keys rotate`"
            )
        self._private = private
        return private

    def _loaded(self) -> Ed25519PrivateKey:
        if self._private is None:
            self._private = _read(self.path)
        return self._private


def read_handovers(connection: Connection) -> tuple[Handover, ...]:
    try:
        return tuple(canonical.decode(each, Handover) for each in list_handovers(connection))
    except (ValueError, TypeError) as error:
        raise DamagedError(f"a key's handover is damaged: {error}") from None


def with_successors(keys: Iterable[str], handovers: Iterable[Handover]) -> set[str]:
    """The handovers come oldest first. The caller checks that they are genuine."""
    line = set(keys)
    for handover in handovers:
        if handover.signature.key in line:
            line.add(handover.successor)
    return line


def _publish(connection: Connection, key: str, vouched: Signature | None) -> None:
    handover = None if vouched is None else canonical.encode(Handover(successor=key, signature=vouched))
    publish_key(connection, key, now_ms(), handover)
    queue_entries(connection, [KeyEntry(key=key, handover=vouched).queued()])


def _create(path: Path) -> Ed25519PrivateKey:
    private = Ed25519PrivateKey.generate()
    _write(path, private)
    return private


def _write(path: Path, private: Ed25519PrivateKey) -> None:
    write_file(path, _pem(private), replace=True, private=True)


def _pem(private: Ed25519PrivateKey) -> bytes:
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return private.private_bytes(*form)


def _read(path: Path) -> Ed25519PrivateKey:
    try:
        private = serialization.load_pem_private_key(read_capped(path, MAX_KEY_BYTES), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        private = None
    if not isinstance(private, Ed25519PrivateKey):
        raise UnreadableError(f"{path} is not an unencrypted Ed25519 private key in PEM form")
    return private

"""What the public log holds: ids and hashes in canonical CBOR, and never a name."""

from collections.abc import Iterable
from hashlib import sha256

from referee.protocol import canonical
from referee.protocol.receipts import Receipt
from referee.protocol.signatures import Hex32, Signature
from referee.record.chain import Chain
from referee.record.merkle import leaf_hash
from sim.model import Model
from storage.public_log import PRUNE, QueuedEntry

KEY = "key"


class _Entry(Model, frozen=True, kw_only=True, tag_field="kind"):
    def queued(self) -> QueuedEntry:
        data = canonical.encode(self)
        return QueuedEntry(
            leaf_hash(data), str(self.__struct_config__.tag), getattr(self, "match", None), data
        )


class StartEntry(_Entry, frozen=True, kw_only=True, tag="start"):
    match: str
    head: Hex32  # of its chain after the header
    late: bool = False  # it happened before there was a public log


class SealEntry(_Entry, frozen=True, kw_only=True, tag="seal"):
    match: str
    records: int
    head: Hex32
    statement: Hex32  # the hash of all that the seal signs
    late: bool = False


class RulingEntry(_Entry, frozen=True, kw_only=True, tag="ruling"):
    match: str
    seq: int
    head: Hex32  # of the chain of disputes after it
    late: bool = False


class PruneEntry(_Entry, frozen=True, kw_only=True, tag=PRUNE):
    match: str


class KeyEntry(_Entry, frozen=True, kw_only=True, tag=KEY):
    """The server signs with this key from here on."""

    key: Hex32
    handover: Signature | None = None  # by the key before it, unless that one was lost


class DeviceEntry(_Entry, frozen=True, kw_only=True, tag="device"):
    player: str
    key: Hex32


class OriginEntry(_Entry, frozen=True, kw_only=True, tag="origin"):
    """Begins the log of a restored database."""

    carried: int  # entries of the old log, which follow in their order
    checkpoint: str | None = None  # the old log's last that is known


Entry = StartEntry | SealEntry | RulingEntry | PruneEntry | KeyEntry | DeviceEntry | OriginEntry


def read_log_entry(data: bytes) -> Entry:
    """Raises `ValueError`."""
    entry: Entry = canonical.decode(data, Entry)
    return entry


def start_entries(match: str, head: bytes, keys: Iterable[tuple[str, str]] = ()) -> list[QueuedEntry]:
    """`keys` are the players' device keys. One that is in the log already is not entered again."""
    devices = (DeviceEntry(player=player, key=key).queued() for player, key in keys)
    return [*devices, StartEntry(match=match, head=head.hex()).queued()]


def seal_entry(receipt: Receipt, *, late: bool = False) -> QueuedEntry:
    sealed = receipt.statement
    statement = sha256(canonical.encode(sealed)).hexdigest()
    return SealEntry(
        match=sealed.match, records=sealed.records, head=sealed.head, statement=statement, late=late
    ).queued()


def ruling_entry(chain: Chain, *, late: bool = False) -> QueuedEntry:
    """For the ruling with which a chain of disputes ends."""
    return RulingEntry(match=chain.match, seq=chain.length - 1, head=chain.head.hex(), late=late).queued()

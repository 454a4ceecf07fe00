"""Messages about a match that are neither inputs nor views of its rules."""

from referee.protocol.base import Message
from referee.protocol.receipts import Receipt, RoundReceipt
from referee.protocol.room import Id
from referee.protocol.signatures import Hex32, Hex64


class Watch(Message, frozen=True, kw_only=True, tag="g.watch", omit_defaults=True):
    """Watch a running field (`b.start`), or scout the board `n:<playerId>` between battles (`m.field`).

    Without `fieldId`, go back to your own.
    """

    field_id: Id | None = None


class UnitStats(Message, frozen=True, kw_only=True, tag="g.unitStats", omit_defaults=True):
    """Ask for `m.unitStats`: of your own units and offers, or of a teammate's board."""

    player_id: Id | None = None


class ClockState(Message, frozen=True, kw_only=True, tag="m.clock"):
    """Match time was `at` when this was sent. It gains `rate` ms in each real ms until the next one."""

    at: int
    rate: float
    server_now: int


class PackInUse(Message, frozen=True, kw_only=True, tag="m.pack"):
    """The match began before the server's pack was changed, and is played to its end with this one."""

    pack_hash: str


class Sealed(Message, frozen=True, kw_only=True, tag="m.receipt"):
    """The signed seal of the match's log, sent just before `m.result`. An audit can be checked against it."""

    receipt: Receipt
    secret: Hex32 | None = None  # the server's share of the seed
    nonces: tuple[Hex32 | None, ...] = ()  # the players' shares, by seat


class MatchHeader(Message, frozen=True, kw_only=True, tag="m.header"):
    """The first record of the match's log, for a client that has a key to check and answer."""

    header: bytes
    receipt: RoundReceipt


class Reveal(Message, frozen=True, kw_only=True, tag="g.reveal"):
    """Answers `m.header` with the nonce that it lists, a signature of it, and a commitment to the next."""

    match_id: Id
    nonce: Hex32
    signature: Hex64
    next: Hex32


class RoundSigned(Message, frozen=True, kw_only=True, tag="m.round"):
    """The server's signature of the log so far: as each round begins, and on resuming."""

    receipt: RoundReceipt


class SignIntents(Message, frozen=True, kw_only=True, tag="g.sign", omit_defaults=True):
    """The sender's signature of their accepted intents with `since` < rid <= `upTo`."""

    match_id: Id
    since: int
    up_to: int
    signature: Hex64
    since_hash: Hex32 | None = None  # the hash at `since`, if that was taken on trust

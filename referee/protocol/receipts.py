"""What the server signs and gives to players, so that they can hold it to its record."""

from enum import StrEnum, auto

from referee.protocol.signatures import Hex32, Purpose, Signature
from sim.model import Model


class SealKind(StrEnum):
    VICTORY = auto()
    DEFEAT = auto()
    CLOSED = auto()  # stopped by the referee or its operator, for the reason given


class SealStatement(Model, frozen=True, kw_only=True):
    match: str
    records: int  # before the seal
    head: Hex32  # of the chain over them
    at: int
    ended: int
    ending: SealKind
    rounds: int
    reason: str


class Receipt(Model, frozen=True, kw_only=True):
    """The last record of a log. Each player gets a copy."""

    statement: SealStatement
    signature: Signature

    @property
    def genuine(self) -> bool:
        return self.signature.covers(Purpose.SEAL, self.statement)


class IntentsSoFar(Model, frozen=True, kw_only=True):
    """The running hash of the intents that a seat's player has sent, and the rid of the last."""

    rid: int
    hash: Hex32


class RoundStatement(Model, frozen=True, kw_only=True):
    match: str
    round: int
    records: int
    head: Hex32  # of the chain over them
    intents: tuple[IntentsSoFar, ...]  # by seat


class RoundReceipt(Model, frozen=True, kw_only=True):
    """The server's word on a live match's log. A fork or a rollback would contradict it."""

    statement: RoundStatement
    signature: Signature

    @property
    def genuine(self) -> bool:
        return self.signature.covers(Purpose.ROUND, self.statement)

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

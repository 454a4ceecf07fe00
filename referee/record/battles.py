"""What a match's log holds of its battles."""

from enum import StrEnum, auto

import msgspec

from referee.protocol.battle import Claim, Evidence, Verdict
from rules.api import BossOutcome, FieldOutcome


class VerifyMode(StrEnum):
    REPLAY = auto()
    BOUNDS = auto()


class Fault(msgspec.Struct, frozen=True):
    """A bound that a report broke."""

    bound: str
    detail: str


class LoggedStart(msgspec.Struct, frozen=True, kw_only=True):
    battle_id: str
    sim_id: str
    state: bytes  # the starting record, compressed


class LoggedReport(msgspec.Struct, frozen=True, kw_only=True):
    """A final or failed report as received; under bounds, every credited one too."""

    seat: int
    clock: int  # the field tick at which it arrived
    report: Claim
    failed: bool = False
    fault: Fault | None = None  # a failed report with no fault differs from the re-run


class LoggedEvidence(msgspec.Struct, frozen=True, kw_only=True):
    """The evidence that a verdict rests on, as received."""

    seat: int
    clock: int
    evidence: Evidence


BattleEntry = LoggedStart | LoggedReport | LoggedEvidence | Verdict
Outcome = FieldOutcome | BossOutcome

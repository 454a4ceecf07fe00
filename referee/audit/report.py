"""What an audit says of one match."""

from enum import StrEnum, auto

import msgspec

from referee.protocol.battle import Verdict
from referee.record.entries import Seat


class Check(StrEnum):
    UNREADABLE = auto()  # the argument is no match or export, so nothing was checked
    FORMAT = auto()
    CHAIN = auto()
    SEAL = auto()
    KEY = auto()
    RECEIPT = auto()
    FILES = auto()
    RULES = auto()
    BATTLE = auto()
    VERDICT = auto()
    LIE = auto()
    DISPUTES = auto()
    INDEX = auto()


class Finding(msgspec.Struct, frozen=True, rename="camel"):
    check: Check
    seq: int | None  # of the record in the match's log, if one is at fault
    message: str
    battle_id: str | None = None
    seat: int | None = None


class Coverage(msgspec.Struct, rename="camel"):
    """How much was re-derived. The rest is vouched for by chain and seal alone."""

    records: int = 0
    same_rules: bool = False
    inputs: int = 0
    inputs_replayed: int = 0
    battles: int = 0
    starts_rebuilt: int = 0  # starting records that equal what the replayed rules give
    battles_rerun: int = 0
    on_stored_kernel: int = 0


class Report(msgspec.Struct, kw_only=True, rename="camel"):
    match: str
    ok: bool = False
    file: str | None = None
    mode: str | None = None
    started: int | None = None
    verify: str | None = None
    seats: tuple[Seat, ...] = ()
    ending: str | None = None  # none while the match is live
    reason: str | None = None
    rounds: int | None = None
    key: str | None = None  # that sealed it
    pinned: bool = False
    receipt_checked: bool = False
    verdicts: dict[str, int] = {}
    accusations: list[Verdict] = []
    disputes: int = 0
    coverage: Coverage = msgspec.field(default_factory=Coverage)
    notes: list[str] = []
    findings: list[Finding] = []  # in the order of the log

    @property
    def unreadable(self) -> bool:
        return any(finding.check is Check.UNREADABLE for finding in self.findings)

    def fault(self, check: Check, seq: int | None, message: str) -> None:
        self.findings.append(Finding(check, seq, message))

"""What an audit says of one match."""

from enum import StrEnum, auto

import msgspec

from referee.protocol.battle import Verdict
from referee.record.entries import Seat


class AuditOutcome(StrEnum):
    VERIFIED = auto()  # every input and battle was derived again, and agrees
    FAULT = auto()
    INCOMPLETE = auto()  # no fault was found, but not everything could be derived again
    UNREADABLE = auto()  # the argument is no match or export


class Check(StrEnum):
    UNREADABLE = auto()  # the argument is no match or export, so nothing was checked
    FORMAT = auto()
    CHAIN = auto()
    SEAL = auto()
    KEY = auto()
    RECEIPT = auto()
    SIGNATURE = auto()  # a player's
    LOG = auto()  # the public one
    PACK = auto()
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
    """How much was derived again. Only chain and seal vouch for the rest."""

    records: int = 0
    same_rules: bool = False
    inputs: int = 0
    inputs_replayed: int = 0
    battles: int = 0
    starts_rebuilt: int = 0  # starting records that equal what the replayed rules give
    battles_derived: int = 0  # by today's rules and kernel, with the logged outcome
    battles_rerun: int = 0  # from their logged starting records
    on_stored_kernel: int = 0


class PackUsed(msgspec.Struct):
    hash: str
    bundled: bool  # with this release or an earlier one
    expected: bool | None  # none if the auditor named no pack


class SeedProof(msgspec.Struct, rename="camel"):
    """The seed is beyond the operator's choice if any seat that gave a nonce is honest."""

    nonces: list[int] = []  # the seats whose nonce went into it
    left_out: list[int] = []  # those that committed to one which did not


class SignedIntents(msgspec.Struct, kw_only=True, rename="camel"):
    """How much of what a seat did is proven to be its player's doing."""

    seat: int
    key: str | None  # as the header lists it
    intents: int | None  # that its player sent; format 1 does not tell
    signed: int  # of those, by that key or one that it endorsed
    up_to: int | None  # the rid of the last that is signed
    by_autoplay: int
    by_server: int  # leaving, and loadouts from the lobby


class Accusation(Verdict, frozen=True, kw_only=True, tag="b.verdict"):
    proven: bool = False  # the accused signed the false report; otherwise it is the operator's word


class Publication(msgspec.Struct, kw_only=True):
    """The checkpoint of the public log that the record came with."""

    origin: str
    size: int
    included: bool = False  # the match's start, its seal and each ruling
    late: bool  # they were entered at an upgrade, after the fact


class Report(msgspec.Struct, kw_only=True, rename="camel"):
    match: str
    outcome: AuditOutcome = AuditOutcome.INCOMPLETE
    ok: bool = False
    file: str | None = None
    mode: str | None = None
    started: int | None = None
    verify: str | None = None
    revision: int | None = None  # of the rules that it began under, if that is known
    rules: str | None = None  # the same in words, with any upgrades and plug-ins
    seats: tuple[Seat, ...] = ()
    ending: str | None = None  # none while the match is live
    reason: str | None = None
    rounds: int | None = None
    key: str | None = None  # that sealed it
    pinned: bool = False
    receipt_checked: bool = False
    receipts_agreeing: int = 0
    checkpoint_checked: bool = False
    public_log: Publication | None = None
    pack: PackUsed | None = None
    seed: SeedProof | None = None
    signed: list[SignedIntents] = []  # by seat
    verdicts: dict[str, int] = {}
    accusations: list[Accusation] = []
    disputes: int = 0
    coverage: Coverage = msgspec.field(default_factory=Coverage)
    notes: list[str] = []
    findings: list[Finding] = []  # the faults, in the order of the log
    unconfirmed: list[Finding] = []  # what could not be derived again, and is no proof of a fault

    @property
    def unreadable(self) -> bool:
        return self.outcome is AuditOutcome.UNREADABLE

    def fault(self, check: Check, seq: int | None, message: str, seat: int | None = None) -> None:
        self.findings.append(Finding(check, seq, message, seat=seat))

    def concluded(self) -> "Report":
        """Sorts what was found, and sets the outcome by it."""
        for found in (self.findings, self.unconfirmed):
            found.sort(key=lambda finding: (finding.seq is None, finding.seq))
        if any(finding.check is Check.UNREADABLE for finding in self.findings):
            self.outcome = AuditOutcome.UNREADABLE
        elif self.findings:
            self.outcome = AuditOutcome.FAULT
        else:
            self.outcome = AuditOutcome.INCOMPLETE if self.unconfirmed else AuditOutcome.VERIFIED
        self.ok = self.outcome is AuditOutcome.VERIFIED
        return self

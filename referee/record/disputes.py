"""Disputes and rulings: a second chain beside a match's log, in which every record is signed."""

from contextlib import suppress
from enum import StrEnum, auto

import msgspec
from sqlalchemy import Connection

from referee.protocol import canonical
from referee.protocol.battle import Discrepancy
from referee.protocol.dispute import Dispute, Subject
from referee.protocol.signatures import Hex32, Purpose, Signature
from referee.record.chain import Chain
from referee.record.entries import read_entry
from referee.record.errors import RecordError
from referee.record.keys import Keyring
from rules.refusal import Code, RefusedError
from sim.model import Model
from storage.disputes import OPEN, DisputeRow, read_disputes
from storage.errors import DamagedError
from storage.logs import Record
from storage.players import players_by_id

DISPUTE = "dispute"
RULING = "ruling"


class Decision(StrEnum):
    UPHELD = auto()
    REJECTED = auto()


class Examination(Model, frozen=True, kw_only=True):
    """What the referee's replay says of a dispute."""

    record_holds: bool
    summary: str
    facts: tuple[Discrepancy, ...]  # `claimed` is null where the player made no claim
    differences: tuple[Discrepancy, ...]  # in the player's evidence, then in their first false report


class Filing(Model, frozen=True, kw_only=True):
    player: str
    subject: Subject
    round: int
    battle_id: str | None
    note: str
    claimed: dict[str, int | str]
    log_records: int  # the match's log as it stood, which ties this chain to it
    log_head: Hex32
    examination: Examination


class Ruling(Model, frozen=True, kw_only=True):
    dispute: int  # the seq of its filing
    supersedes: int | None  # the seq of the ruling before it
    auditor: str
    decision: Decision
    note: str


class Signed(Model, frozen=True, kw_only=True):
    entry: bytes
    signature: Signature


class GivenRuling(msgspec.Struct, rename="camel"):
    seq: int
    ruled: int
    ruling: Ruling
    signature: Signature


class Case(msgspec.Struct, rename="camel"):
    """A dispute with its rulings, of which the last one stands."""

    id: str
    match: str
    seq: int
    filed: int
    status: str
    filing: Filing
    signature: Signature
    rulings: list[GivenRuling]
    name: str | None = None  # the player's today; it is looked up for people, and is in no record

    @property
    def row(self) -> DisputeRow:
        return DisputeRow(self.match, self.seq, self.filing.player, self.filed, self.status)

    @property
    def dispute(self) -> Dispute:
        filing = self.filing
        return Dispute(
            match_id=self.match,
            subject=filing.subject,
            round=filing.round,
            battle_id=filing.battle_id,
            note=filing.note,
            claimed=filing.claimed,
        )

    @property
    def standing(self) -> int | None:
        return self.rulings[-1].seq if self.rulings else None


class DisputeChain:
    """A match's disputes, checked as they are read. Raises `RecordError` at the first that does not hold."""

    def __init__(self, match: str, records: list[Record]) -> None:
        self.chain = Chain(match)
        self.cases: dict[int, Case] = {}
        for record in records:
            self._follow(record)

    def case(self, dispute: str) -> Case:
        for case in self.cases.values():
            if case.id == dispute:
                return case
        raise RefusedError(Code.NOT_FOUND, f"there is no dispute {dispute!r}")

    def add(self, entry: Filing | Ruling, date: int, keyring: Keyring) -> Record:
        kind, data = DISPUTE if isinstance(entry, Filing) else RULING, canonical.encode(entry)
        signed = Signed(
            entry=data, signature=keyring.sign(Purpose.DISPUTE, self._statement(date, kind, data))
        )
        record = self.chain.append(date, kind, canonical.encode(signed))
        self._enter(record, signed)
        return record

    def _statement(self, date: int, kind: str, entry: bytes) -> object:
        return [self.chain.match, self.chain.head, date, kind, entry]

    def _follow(self, record: Record) -> None:
        seq = self.chain.length
        signed: Signed = read_entry(record, Signed)
        statement = self._statement(record.at, record.kind, signed.entry)
        self.chain.follow(record)
        if not signed.signature.covers(Purpose.DISPUTE, statement):
            raise RecordError(seq, "its signature does not match it")
        self._enter(record, signed)

    def _enter(self, record: Record, signed: Signed) -> None:
        inner, seq = msgspec.structs.replace(record, body=signed.entry), record.seq
        if record.kind == DISPUTE:
            filing = read_entry(inner, Filing)
            name = f"{record.match}-{seq}"
            self.cases[seq] = Case(name, record.match, seq, record.at, OPEN, filing, signed.signature, [])
            return
        ruling: Ruling = read_entry(inner, Ruling)
        case = self.cases.get(ruling.dispute)
        if record.kind != RULING or case is None or ruling.supersedes != case.standing:
            raise RecordError(seq, "it is not the next ruling on any dispute before it")
        case.rulings.append(GivenRuling(seq, record.at, ruling, signed.signature))
        case.status = ruling.decision.value


def read_dispute_chain(connection: Connection, match: str) -> DisputeChain:
    return DisputeChain(match, read_disputes(connection, match))


def find_case(connection: Connection, dispute: str) -> Case:
    return named(connection, [read_dispute_chain(connection, dispute.partition("-")[0]).case(dispute)])[0]


def named(connection: Connection, cases: list[Case]) -> list[Case]:
    players = players_by_id(connection, [case.filing.player for case in cases])
    names = {player.id: player.name for player in players}
    return [msgspec.structs.replace(case, name=names.get(case.filing.player)) for case in cases]


def cases_of(connection: Connection, rows: list[DisputeRow]) -> list[Case]:
    """A damaged chain is left out, so that it cannot hide the others; the audit of its match reports it."""
    cases: dict[tuple[str, int], Case] = {}
    for match in {row.match for row in rows}:
        with suppress(DamagedError, RecordError):
            cases |= {(match, seq): case for seq, case in read_dispute_chain(connection, match).cases.items()}
    return named(connection, [cases[row.match, row.seq] for row in rows if (row.match, row.seq) in cases])

"""Disputes and rulings: a second chain beside a match's log, in which every record is signed."""

from collections.abc import Callable
from enum import StrEnum, auto

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from referee.protocol import canonical
from referee.protocol.battle import Discrepancy
from referee.protocol.dispute import Dispute, Subject
from referee.protocol.signatures import Hex32, Purpose, Signature
from referee.record.chain import LINK_BYTES, Chain
from referee.record.entries import read_entry
from referee.record.errors import RecordError
from referee.record.keys import Keyring
from referee.record.texts import Texts, by_hash, new_text
from rules.refusal import Code, RefusedError
from sim.model import Model
from sim.spec import MAX_SEATS
from storage.disputes import OPEN, DisputeRow, read_disputes
from storage.ids import plain_id
from storage.logs import Record
from storage.players import players_by_id
from storage.texts import TextRow, texts_of

DISPUTE = "dispute"
RULING = "ruling"
REDACTED = "redacted"

MAX_DISPUTES = 10  # by one player in one match
MAX_RULINGS = 100  # on one dispute
# With the longest notes and claims, a filing takes under 256 KB and a ruling under 13 KB.
MAX_DISPUTES_BYTES = MAX_SEATS * MAX_DISPUTES * (256 + 13 * MAX_RULINGS) << 10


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
    text_hash: Hex32 | None = None  # of its `Wording`


class Ruling(Model, frozen=True, kw_only=True):
    dispute: int  # the seq of its filing
    supersedes: int | None  # the seq of the ruling before it
    auditor: str
    decision: Decision
    note: str
    text_hash: Hex32 | None = None


class Wording(Model, frozen=True, kw_only=True):
    """What a person wrote in a filing or a ruling. It is kept as JSON among the match's texts."""

    note: str
    claimed: dict[str, int | str] = {}
    examination: Examination | None = None  # with the claims, if there are any


class Redacted(Model, frozen=True, kw_only=True):
    """Stands for a record that has personal text in plain, as release 0.1.0 wrote them, without that text."""

    head: Hex32  # of the chain after the original, from which it goes on
    filing: Filing | None = None
    ruling: Ruling | None = None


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
        return DisputeRow(
            self.match, self.seq, self.filing.player, self.filed, self.status, self.filing.battle_id
        )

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

    def __init__(self, match: str, records: list[Record], texts: Texts | None = None) -> None:
        """Its cases get their wording from `texts`, as far as that has it."""
        self._texts = dict(texts or {})
        self.chain = Chain(match)
        self.cases: dict[int, Case] = {}
        self._entries: list[tuple[Record, Filing | Ruling, bytes]] = []  # each with the head after it
        for record in records:
            self._follow(record)

    def case(self, dispute: str) -> Case:
        for case in self.cases.values():
            if case.id == dispute:
                return case
        raise RefusedError(Code.NOT_FOUND, f"there is no dispute {dispute!r}")

    def ruling_heads(self) -> list[tuple[int, bytes]]:
        return [(record.seq, head) for record, entry, head in self._entries if isinstance(entry, Ruling)]

    def text_hashes(self, player: str | None) -> set[str]:
        """Of what this player wrote, or auditors wrote to them. With none, of all."""
        return {
            entry.text_hash
            for _, entry, _ in self._entries
            if entry.text_hash and player in (None, self._player_of(entry))
        }

    def add(
        self, entry: Filing | Ruling, wording: Wording, date: int, keyring: Keyring
    ) -> tuple[Record, TextRow]:
        """`entry` is signed, and must hold nothing that a person wrote."""
        text = new_text(self.chain.match, self._player_of(entry), msgspec.json.encode(wording).decode())
        self._texts[text.hash], entry = text.text, replace(entry, text_hash=text.hash)
        kind = DISPUTE if isinstance(entry, Filing) else RULING
        signed = self._signed(entry, self.chain.head, date, kind, keyring)
        record = self.chain.append(date, kind, canonical.encode(signed))
        self._enter(record, entry, signed.signature)
        return record, text

    def redacted(self, hidden: Callable[[str], bool], keyring: Keyring) -> list[Record]:
        """The records, without what the hidden players wrote in plain or auditors wrote to them."""
        records, before = [], Chain(self.chain.match).head
        for record, entry, head in self._entries:
            redacted = _redacted(entry, head)
            if hidden(self._player_of(entry)) and entry not in (redacted.filing, redacted.ruling):
                body = canonical.encode(self._signed(redacted, before, record.at, REDACTED, keyring))
                record = replace(record, kind=REDACTED, body=body)
            records.append(record)
            before = head
        return records

    def _player_of(self, entry: Filing | Ruling) -> str:
        return entry.player if isinstance(entry, Filing) else self.cases[entry.dispute].filing.player

    def _signed(self, entry: object, head: bytes, date: int, kind: str, keyring: Keyring) -> Signed:
        data = canonical.encode(entry)
        statement = [self.chain.match, head, date, kind, data]
        return Signed(entry=data, signature=keyring.sign(Purpose.DISPUTE, statement))

    def _follow(self, record: Record) -> None:
        seq, signed = self.chain.length, read_entry(record, Signed)
        statement = [self.chain.match, self.chain.head, record.at, record.kind, signed.entry]
        if record.kind != REDACTED:
            self.chain.follow(record)
        if not signed.signature.covers(Purpose.DISPUTE, statement):
            raise RecordError(seq, "its signature does not match it")
        kinds = {DISPUTE: Filing, RULING: Ruling, REDACTED: Redacted}
        if record.kind not in kinds:
            raise RecordError(seq, f"its kind {record.kind!r} is unknown")
        entry = read_entry(replace(record, body=signed.entry), kinds[record.kind])
        if isinstance(entry, Redacted):
            head, entry = bytes.fromhex(entry.head), entry.filing or entry.ruling
            place = record.match, record.seq, record.link
            if entry is None or place != (self.chain.match, seq, head[:LINK_BYTES]):
                raise RecordError(seq, "it does not stand for the record that belongs here")
            self.chain.head, self.chain.length = head, seq + 1
        self._enter(record, entry, signed.signature)

    def _enter(self, record: Record, entry: Filing | Ruling, signature: Signature) -> None:
        seq = record.seq
        self._entries.append((record, entry, self.chain.head))
        if entry.text_hash in self._texts:
            entry = _worded(entry, self._texts[entry.text_hash], seq)
        if isinstance(entry, Filing):
            self.cases[seq] = Case(
                f"{record.match}-{seq}", record.match, seq, record.at, OPEN, entry, signature, []
            )
            return
        case = self.cases.get(entry.dispute)
        if case is None or entry.supersedes != case.standing:
            raise RecordError(seq, "it is not the next ruling on any dispute before it")
        case.rulings.append(GivenRuling(seq, record.at, entry, signature))
        case.status = entry.decision.value


def _worded(entry: Filing | Ruling, text: str, seq: int) -> Filing | Ruling:
    try:
        wording = msgspec.json.decode(text, type=Wording)
    except ValueError as error:
        raise RecordError(seq, f"its text cannot be read: {error}") from None
    if isinstance(entry, Ruling):
        return replace(entry, note=wording.note)
    examination = wording.examination or entry.examination
    return replace(entry, note=wording.note, claimed=wording.claimed, examination=examination)


def _redacted(entry: Filing | Ruling, head: bytes) -> Redacted:
    if isinstance(entry, Ruling):
        return Redacted(head=head.hex(), ruling=replace(entry, note=""))
    examination = entry.examination
    if entry.claimed:  # its facts and its summary repeat the player's claims
        facts = tuple(replace(each, claimed=None) for each in examination.facts if each.actual is not None)
        examination = replace(examination, summary="The player's claims are left out.", facts=facts)
    return Redacted(head=head.hex(), filing=replace(entry, note="", claimed={}, examination=examination))


def read_dispute_chain(connection: Connection, match: str) -> DisputeChain:
    return DisputeChain(match, read_disputes(connection, match), by_hash(texts_of(connection, match)))


def find_case(connection: Connection, dispute: str) -> Case:
    dispute = plain_id(dispute)
    return named(connection, [read_dispute_chain(connection, dispute.partition("-")[0]).case(dispute)])[0]


def named(connection: Connection, cases: list[Case]) -> list[Case]:
    players = players_by_id(connection, [case.filing.player for case in cases])
    names = {player.id: player.name for player in players}
    return [replace(case, name=names.get(case.filing.player)) for case in cases]

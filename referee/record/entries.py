"""What the records of a match's log hold. Every format is read, so a later field needs a default."""

from enum import StrEnum, auto
from typing import Any, get_args

from referee.protocol import canonical
from referee.protocol.acts import intent_body
from referee.protocol.battle import Verdict
from referee.protocol.receipts import Receipt
from referee.protocol.signatures import Hex32
from referee.record.acts import usual_act
from referee.record.battles import BattleEntry, LoggedEvidence, LoggedReport, LoggedStart, Outcome, VerifyMode
from referee.record.errors import RecordError
from referee.record.seats import LoggedKey, LoggedNonce, LoggedSignature
from rules.api import Act, Input, Setup
from rules.match.views import ResultView
from sim.model import Model
from storage.logs import Record

FORMAT = 2
MAX_BODY_BYTES = 1 << 20


class Kind(StrEnum):
    HEADER = auto()
    OPENING = auto()
    NONCE = auto()
    KEY = auto()
    SIGNED = auto()
    INPUT = auto()
    OUTCOME = auto()  # an input too, but one that every release can read
    STATE = auto()
    BATTLE = auto()
    REPORT = auto()
    EVIDENCE = auto()
    VERDICT = auto()
    UPGRADE = auto()
    RESULT = auto()
    SEAL = auto()


class Release(Model, frozen=True, kw_only=True):
    """The code that ran the match from this record on."""

    rules: str
    sim_id: str
    module: Hex32  # hashes of the kernel's stored files
    layout: Hex32


class Seat(Model, frozen=True, kw_only=True):
    player: str | None  # none for a bot
    name: str  # from format 2 on, only a bot's
    name_hash: Hex32 | None = None
    key: Hex32 | None = None
    nonce_commitment: Hex32 | None = None


class Header(Model, frozen=True, kw_only=True):
    """All of it is public, and none of it needs the rules to be read."""

    format: int
    release: Release
    pack: Hex32
    commitment: Hex32
    verify: VerifyMode
    room: str
    mode: str
    started: int
    seats: tuple[Seat, ...]


class Opening(Model, frozen=True, kw_only=True):
    """Secret until the match is over."""

    seed: bytes  # the server's share; with no nonce, the whole
    setup: Setup


class State(Model, frozen=True, kw_only=True):
    """Follows each input that changed the phase."""

    phase: str
    round: int
    digest: bytes
    lp: tuple[int, ...]  # by seat; kept so that a timeline needs no rules
    team_lp: int | None


TYPES: dict[str, Any] = {
    Kind.HEADER: Header,
    Kind.OPENING: Opening,
    Kind.NONCE: LoggedNonce,
    Kind.KEY: LoggedKey,
    Kind.SIGNED: LoggedSignature,
    Kind.INPUT: Input,
    Kind.OUTCOME: Outcome,
    Kind.STATE: State,
    Kind.BATTLE: LoggedStart,
    Kind.REPORT: LoggedReport,
    Kind.EVIDENCE: LoggedEvidence,
    Kind.VERDICT: Verdict,
    Kind.UPGRADE: Release,
    Kind.RESULT: dict[str, Any],  # the rules of the day shape it
    Kind.SEAL: Receipt,
}
_KINDS = {kind: str(name) for name, kind in TYPES.items()} | {
    **dict.fromkeys(get_args(Input), str(Kind.INPUT)),
    **dict.fromkeys(get_args(Outcome), str(Kind.OUTCOME)),
    ResultView: str(Kind.RESULT),
}
_INPUT = str(Kind.INPUT)
INPUT_KINDS = frozenset({Kind.INPUT, Kind.OUTCOME})
FIELD_KINDS = frozenset({Kind.BATTLE, Kind.REPORT, Kind.EVIDENCE, Kind.VERDICT})


def kind_of(entry: object) -> str:
    return _KINDS[type(entry)]


def body_of(entry: object) -> bytes:
    if type(entry) is Act:
        return intent_body(entry.seat, entry.intent, entry.rid)
    return canonical.encode(entry)


def battle_of(entry: BattleEntry) -> str:
    if isinstance(entry, LoggedReport):
        return entry.report.battle_id
    return entry.evidence.battle_id if isinstance(entry, LoggedEvidence) else entry.battle_id


def read_entry(record: Record, kind: Any = None) -> Any:
    """A record's body as the type of its kind, or as another type."""
    if kind is None and record.kind not in TYPES:
        raise RecordError(record.seq, f"its kind {record.kind!r} is unknown")
    if len(record.body) > MAX_BODY_BYTES:
        raise RecordError(record.seq, f"it is larger than the limit of {MAX_BODY_BYTES:,} bytes")
    try:
        if kind is None and record.kind == _INPUT and (act := usual_act(record.body)):
            return act
        return canonical.decode(record.body, kind or TYPES[record.kind])
    except ValueError as error:
        raise RecordError(record.seq, f"it cannot be read: {error}") from None


def read_header(log: list[Record]) -> Header:
    if not log:
        raise RecordError(0, "the log is missing")
    if log[0].kind != Kind.HEADER:
        raise RecordError(0, "the log does not begin with a header")
    found = read_entry(log[0], dict[str, Any]).get("format")
    if found not in range(1, FORMAT + 1):
        raise RecordError(0, f"the log has format {found!r}, and this release reads up to format {FORMAT}")
    header: Header = read_entry(log[0])
    return header


def logged_result(log: list[Record]) -> dict[str, Any] | None:
    """The `m.result` of a match that was played to its end."""
    return next((read_entry(record) for record in log[-2:] if record.kind == Kind.RESULT), None)

"""Messages of a running battle: its start and end, the client's reports, and the referee's verdicts."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta

from referee.protocol.base import Message
from referee.protocol.signatures import Hex64
from sim.model import Model
from sim.result import BattleResult
from sim.scene import Event, Scene
from sim.spec import MAX_SEATS, BattleSpec, FieldKind

Id = Annotated[str, Meta(max_length=96)]
Digest = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)]
Tick = Annotated[int, Meta(ge=0)]
BySeat = Annotated[tuple[int, ...], Meta(max_length=MAX_SEATS)]


def hex_digest(digest: int) -> str:
    return f"{digest:016x}"


class Progress(Message, frozen=True, kw_only=True, tag="b.progress", omit_defaults=True):
    """The counters at a checkpoint. They are cumulative, so a lost or repeated report changes nothing."""

    battle_id: Id
    epoch: int
    sim_id: Id
    tick: Tick
    digest: Digest
    killed: int
    total: int
    leaks: int
    left: BySeat | None = None
    boss_dmg: int | None = None
    by: BySeat | None = None
    life_lost: int | None = None
    signature: Hex64 | None = None


class Result(Message, frozen=True, kw_only=True, tag="b.result", omit_defaults=True):
    """The end of the battle. Every copy is acknowledged, and only the first counts."""

    battle_id: Id
    epoch: int
    sim_id: Id
    tick: Tick
    digest: Digest
    result: BattleResult
    signature: Hex64 | None = None


class Evidence(Message, frozen=True, kw_only=True, tag="b.evidence"):
    """Answers `b.challenge`: the digest at that checkpoint and the live state there, compressed with zlib."""

    battle_id: Id
    tick: Tick
    digest: Digest
    state: bytes


class Start(Message, frozen=True, kw_only=True, tag="b.start"):
    """A battle to show and, if `authoritative`, to report. It is sent again when clock or role changes."""

    battle_id: str
    epoch: int
    sim_id: str
    field_id: str
    kind: FieldKind
    round: int
    spec: BattleSpec
    state: bytes  # the starting record, compressed with zlib
    authoritative: bool
    watch: bool  # the receiver has no units on this field
    elapsed: float  # game seconds on the field clock
    speed: float  # game seconds in a real second; 0 while paused
    report_every: float  # real seconds


class Pool(Message, frozen=True, kw_only=True, tag="b.pool"):
    """The boss pool and the team's life. `acked` is the damage of each field that `hp` already includes."""

    hp: int
    max: int
    team_lp: int
    acked: dict[str, int]


class Snapshot(Message, frozen=True, kw_only=True, tag="b.snap"):
    """The field as it looks, for a client that does not simulate. `gt` is in game seconds."""

    battle_id: str
    gt: float
    scene: Scene


class Events(Message, frozen=True, kw_only=True, tag="b.ev"):
    """What happened since the last `b.snap`."""

    battle_id: str
    gt: float
    events: tuple[Event, ...]


class EndReason(StrEnum):
    VICTORY = auto()
    DEFEAT = auto()
    LEFT = auto()


class End(Message, frozen=True, kw_only=True, tag="b.end"):
    """The battle is cut at `tick`. A client that has reached that tick runs the battle again, up to it."""

    battle_id: str
    reason: EndReason
    tick: int


class Challenge(Message, frozen=True, kw_only=True, tag="b.challenge"):
    """After a mismatch, asks for `b.evidence` at a checkpoint."""

    battle_id: str
    tick: int


class Refetch(Message, frozen=True, kw_only=True, tag="b.refetch"):
    """A report named another kernel, and was ignored. Fetch this one and run the battle again."""

    battle_id: str
    sim_id: str


class VerdictKind(StrEnum):
    VERIFIED = auto()
    BOUNDED = auto()
    MISMATCH = auto()
    OUT_OF_BOUNDS = auto()
    UNREPORTED = auto()
    SERVER_RUN = auto()

    @property
    def accuses(self) -> bool:
        return self in (VerdictKind.MISMATCH, VerdictKind.OUT_OF_BOUNDS)


class Discrepancy(Model, frozen=True, kw_only=True):
    """One value on which the client and the referee disagree. Null stands for a value that one side lacks."""

    unit: str | None = None
    field: str
    actual: int | str | None
    claimed: int | str | None


class Verdict(Message, frozen=True, kw_only=True, tag="b.verdict"):
    """Given once to each client that was a field's authority, or once to a field that had none."""

    battle_id: str
    field_id: str
    kind: FieldKind
    round: int
    seat: int | None
    verdict: VerdictKind
    detail: str = ""  # for people
    tick: int | None = None  # of an accusation: the first checkpoint that can be shown bad
    bound: str | None = None  # of `out_of_bounds`
    differences: tuple[Discrepancy, ...] = ()  # in the failed report
    evidence: tuple[Discrepancy, ...] = ()  # in the client's live state at `evidenceTick`
    evidence_tick: int | None = None


Claim = Progress | Result
Report = Progress | Result | Evidence
BattleFrame = Start | Pool | Snapshot | Events | End | Challenge | Refetch | Verdict

"""One pass over a log: it replays the rules as far as they hold, and gathers each battle's records."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import msgspec

from referee.audit.resources import AuditResources
from referee.protocol.battle import Verdict
from referee.record.battles import LoggedEvidence, LoggedReport, LoggedStart, Outcome
from referee.record.bundle import MatchBundle
from referee.record.entries import INPUT_KINDS, Header, Kind, Release, State, read_entry
from referee.record.errors import RecordError
from referee.record.replay import NOTHING, Replay, UnplayableError
from referee.record.version import is_current, predates_revisions
from rules.api import BattleRound, BattlesOpened, Field, FieldCut, FieldOutcome, Match, PackError, Step
from sim.result import BattleResult, Ending
from storage.logs import Record

T = TypeVar("T")
Watcher = Callable[[Record, Match, Step], None]


class Numbered(NamedTuple, Generic[T]):
    seq: int
    entry: T


class Attempt(msgspec.Struct):
    """A battle from one starting record. A restart on another kernel begins a second."""

    seq: int
    release: Release
    state: bytes
    reports: list[Numbered[LoggedReport]] = []
    evidence: list[Numbered[LoggedEvidence]] = []


class LoggedBattle(msgspec.Struct, kw_only=True):
    """What the log and the replayed rules say of one battle."""

    id: str
    round: int
    opened: int  # the seq of its phase's state record
    field: Field | None = None  # this and the next two are known as far as the rules replayed
    battles: BattleRound | None = None
    cut: int | None = None
    attempts: list[Attempt] = []
    outcome: Numbered[Outcome] | None = None
    result: BattleResult | None = None
    verdicts: list[Numbered[Verdict]] = []

    @property
    def logged_cut(self) -> int | None:
        """The tick at which its outcome says that it was stopped from outside."""
        if self.outcome is None:
            return None
        outcome = self.outcome.entry
        if isinstance(outcome, FieldOutcome):
            return outcome.result.tick if outcome.result.ending is Ending.CUT else None
        return outcome.tick

    @property
    def deciding_attempt(self) -> Attempt | None:
        """The one that gave the outcome, or that will."""
        before = [each for each in self.attempts if not self.outcome or each.seq < self.outcome.seq]
        return before[-1] if before else None


class MatchTimeline:
    """`parted` is where today's rules stopped following the log. No release could accept `malformed`."""

    def __init__(
        self,
        bundle: MatchBundle,
        header: Header,
        resources: AuditResources | None,
        watcher: Watcher | None = None,
        *,
        last_battle: str | None = None,
    ) -> None:
        """Without `resources` nothing is replayed, and with `last_battle` nothing after its outcome."""
        self.header = header
        self.releases = [Numbered(0, header.release)]
        self.battles: dict[str, LoggedBattle] = {}
        self.entries: list[tuple[Record, object]] = []  # an input's is none unless the rules replayed it
        self.inputs = self.replayed = 0
        self.parted: RecordError | None = None
        self.malformed: RecordError | None = None
        self._watcher = watcher
        self._state = Numbered(0, State(phase="", round=0, digest=b"", lp=(), team_lp=None))
        self._replay: Replay | None = None
        self._last_battle = last_battle
        if resources is not None:
            self._begin(bundle, resources)
        try:
            for record in bundle.log[2:]:
                self._gather(record, self._replay_record(record))
        except RecordError as error:
            self.malformed = error
        self._finish(len(bundle.log))

    @property
    def match(self) -> Match | None:
        """As it stands at the end of the log, if the rules replayed that far."""
        return self._replay.match if self._replay and not self.malformed else None

    @property
    def parted_by_fault(self) -> bool:
        parted = self.parted
        return parted is not None and not isinstance(parted, UnplayableError) and self.is_current(parted.seq)

    def release_at(self, seq: int | None) -> Release:
        return next(each.entry for each in reversed(self.releases) if each.seq <= (seq or 0))

    def is_current(self, seq: int | None) -> bool:
        """Whether this record claims today's rules, so that a difference from the replay is a fault."""
        return is_current(self.release_at(seq))

    def predates_revisions(self, seq: int) -> bool:
        return predates_revisions(self.header, self.release_at(seq))

    def _begin(self, bundle: MatchBundle, resources: AuditResources) -> None:
        if len(bundle.log) < 2 or self.header.pack not in bundle.blobs:
            self.parted = RecordError(1, "the match's opening or pack is missing")
            return
        try:
            self._replay = Replay(resources.pack(bundle.blobs[self.header.pack]), self.header, bundle.log)
        except PackError as error:
            self.parted = UnplayableError(0, f"the match's pack cannot be read: {error}")
        except RecordError as error:
            self.parted = error

    def _replay_record(self, record: Record) -> Step:
        is_input = record.kind in INPUT_KINDS
        self.inputs += is_input
        if self._replay is None:
            return NOTHING
        try:
            step = self._replay.feed(record)
        except RecordError as error:
            self.parted, self._replay = error, None
            # No state record has confirmed the battles that the last input opened.
            self.battles = {name: each for name, each in self.battles.items() if each.opened < record.seq}
            return NOTHING
        self.replayed += is_input
        if self._watcher is not None:
            self._watcher(record, self._replay.match, step)
        return step

    def _finish(self, seq: int) -> None:
        try:
            if self._replay is not None and not self.malformed:
                self._replay.finish(seq)
        except RecordError as error:
            self.parted = error

    def _gather(self, record: Record, step: Step) -> None:
        entry = self._replay.given if self._replay and record.kind in INPUT_KINDS else None
        if record.kind != Kind.INPUT:
            self._add_entry(record.seq, entry := entry or read_entry(record))
        self.entries.append((record, entry))
        for event in step.events:
            if isinstance(event, BattlesOpened):
                battles = event.battles
                for field in battles.fields:
                    self.battles[field.battle_id] = LoggedBattle(
                        id=field.battle_id,
                        round=battles.round,
                        opened=record.seq + 1,
                        field=field,
                        battles=battles,
                    )
            elif isinstance(event, FieldCut) and self.battles[event.battle_id].outcome is None:
                self.battles[event.battle_id].cut = event.tick

    def _add_entry(self, seq: int, entry: object) -> None:
        match entry:
            case State():
                self._state = Numbered(seq, entry)
            case Release():
                self.releases.append(Numbered(seq, entry))
            case LoggedStart():
                release = self.releases[-1].entry
                if entry.sim_id != release.sim_id:
                    raise RecordError(seq, f"the battle names kernel {entry.sim_id}, which was not in use")
                self._battle(entry.battle_id).attempts.append(Attempt(seq, release, entry.state))
            case LoggedReport():
                self._attempt(seq, entry.report.battle_id).reports.append(Numbered(seq, entry))
            case LoggedEvidence():
                self._attempt(seq, entry.evidence.battle_id).evidence.append(Numbered(seq, entry))
            case Verdict():
                self._battle(entry.battle_id).verdicts.append(Numbered(seq, entry))
            case _ if isinstance(entry, Outcome):
                self._add_outcome(seq, entry)

    def _add_outcome(self, seq: int, outcome: Outcome) -> None:
        if isinstance(outcome, FieldOutcome):
            ended = [(self._battle(outcome.battle_id), outcome.result)]
        else:
            # Ids end in the field's number, so this is the round's order whichever start was logged first.
            fields = sorted(name for name, battle in self.battles.items() if battle.opened == self._state.seq)
            ended = list(zip(map(self._battle, fields), outcome.results, strict=False))
        for battle, result in ended:
            if battle.outcome is not None:
                raise RecordError(seq, f"battle {battle.id} has an outcome already")
            battle.outcome, battle.result = Numbered(seq, outcome), result
            if battle.id == self._last_battle:
                self._replay = None

    def _battle(self, name: str) -> LoggedBattle:
        if name not in self.battles:
            self.battles[name] = LoggedBattle(id=name, round=self._state.entry.round, opened=self._state.seq)
        return self.battles[name]

    def _attempt(self, seq: int, name: str) -> Attempt:
        attempts = self._battle(name).attempts
        if not attempts:
            raise RecordError(seq, f"it reports on battle {name}, which was never started")
        return attempts[-1]

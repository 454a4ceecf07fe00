"""One pass over a log: it replays the rules as far as they hold, and gathers each battle's records."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import msgspec

from referee.audit.resources import AuditResources
from referee.protocol.battle import Verdict
from referee.record.battles import LoggedEvidence, LoggedReport, LoggedStart, Outcome
from referee.record.bundle import MatchBundle
from referee.record.entries import Header, Kind, Release, State, read_entry
from referee.record.errors import RecordError
from referee.record.replay import Replay
from referee.record.version import rules_version
from rules.loading.load import PackError
from rules.match.inputs import FieldOutcome
from rules.match.match import Match
from rules.state.battles import BattleRound, Field
from rules.state.events import BattlesOpened, FieldCut, Step
from sim.result import BattleResult, Ending
from storage.logs import Record

T = TypeVar("T")
Watcher = Callable[[Record, Match, Step], None]


class At(NamedTuple, Generic[T]):
    seq: int
    entry: T


class Attempt(msgspec.Struct):
    """A battle from one starting record. A restart on another kernel begins a second."""

    seq: int
    release: Release
    state: bytes
    reports: list[At[LoggedReport]] = []
    evidence: list[At[LoggedEvidence]] = []


class Fought(msgspec.Struct, kw_only=True):
    id: str
    round: int
    opened: int  # the seq of its phase's state record
    field: Field | None = None  # this and the next two are known as far as the rules replayed
    battles: BattleRound | None = None
    cut: int | None = None
    attempts: list[Attempt] = []
    outcome: At[Outcome] | None = None
    result: BattleResult | None = None
    verdicts: list[At[Verdict]] = []

    @property
    def logged_cut(self) -> int | None:
        """The tick at which its outcome says that it was stopped from outside."""
        if self.outcome is None:
            return None
        outcome = self.outcome.entry
        if isinstance(outcome, FieldOutcome):
            return outcome.result.tick if outcome.result.ending is Ending.CUT else None
        return outcome.tick


class Story:
    """`diverged` is where the rules stopped replaying; `broken` is a record that no release could accept."""

    def __init__(
        self, dossier: MatchBundle, header: Header, workshop: AuditResources, watcher: Watcher | None = None
    ) -> None:
        self.header = header
        self.releases = [header.release]
        self.battles: dict[str, Fought] = {}
        self.inputs = self.replayed = 0
        self.diverged: RecordError | None = None
        self.broken: RecordError | None = None
        self._watcher = watcher
        self._state = At(0, State(phase="", round=0, digest=b"", lp=(), team_lp=None))
        self._replay: Replay | None = None
        self._begin(dossier, workshop)
        try:
            for record in dossier.log[2:]:
                self._gather(record, self._move(record))
        except RecordError as error:
            self.broken = error
        self._finish(len(dossier.log))

    @property
    def exact(self) -> bool:
        """Whether these very sources ran the match, so that any difference in a replay is a fault.

        The simId may still differ: it also names the compiler, which varies from one machine to the next.
        """
        return all(release.rules == rules_version() for release in self.releases)

    @property
    def match(self) -> Match | None:
        """As it stands at the end of the log, if the rules replayed that far."""
        return self._replay.match if self._replay and not self.broken else None

    def _begin(self, dossier: MatchBundle, workshop: AuditResources) -> None:
        if len(dossier.log) < 2 or self.header.pack not in dossier.blobs:
            self.diverged = RecordError(1, "the match's opening or pack is missing")
            return
        try:
            self._replay = Replay(workshop.pack(dossier.blobs[self.header.pack]), self.header, dossier.log[1])
        except PackError as error:
            self.diverged = RecordError(0, f"the match's pack cannot be read: {error}")
        except RecordError as error:
            self.diverged = error

    def _move(self, record: Record) -> Step:
        is_input = record.kind in (Kind.INPUT, Kind.OUTCOME)
        self.inputs += is_input
        if self._replay is None:
            return Step()
        try:
            step = self._replay.feed(record)
        except RecordError as error:
            self.diverged, self._replay = error, None
            # No state digest has vouched for battles that the last input opened.
            self.battles = {name: each for name, each in self.battles.items() if each.opened < record.seq}
            return Step()
        self.replayed += is_input
        if self._watcher is not None:
            self._watcher(record, self._replay.match, step)
        return step

    def _finish(self, seq: int) -> None:
        try:
            if self._replay is not None and not self.broken:
                self._replay.finish(seq)
        except RecordError as error:
            self.diverged = error

    def _gather(self, record: Record, step: Step) -> None:
        if record.kind != Kind.INPUT:
            self._file(record.seq, read_entry(record))
        for event in step.events:
            if isinstance(event, BattlesOpened):
                battles = event.battles
                for field in battles.fields:
                    self.battles[field.battle_id] = Fought(
                        id=field.battle_id,
                        round=battles.round,
                        opened=record.seq + 1,
                        field=field,
                        battles=battles,
                    )
            elif isinstance(event, FieldCut) and self.battles[event.battle_id].outcome is None:
                self.battles[event.battle_id].cut = event.tick

    def _file(self, seq: int, entry: object) -> None:
        match entry:
            case State():
                self._state = At(seq, entry)
            case Release():
                self.releases.append(entry)
            case LoggedStart():
                if entry.sim_id != self.releases[-1].sim_id:
                    raise RecordError(seq, f"the battle names kernel {entry.sim_id}, which was not in use")
                self._battle(entry.battle_id).attempts.append(Attempt(seq, self.releases[-1], entry.state))
            case LoggedReport():
                self._attempt(seq, entry.report.battle_id).reports.append(At(seq, entry))
            case LoggedEvidence():
                self._attempt(seq, entry.evidence.battle_id).evidence.append(At(seq, entry))
            case Verdict():
                self._battle(entry.battle_id).verdicts.append(At(seq, entry))
            case _ if isinstance(entry, Outcome):
                self._file_outcome(seq, entry)

    def _file_outcome(self, seq: int, outcome: Outcome) -> None:
        if isinstance(outcome, FieldOutcome):
            ended = [(self._battle(outcome.battle_id), outcome.result)]
        else:
            # Ids end in the field's number, so this is the round's order whichever start was logged first.
            fields = sorted(name for name, battle in self.battles.items() if battle.opened == self._state.seq)
            ended = list(zip(map(self._battle, fields), outcome.results, strict=False))
        for battle, result in ended:
            if battle.outcome is not None:
                raise RecordError(seq, f"battle {battle.id} has an outcome already")
            battle.outcome, battle.result = At(seq, outcome), result

    def _battle(self, name: str) -> Fought:
        if name not in self.battles:
            self.battles[name] = Fought(id=name, round=self._state.entry.round, opened=self._state.seq)
        return self.battles[name]

    def _attempt(self, seq: int, name: str) -> Attempt:
        attempts = self._battle(name).attempts
        if not attempts:
            raise RecordError(seq, f"it reports on battle {name}, which was never started")
        return attempts[-1]

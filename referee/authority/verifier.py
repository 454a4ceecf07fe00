"""What the two ways of verifying have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from referee.authority.actions import BossRunFailed, Feed
from referee.authority.checkpoints import Checkpoints
from referee.authority.context import RoundContext
from referee.authority.field import FieldAuthority
from referee.authority.runs import blank_result, track_of
from referee.authority.viewers import FieldViewers
from referee.protocol.battle import End, EndReason
from referee.record.battles import LoggedReport
from rules.match.inputs import BossOutcome, FieldOutcome
from sim.result import BattleResult, Counters

OUR_FAULT = "the referee could not run this battle"


class Verifier(ABC):
    """Decides what a round's reports are worth, and when its fields have their outcomes."""

    def __init__(
        self, desk: RoundContext, stations: Sequence[FieldAuthority], audience: FieldViewers
    ) -> None:
        self.desk = desk
        self.stations = stations
        self._audience = audience
        self._running: set[FieldAuthority] = set()
        self._failed: set[FieldAuthority] = set()
        self.won: bool | None = None  # of a boss round, once it has ended

    @abstractmethod
    def follow_clock(self) -> None:
        """Do what the field clock has made due."""

    @abstractmethod
    def weigh(self, station: FieldAuthority, entry: LoggedReport) -> None:
        """Accept or reject a report that the field clock has reached."""

    @abstractmethod
    def vacant(self, station: FieldAuthority) -> None:
        """No client holds this field, and none can be given it now."""

    @abstractmethod
    def recall(self, station: FieldAuthority, entry: LoggedReport) -> None:
        """Take account of a report that was logged before a restart."""

    @abstractmethod
    def counters(self, station: FieldAuthority) -> Counters:
        """How a field stands, for showing."""

    @abstractmethod
    def due_ticks(self) -> list[int]:
        """When `follow_clock` has something to do."""

    def revoke(self, station: FieldAuthority) -> None:  # noqa: B027
        """Take back what a proven cheat was credited, if anything."""

    def busy(self, station: FieldAuthority) -> bool:
        return station in self._running

    def rerun(self, station: FieldAuthority, until: int | None) -> None:
        if station.state is None or self.busy(station):
            return

        def arrive(track: Checkpoints) -> None:
            self._running.discard(station)
            station.track = track

        self._running.add(station)
        work = partial(track_of, self.desk.kernel.engine, station.state, until)
        self.desk.run(work, arrive, partial(self.give_up, station))

    def give_up(self, station: FieldAuthority) -> None:
        self._running.discard(station)
        self._failed.add(station)
        station.track, station.result = None, blank_result(station.field.spec)
        station.conclude(OUR_FAULT)

    def own_result(self, station: FieldAuthority) -> BattleResult | None:
        """A result that the field clock has reached. A run that passed a cut is made again."""
        if station.result or (track := station.track) is None or self.busy(station):
            return station.result
        if station.cut is not None and track.end > station.cut:
            self.rerun(station, station.cut)
            return None
        return track.result if track.end <= self.desk.now.tick else None

    def on_track(self, station: FieldAuthority, tick: int) -> Counters:
        point = station.track.latest(tick) if station.track else None
        return point.counters if point else station.opening

    def settle_fields(self) -> None:
        for station in self.stations:
            if (result := self.own_result(station)) and not station.settled:
                station.settled = True
                self.desk.actions.append(Feed(FieldOutcome(station.field.battle_id, result)))

    def force_end(self, station: FieldAuthority, reason: EndReason, tick: int) -> None:
        end = End(battle_id=station.field.battle_id, reason=reason, tick=tick)
        station.force_end(end)
        self.desk.send(self._audience.following(station), end)

    def end_boss(self, tick: int, won: bool) -> None:
        self.won = won
        for station in self.stations:
            self.force_end(station, EndReason.VICTORY if won else EndReason.DEFEAT, tick)

    def settle_boss(self, results: Sequence[BattleResult]) -> None:
        for station in self.stations:
            station.settled = True
        outcome = BossOutcome(self.stations[0].cut or 0, bool(self.won), tuple(results))
        self.desk.actions.append(BossRunFailed(outcome) if self._failed and not self.won else Feed(outcome))

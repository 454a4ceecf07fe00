"""What the two ways of verifying have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from referee.fields.actions import Feed, Reported, Spoil
from referee.fields.audience import Audience
from referee.fields.desk import Desk
from referee.fields.runs import blank_result, track_of
from referee.fields.station import Station
from referee.fields.track import Track
from referee.protocol.battle import End, EndReason
from rules.match.inputs import BossOutcome, FieldOutcome
from sim.result import BattleResult, Counters

OUR_FAULT = "the referee could not run this battle"


class Judge(ABC):
    """Decides what a round's reports are worth, and when its fields have their outcomes."""

    def __init__(self, desk: Desk, stations: Sequence[Station], audience: Audience) -> None:
        self.desk = desk
        self.stations = stations
        self._audience = audience
        self._running: set[Station] = set()
        self._failed: set[Station] = set()
        self.won: bool | None = None  # of a boss round, once it has ended

    @abstractmethod
    def follow_clock(self) -> None:
        """Do what the field clock has made due."""

    @abstractmethod
    def weigh(self, station: Station, entry: Reported) -> None:
        """Accept or reject a report that the field clock has reached."""

    @abstractmethod
    def vacant(self, station: Station) -> None:
        """No client holds this field, and none can be given it now."""

    @abstractmethod
    def recall(self, station: Station, entry: Reported) -> None:
        """Take account of a report that was logged before a restart."""

    @abstractmethod
    def counters(self, station: Station) -> Counters:
        """How a field stands, for showing."""

    @abstractmethod
    def due_ticks(self) -> list[int]:
        """When `follow_clock` has something to do."""

    def revoke(self, station: Station) -> None:  # noqa: B027
        """Take back what a proven cheat was credited, if anything."""

    def busy(self, station: Station) -> bool:
        return station in self._running

    def rerun(self, station: Station, until: int | None) -> None:
        if station.state is None or self.busy(station):
            return

        def arrive(track: Track) -> None:
            self._running.discard(station)
            station.track = track

        self._running.add(station)
        work = partial(track_of, self.desk.kernel.engine, station.state, until)
        self.desk.run(work, arrive, partial(self.give_up, station))

    def give_up(self, station: Station) -> None:
        self._running.discard(station)
        self._failed.add(station)
        station.track, station.result = None, blank_result(station.field.spec)
        station.conclude(OUR_FAULT)

    def own_result(self, station: Station) -> BattleResult | None:
        """A result that the field clock has reached. A run that passed a cut is made again."""
        if station.result or (track := station.track) is None or self.busy(station):
            return station.result
        if station.cut is not None and track.end > station.cut:
            self.rerun(station, station.cut)
            return None
        return track.result if track.end <= self.desk.now.tick else None

    def on_track(self, station: Station, tick: int) -> Counters:
        point = station.track.latest(tick) if station.track else None
        return point.counters if point else station.opening

    def settle_fields(self) -> None:
        for station in self.stations:
            if (result := self.own_result(station)) and not station.settled:
                station.settled = True
                self.desk.actions.append(Feed(FieldOutcome(station.field.battle_id, result)))

    def force_end(self, station: Station, reason: EndReason, tick: int) -> None:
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
        self.desk.actions.append(Spoil(outcome) if self._failed and not self.won else Feed(outcome))

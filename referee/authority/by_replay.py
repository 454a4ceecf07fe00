"""`--verify replay`: the referee's own run decides, and reports are looked up in it."""

from referee.authority.checkpoints import compare
from referee.authority.field import FieldAuthority
from referee.authority.verifier import Verifier
from referee.protocol.battle import VerdictKind
from referee.record.battles import LoggedReport
from sim.result import Counters


class ReplayVerifier(Verifier):
    def follow_clock(self) -> None:
        terms = self.desk.battles.boss
        if terms is None:
            self.settle_fields()
        elif self.won is None:
            results = [result for station in self.stations if (result := self.own_result(station))]
            if len(results) == len(self.stations):
                won = terms.pool_left([result.counters for result in results]) == 0
                self.end_boss(max(result.tick for result in results), won)
                self.settle_boss(results)

    def weigh(self, station: FieldAuthority, entry: LoggedReport) -> None:
        assert station.track, "a field without a run has no holder"
        found = compare(entry.report, station.track)
        if found:
            # Only now, so that a report which matches the run passes every bound.
            station.reject(entry, station.fault_of(entry.report), found)
        else:
            station.accept(entry, VerdictKind.VERIFIED)

    def vacant(self, station: FieldAuthority) -> None:
        """Nothing waits on a client, so a player who comes back in time can still report."""
        if station.settled:
            station.conclude()

    def recall(self, station: FieldAuthority, entry: LoggedReport) -> None:
        """The run has all that the report had."""

    def counters(self, station: FieldAuthority) -> Counters:
        if station.settled and station.track:
            return station.track.result.counters
        return self.on_track(station, self.desk.now.tick)

    def due_ticks(self) -> list[int]:
        return [station.track.end for station in self.stations if station.track]

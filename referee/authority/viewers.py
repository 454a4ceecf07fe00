"""Who is connected, which field each of them sees, and the frames that put it on their screen."""

from collections.abc import Iterable, Sequence

from referee.authority.context import RoundContext
from referee.authority.field import FieldAuthority
from referee.protocol.battle import Start
from sim.spec import PLAY_SPEED, TICKS_PER_SECOND


class FieldViewers:
    def __init__(self, desk: RoundContext, stations: Sequence[FieldAuthority]) -> None:
        self._desk = desk
        self._stations = stations
        self._chosen: dict[int, FieldAuthority] = {}  # outlasts a disconnection
        self.simulates: dict[int, bool] = {}  # of those who are connected

    def choose(self, viewer: int, station: FieldAuthority) -> None:
        self._chosen[viewer] = station

    def seen_by(self, viewer: int) -> FieldAuthority:
        """The field that they chose, or their own, or the first."""
        own = (station for station in self._stations if viewer in station.field.seats)
        return self._chosen.get(viewer) or next(own, self._stations[0])

    def following(self, station: FieldAuthority) -> tuple[int, ...]:
        return tuple(v for v in self.simulates if v == station.holder or self.seen_by(v) is station)

    def candidate(self, station: FieldAuthority) -> int | None:
        """The lowest seat of a field that could be its authority."""
        able = (
            seat for seat in station.field.seats if self.simulates.get(seat) and seat not in station.judged
        )
        return min(able, default=None)

    def show(self, station: FieldAuthority, viewers: Iterable[int]) -> None:
        roles: dict[tuple[bool, bool], tuple[int, ...]] = {}
        for viewer in viewers:
            role = (viewer == station.holder, viewer not in station.field.seats)
            roles[role] = (*roles.get(role, ()), viewer)
        for (authoritative, watch), group in roles.items():
            if station.state is not None:
                self._desk.send(group, self._start(station, station.state, authoritative, watch))
                if station.end:
                    self._desk.send(group, station.end)

    def _start(self, station: FieldAuthority, state: bytes, authoritative: bool, watch: bool) -> Start:
        desk, field = self._desk, station.field
        tick = max(desk.now.tick, station.track.end) if station.settled and station.track else desk.now.tick
        return Start(
            battle_id=field.battle_id,
            epoch=station.epoch,
            sim_id=desk.kernel.sim_id,
            field_id=field.field_id,
            kind=desk.battles.kind,
            round=desk.battles.round,
            spec=field.spec,
            state=state,
            authoritative=authoritative,
            watch=watch,
            elapsed=tick / TICKS_PER_SECOND,
            speed=0.0 if desk.paused else PLAY_SPEED * desk.time_scale,
            report_every=desk.report_period,
        )

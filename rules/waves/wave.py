"""A wave: who enters a field, when, and by which route."""

from collections.abc import Iterable
from operator import attrgetter

from rules.pack.schema import Pack
from rules.pack.world import Slot
from sim.model import Model
from sim.spec import TICKS_PER_SECOND, FieldKind, Route, Spawn


class Arrival(Model, frozen=True, kw_only=True):
    enemy: str
    tick: int = 0
    source: int | None = None  # the seat billed, where it is not the field's owner
    coins: int = 0
    bounty: bool = False


class Group(Model, frozen=True, kw_only=True):
    """What became of one template action. One that spawns nothing can still host bounties."""

    slot: Slot | None
    flying: bool  # whom its route was drawn for
    leads: bool = False  # a leader or one of its parts
    route: Route
    delay: float
    window: float
    arrivals: tuple[Arrival, ...] = ()


class Wave(Model, frozen=True, kw_only=True):
    kind: FieldKind
    groups: tuple[Group, ...]
    routes: tuple[Route, ...]  # only those in use
    route_of_group: tuple[int, ...]

    @classmethod
    def of(cls, kind: FieldKind, groups: Iterable[Group]) -> "Wave":
        groups = tuple(groups)
        routes: dict[Route, int] = {}
        numbers = [routes.setdefault(group.route, len(routes)) if group.arrivals else -1 for group in groups]
        return cls(kind=kind, groups=groups, routes=tuple(routes), route_of_group=tuple(numbers))

    @property
    def total(self) -> int:
        return sum(len(group.arrivals) for group in self.groups)

    @property
    def enemies(self) -> tuple[str, ...]:
        """Each kind once."""
        return tuple(dict.fromkeys(arrival.enemy for group in self.groups for arrival in group.arrivals))

    def spawns(self, source: int) -> tuple[Spawn, ...]:
        """In order of time. `source` is the seat billed for the enemies that name none."""
        spawns = [
            Spawn(
                tick=arrival.tick,
                kit=arrival.enemy,
                route=route,
                source=source if arrival.source is None else arrival.source,
                coins=arrival.coins,
            )
            for group, route in zip(self.groups, self.route_of_group, strict=True)
            for arrival in group.arrivals
        ]
        return tuple(sorted(spawns, key=attrgetter("tick")))


def to_tick(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def spread_ticks(pack: Pack, group: Group, count: int) -> list[int]:
    """The ticks at which `count` enemies share a group's window."""
    step = max(group.window / count, group.window * pack.waves.shortest_step_percent / 100)
    return [to_tick(group.delay + index * step) for index in range(count)]

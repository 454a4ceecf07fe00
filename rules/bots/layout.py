"""Placing and facing units, so that enemies spend the longest under fire."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rules.bots.field import FieldModel, Lane
from rules.bots.neighbours import Preferences
from rules.bots.units import build_of, heals
from rules.pack.roster import SummonReach
from sim.grid import Facing, RangePicture, Tile, range_offsets
from sim.kits import Kit

HOLD_SECONDS = 14  # for which the first blocker of a lane keeps an enemy; each one behind adds less
USUAL_EXPOSURE = 10  # seconds
MOST_IN_FRONT = 3
ROOM_FOR_SUMMONS = 2.0
PREFERRED = 1.15  # the worth of each operator that stands where a trait or an ability wants one
STAYING_PUT = 1.03  # a reason not to move for next to nothing


class Post(NamedTuple):
    tile: Tile
    facing: Facing


class Unit(NamedTuple):
    uid: int
    kit: Kit
    damage_rate: float
    tiles: tuple[Tile, ...]  # on which it may stand
    post: Post | None  # where it stands now
    owner: int | None = None  # of a summon
    reach: SummonReach = SummonReach.ANYWHERE
    preferences: Preferences = Preferences()


class Style(NamedTuple):
    depth: float  # the wish to hold the line near the goal; below 0, near the gate
    leader: float  # the weight of the leader, against 1 for all the lanes
    leaky: Mapping[int, float] = {}  # more weight for routes, by index


Layout = dict[int, Post]


@lru_cache(maxsize=16384)
def _covers(picture: RangePicture, tile: Tile) -> tuple[tuple[Post, frozenset[Tile]], ...]:
    """Each facing that covers different tiles."""
    posts: dict[frozenset[Tile], Post] = {}
    for facing in Facing:
        covered = frozenset((tile[0] + up, tile[1] + across) for up, across in range_offsets(picture, facing))
        posts.setdefault(covered, Post(tile, facing))
    return tuple((post, covered) for covered, post in posts.items())


def _covered(picture: RangePicture, post: Post) -> set[Tile]:
    return {(post.tile[0] + up, post.tile[1] + across) for up, across in range_offsets(picture, post.facing)}


def _blocks(unit: Unit) -> bool:
    return unit.kit.stats.block > 0 and not unit.kit.attack.ranged


def plan_layout(field: FieldModel, units: Sequence[Unit], style: Style) -> Layout:
    """Greedy: the front line, then damage dealers, summons and healers. A unit with no tile is left out."""
    planner = _Planner(field, units, style)
    operators = [unit for unit in units if unit.owner is None]
    toughest = sorted(filter(_blocks, operators), key=lambda unit: -build_of(unit.kit).guard)
    for unit in toughest[:MOST_IN_FRONT]:
        planner.hold_open_lanes(unit)
    rest = [unit for unit in units if unit.uid not in planner.layout]
    rest.sort(
        key=lambda unit: (unit.owner is not None, heals(unit.kit), unit.kit.attack.ranged, -unit.damage_rate)
    )
    for unit in rest:
        planner.place(unit)
    return planner.layout


class _Planner:
    def __init__(self, field: FieldModel, units: Sequence[Unit], style: Style) -> None:
        self.layout: Layout = {}
        self._field = field
        self._style = style
        self._usable = tuple(field.safety)
        self._units = {unit.uid: unit for unit in units}
        self._lanes = [
            lane._replace(weight=lane.weight * style.leaky.get(lane.route, 1)) for lane in field.lanes
        ]
        self._dealt = [0.0] * len(self._lanes)  # to one enemy, over the whole lane
        self._standing: dict[Tile, Unit] = {}
        self._blockers: set[Tile] = set()
        self._survey()

    def _survey(self) -> None:
        """Where each lane's enemies linger, and which road lies before and behind the front line."""
        self._seconds = [self._seconds_on_tiles(lane) for lane in self._lanes]
        self._exposed: set[Tile] = set()
        self._behind: dict[Tile, float] = {}
        for lane in self._lanes:
            blockers = 0
            for tile in () if lane.flying else lane.tiles:
                blockers += tile in self._blockers
                if blockers:
                    self._behind[tile] = self._behind.get(tile, 0) + lane.weight / blockers
                else:
                    self._exposed.add(tile)

    def _seconds_on_tiles(self, lane: Lane) -> dict[Tile, float]:
        seconds = dict.fromkeys(lane.tiles, lane.pace)
        hold: float = 0 if lane.flying else HOLD_SECONDS
        for before, tile in zip(lane.tiles, lane.tiles[1:], strict=False):
            if tile in self._blockers:
                # A blocked enemy stops short of its blocker's tile.
                seconds[before] += hold
                hold *= 0.3
        return seconds

    def _free_tiles(self, unit: Unit) -> list[Tile]:
        tiles = [tile for tile in unit.tiles if tile not in self._standing]
        if unit.owner is None:
            return tiles
        post = self.layout.get(unit.owner)
        if post is None or unit.reach is SummonReach.ANYWHERE:
            return tiles if post else []
        if unit.reach is SummonReach.ADJACENT:
            return [tile for tile in tiles if _steps(tile, post.tile) == 1]
        near = _covered(self._units[unit.owner].kit.attack.range, post)
        return [tile for tile in tiles if tile in near]

    def hold_open_lanes(self, unit: Unit) -> None:
        """Puts the unit where it stops the most that nobody stops yet, within reach of supporting fire."""
        appeal: dict[Tile, float] = {}
        free = set(self._free_tiles(unit))
        for lane in self._lanes:
            if lane.flying or not self._blockers.isdisjoint(lane.tiles):
                continue
            for index, tile in enumerate(lane.tiles):
                if index and tile in free:
                    depth = self._style.depth * (index / len(lane.tiles) - 0.5)
                    support = _support(lane.tiles[index - 1], self._usable)
                    appeal[tile] = appeal.get(tile, 0) + lane.weight * (1 + support + depth)
        if appeal:
            tile = max(appeal, key=lambda tile: appeal[tile] * self._field.safety[tile])
            self._standing[tile] = unit
            self._blockers.add(tile)
            self._survey()
            self._take_best(unit, [tile])
            self._place_tied_summons(unit)

    def place(self, unit: Unit) -> None:
        if unit.uid not in self.layout and (tiles := self._free_tiles(unit)):
            tile = self._take_best(unit, tiles)
            if _blocks(unit):
                self._blockers.add(tile)
                self._survey()
            self._place_tied_summons(unit)

    def _tied_summons(self, owner: Unit) -> list[Unit]:
        """Its summons that must stand near it."""
        summons = (unit for unit in self._units.values() if unit.owner == owner.uid)
        return [unit for unit in summons if unit.reach is not SummonReach.ANYWHERE]

    def _place_tied_summons(self, owner: Unit) -> None:
        """At once, before others take the few tiles that they may have."""
        for summon in self._tied_summons(owner):
            self.place(summon)

    def _take_best(self, unit: Unit, tiles: Iterable[Tile]) -> Tile:
        cover = self._healing_needs() if heals(unit.kit) else self._cover_values(unit)
        useful = frozenset(cover)
        leader_area = self._field.leader_area
        hunts = leader_area and unit.damage_rate and (unit.kit.attack.ranged or not leader_area.flying)
        in_range = [each for each in self._tied_summons(unit) if each.reach is SummonReach.OWNER_RANGE]
        for_summons = {tile for each in in_range for tile in each.tiles if tile not in self._standing}
        best, chosen = -1.0, None
        concerned = self._concerned(unit)
        for tile in tiles:
            bonus, factor = self._standing_there(unit, tile)
            factor *= PREFERRED ** sum(self._preferences_met(unit, tile, other) for other in concerned)
            for post, covered in _covers(unit.kit.attack.range, tile):
                # Rounded, so that the order of a set cannot tip a choice.
                score = round(sum(map(cover.__getitem__, covered & useful)), 9) + bonus
                if leader_area and hunts:
                    score += self._style.leader * min(
                        1, len(covered & leader_area.tiles) / leader_area.needed
                    )
                if in_range and (covered & for_summons) - {tile}:
                    score += ROOM_FOR_SUMMONS
                if unit.preferences.in_front and _ahead(post) in self._standing:
                    score *= PREFERRED
                score *= factor * STAYING_PUT if post == unit.post else factor
                if score > best:
                    best, chosen = score, post
        assert chosen is not None
        self._put(unit, chosen)
        return chosen.tile

    def _concerned(self, unit: Unit) -> list[Unit]:
        """The placed operators that care where this one stands, or about which it cares."""
        placed = (self._units[uid] for uid in self.layout if unit.owner is None)
        return [
            other for other in placed if other.owner is None and any(unit.preferences + other.preferences)
        ]

    def _preferences_met(self, unit: Unit, tile: Tile, other: Unit) -> int:
        """The wishes of the two that would be met, less those that would be spoilt."""
        post = self.layout[other.uid]
        return (
            (_steps(tile, post.tile) == 1) * (unit.preferences.beside + other.preferences.beside)
            + (tile[0] == post.tile[0]) * (unit.preferences.in_row + other.preferences.in_row)
            + (tile == _ahead(post)) * other.preferences.in_front
        )

    def _standing_there(self, unit: Unit, tile: Tile) -> tuple[float, float]:
        """What it adds by blocking, and a factor for the harm that it would come to."""
        safety = self._field.safety[tile]
        if _blocks(unit):
            return 0.01 + 0.3 * self._behind.get(tile, 0), safety * (0.7 if tile in self._exposed else 1)
        return 0.01, safety * (0.35 if tile in self._exposed else 0.93 if tile in self._behind else 1)

    def _reachable_lanes(self, unit: Unit) -> list[int]:
        return [index for index, lane in enumerate(self._lanes) if unit.kit.attack.ranged or not lane.flying]

    def _cover_values(self, unit: Unit) -> dict[Tile, float]:
        """The use of covering each tile, which falls as a lane gets all the fire that it needs."""
        cover: dict[Tile, float] = {}
        for index in self._reachable_lanes(unit):
            lane = self._lanes[index]
            need = lane.weight / (1 + self._dealt[index] / (2 * lane.health)) / USUAL_EXPOSURE
            for tile, seconds in self._seconds[index].items():
                cover[tile] = cover.get(tile, 0) + need * seconds
        return cover

    def _healing_needs(self) -> dict[Tile, float]:
        return {tile: 3 if tile in self._blockers else 1 for tile in self._standing}

    def _put(self, unit: Unit, post: Post) -> None:
        self.layout[unit.uid] = post
        self._standing[post.tile] = unit
        covered = _covered(unit.kit.attack.range, post)
        for index in self._reachable_lanes(unit):
            seconds = sum(time for tile, time in self._seconds[index].items() if tile in covered)
            self._dealt[index] += unit.damage_rate * seconds


def _ahead(post: Post) -> Tile:
    [tile] = _covered(("@#",), post) - {post.tile}
    return tile


def _steps(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@lru_cache(maxsize=4096)
def _support(tile: Tile, usable: tuple[Tile, ...]) -> float:
    """From 0 to about 1: how many places there are from which to hit an enemy held here."""
    return sum(max(0, 4 - _steps(tile, other)) for other in usable) / 30

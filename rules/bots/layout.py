"""Placing and facing units, so that enemies spend the longest under fire."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.bots.field import FieldModel, Lane
from rules.bots.neighbours import Preferences
from rules.bots.posts import OFF_MAP, Numbers, Post, ahead, covered, marked, place_of, posts_on
from rules.bots.units import build_of, heals
from rules.pack.fighters import is_ranged
from rules.pack.roster import SummonReach
from sim.grid import Facing, Tile
from sim.kits import Kit

HOLD_SECONDS = 14  # for which the first blocker of a lane keeps an enemy; each one behind adds less
USUAL_EXPOSURE = 10  # seconds
MOST_IN_FRONT = 3
ROOM_FOR_SUMMONS = 2.0
PREFERRED = 1.25  # the worth of each operator that stands where a trait or an ability wants one
STAYING_PUT = 1.15  # a reason not to move for next to nothing
_SIDES = (".#.", "#@#", ".#.")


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
    leader: float = 1  # the weight of the leader, against 1 for all the lanes
    leaky: Mapping[int, float] = {}  # more weight for routes, by index


Layout = dict[int, Post]


def _blocks(unit: Unit) -> bool:
    return unit.kit.stats.block > 0 and not is_ranged(unit.kit)


def plan_layout(field: FieldModel, units: Sequence[Unit], style: Style) -> Layout:
    """Greedy: the front line, then damage dealers, summons and healers. A unit with no tile is left out."""
    planner = _Planner(field, units, style)
    operators = [unit for unit in units if unit.owner is None]
    toughest = sorted(filter(_blocks, operators), key=lambda unit: -build_of(unit.kit).guard)
    for unit in toughest[:MOST_IN_FRONT]:
        planner.hold_open_lanes(unit)
    rest = [unit for unit in units if unit.uid not in planner.layout]
    rest.sort(
        key=lambda unit: (unit.owner is not None, heals(unit.kit), is_ranged(unit.kit), -unit.damage_rate)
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
        self._posts = posts_on(self._usable)
        self._safety = np.repeat(list(field.safety.values()), len(Facing))
        self._units = {unit.uid: unit for unit in units}
        self._any_preference = any(any(unit.preferences) for unit in units)
        self._tied = [unit for unit in units if unit.reach is not SummonReach.ANYWHERE]
        self._lanes = [
            lane._replace(weight=lane.weight * style.leaky.get(lane.route, 1)) for lane in field.lanes
        ]
        self._weights = np.array([lane.weight / USUAL_EXPOSURE for lane in self._lanes])
        self._healths = np.array([2.0 * lane.health for lane in self._lanes])
        self._walking = np.array([not lane.flying for lane in self._lanes])
        self._dealt = np.zeros(len(self._lanes))  # to one enemy, over the whole lane
        self._standing: dict[Tile, Unit] = {}
        self._free = np.ones(OFF_MAP + 1)
        self._blockers: set[Tile] = set()
        self._seconds = np.zeros(
            (len(self._lanes), OFF_MAP + 1)
        )  # that an enemy of each lane spends on a tile
        self._survey(self._lanes)

    def _survey(self, changed: Sequence[Lane]) -> None:
        """Where enemies linger, and which road lies before and behind the front line."""
        exposed, behind = np.zeros(OFF_MAP + 1, np.bool_), np.zeros(OFF_MAP + 1)
        for seconds, lane in zip(self._seconds, self._lanes, strict=True):
            places = _places(lane.tiles)
            held = [index for index, tile in enumerate(lane.tiles) if tile in self._blockers]
            if lane in changed:
                seconds[places] = lane.pace
                # A blocked enemy stops short of its blocker's tile.
                for number, index in enumerate(() if lane.flying else filter(None, held)):
                    seconds[places[index - 1]] += HOLD_SECONDS * 0.3**number
            if not lane.flying:
                exposed[places[: held[0]] if held else places] = True
                for number, (first, last) in enumerate(pairwise([*held, None]), 1):
                    behind[places[first:last]] += lane.weight / number
        exposed, behind = exposed[self._posts.places], behind[self._posts.places]
        self._blocking_bonus = 0.3 * behind
        self._blocker_safety = self._safety * np.where(exposed, 0.7, 1)
        self._other_safety = self._safety * np.where(exposed, 0.35, np.where(behind, 0.93, 1))

    def _block(self, tile: Tile) -> None:
        self._blockers.add(tile)
        if changed := [lane for lane in self._lanes if not lane.flying and tile in lane.tiles]:
            self._survey(changed)

    def _open_tiles(self, unit: Unit) -> Numbers:
        """By tile, 1 where it may stand and nobody does."""
        tiles = _marked(unit.tiles) * self._free
        if unit.owner is None:
            return tiles
        post = self.layout.get(unit.owner)
        if post is None or unit.reach is SummonReach.ANYWHERE:
            return tiles * bool(post)
        is_adjacent = unit.reach is SummonReach.ADJACENT
        return tiles * _marked(
            covered(_SIDES if is_adjacent else self._units[unit.owner].kit.attack.range, post)
        )

    def hold_open_lanes(self, unit: Unit) -> None:
        """Puts the unit where it stops the most that nobody stops yet, within reach of supporting fire."""
        appeal: dict[Tile, float] = {}
        free = set(unit.tiles).difference(self._standing)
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
            self._block(tile)
            self._take_best(unit, _marked((tile,)))
            self._place_tied_summons(unit)

    def place(self, unit: Unit) -> None:
        if unit.uid not in self.layout and (tiles := self._open_tiles(unit)).any():
            tile = self._take_best(unit, tiles)
            if _blocks(unit):
                self._block(tile)
            self._place_tied_summons(unit)

    def _tied_summons(self, owner: Unit) -> list[Unit]:
        """Its summons that must stand near it."""
        return [unit for unit in self._tied if unit.owner == owner.uid]

    def _place_tied_summons(self, owner: Unit) -> None:
        """At once, before others take the few tiles that they may have."""
        for summon in self._tied_summons(owner):
            self.place(summon)

    def _take_best(self, unit: Unit, tiles: Numbers) -> Tile:
        posts, picture, area = self._posts, unit.kit.attack.range, self._field.leader_area
        reachable = 1 if unit.kit.attack.ranged else self._walking
        if heals(unit.kit):
            useful = 1 - self._free + 2 * marked(self._blockers)
        else:  # the use of covering a lane falls as it gets all the fire that it needs
            useful = (reachable * self._weights / (1 + self._dealt / self._healths)) @ self._seconds
        # Rounded, so that the order in which a processor adds cannot tip a choice.
        scores = posts.sums(picture, useful).round(9) + 0.01
        if area and unit.damage_rate and (unit.kit.attack.ranged or not area.flying):
            scores += self._style.leader * np.minimum(
                1, posts.sums(picture, _marked(area.tiles)) / area.needed
            )
        if in_range := [each for each in self._tied_summons(unit) if each.reach is SummonReach.OWNER_RANGE]:
            room = marked(tile for each in in_range for tile in each.tiles if tile not in self._standing)
            scores += ROOM_FOR_SUMMONS * (posts.sums(picture, room) > room[posts.places])
        if _blocks(unit):
            scores = (scores + self._blocking_bonus) * self._blocker_safety
        else:
            scores *= self._other_safety
        self._weigh_neighbours(unit, scores)
        if unit.post in posts.numbers:
            scores[posts.numbers[unit.post]] *= STAYING_PUT
        post = posts.all[int((scores * tiles[posts.places]).argmax())]
        self.layout[unit.uid], self._standing[post.tile] = post, unit
        self._free[place_of(post.tile)] = 0
        self._dealt += unit.damage_rate * reachable * (self._seconds @ _marked(covered(picture, post)))
        return post.tile

    def _weigh_neighbours(self, unit: Unit, scores: Numbers) -> None:
        """By what this operator and the placed ones prefer to have around them."""
        posts, mine = self._posts, unit.preferences
        for uid, post in self.layout.items() if unit.owner is None and self._any_preference else ():
            other = self._units[uid]
            if other.owner is not None:
                continue
            row, column = post.tile
            if beside := mine.beside + other.preferences.beside:
                scores[abs(posts.rows - row) + abs(posts.columns - column) == 1] *= PREFERRED**beside
            if in_row := mine.in_row + other.preferences.in_row:
                scores[posts.rows == row] *= PREFERRED**in_row
            if other.preferences.in_front:
                scores[posts.places == place_of(ahead(post))] *= PREFERRED
            if mine.in_front:
                scores[posts.places_ahead == place_of(post.tile)] *= PREFERRED
            if other.preferences.behind:
                scores[posts.places == 2 * place_of(post.tile) - place_of(ahead(post))] *= PREFERRED
            if mine.behind:
                scores[2 * posts.places - posts.places_ahead == place_of(post.tile)] *= PREFERRED


@lru_cache(maxsize=1024)
def _places(tiles: tuple[Tile, ...]) -> NDArray[np.intp]:
    return np.array(list(map(place_of, tiles)), np.intp)


_marked = lru_cache(maxsize=1024)(marked)


def _steps(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@lru_cache(maxsize=4096)
def _support(tile: Tile, usable: tuple[Tile, ...]) -> float:
    """From 0 to about 1: how many places there are from which to hit an enemy held here."""
    return sum(max(0, 4 - _steps(tile, other)) for other in usable) / 30

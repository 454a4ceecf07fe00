"""Bounty enemies join a template action and share its route and its window."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rules.pack.schema import Pack
from rules.pack.world import BountyHost, Slot
from rules.waves.wave import Arrival, Group, Wave, spread_ticks
from sim.grid import COLUMNS, Tile
from sim.spec import FieldKind, Route


class BountyEnemies(msgspec.Struct, frozen=True):
    enemy: str
    count: int
    coins: int  # for each one killed
    seat: int
    right_half: bool = False  # of a boss field


def with_bounties(pack: Pack, wave: Wave, bounties: Sequence[BountyEnemies]) -> Wave:
    if not bounties:
        return wave
    groups = list(wave.groups)
    guests: dict[int, list[Arrival]] = defaultdict(list)
    for bounty in bounties:
        flying = pack.enemies[bounty.enemy].flying
        right_half = bounty.right_half if wave.kind is FieldKind.BOSS else None
        host = _find_host(pack.waves.bounty_host, groups, flying, right_half)
        if host is None:
            host = len(groups)
            groups.append(_improvised_host(groups, flying, right_half))
        arrival = Arrival(enemy=bounty.enemy, source=bounty.seat, coins=bounty.coins, bounty=True)
        guests[host] += [arrival] * bounty.count
    for host, arrivals in guests.items():
        groups[host] = _insert(pack, groups[host], arrivals)
    return Wave.of(wave.kind, groups)


def _find_host(rule: BountyHost, groups: list[Group], flying: bool, right_half: bool | None) -> int | None:
    """The first normal slot of the enemy's movement class, or else the first action that the rule allows."""
    usable = [
        index
        for index, group in enumerate(groups)
        if not group.leads
        and (rule is BountyHost.FIRST or flying or not group.flying)
        and right_half in (None, _ends_on_the_right(group.route))
    ]
    normal = Slot.NORMAL.moving(flying)
    return min(usable, key=lambda index: groups[index].slot is not normal, default=None)


def _improvised_host(groups: list[Group], flying: bool, right_half: bool | None) -> Group:
    """For a template with no fitting action: straight from the first escort's gate to the goal."""
    model = min(groups, key=lambda group: group.leads)
    start, end = model.route.start, model.route.end
    if right_half not in (None, _ends_on_the_right(model.route)):
        start, end = _mirrored(start), _mirrored(end)
    route = Route(start=start, end=end)
    return Group(slot=None, flying=flying, route=route, delay=model.delay, window=model.window)


def _insert(pack: Pack, host: Group, guests: list[Arrival]) -> Group:
    """Guests take evenly spaced places among the host's own enemies, and all are timed afresh."""
    order = list(host.arrivals)
    total = len(order) + len(guests)
    if not total:
        return host
    for number, guest in enumerate(guests, 1):
        order.insert(number * total // (len(guests) + 1), guest)
    timed = zip(order, spread_ticks(pack, host, total), strict=True)
    return replace(host, arrivals=tuple(replace(arrival, tick=tick) for arrival, tick in timed))


def _ends_on_the_right(route: Route) -> bool:
    return route.end[1] > COLUMNS // 2


def _mirrored(tile: Tile) -> Tile:
    return tile[0], COLUMNS - 1 - tile[1]

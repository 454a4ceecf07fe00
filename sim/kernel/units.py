"""Bringing units into being, and on to the map."""

from sim.kernel.buffs import drop_buffs
from sim.kernel.charge import set_charge
from sim.kernel.codes import Casting, DamageType, EventKind, Presence, Role, SkillKind, Stat, Trigger
from sim.kernel.events import show
from sim.kernel.ground import centre_x, centre_y
from sim.kernel.limits import MAX_DEFENDERS, MAX_TALLIES, NEVER, NONE, SKILL_POINT
from sim.kernel.live import Live, Unit
from sim.kernel.numbers import has_bit
from sim.kernel.queries import allies_of, is_enemy, kit_of, now
from sim.kernel.ranges import toggle_coverage
from sim.kernel.signals import poll_soon, tell
from sim.kernel.skills import restart_intervals, start_skill
from sim.kernel.state import State
from sim.kernel.stats import EVERY_STAT, is_unsighted, refresh
from sim.kernel.terrain import feel_ground


def create_unit(state: State, role: Role, kit_index: int) -> int:
    """The new unit's slot, or NONE if a table has no room for it."""
    live = state.live
    kit = state.fixed.kits[kit_index]
    needs_bit = role == Role.PLACED or role == Role.SUMMON
    bit = _free_bit(live) if needs_bit else 0
    slot = NONE if needs_bit and bit == 0 else _claim_slot(state, kit.triggered)
    if slot == NONE:
        return NONE
    unit = live.units[slot]
    unit.presence = Presence.DOWN
    unit.slot = slot
    unit.id = live.created
    unit.role = role
    unit.kit = kit_index
    unit.bit = bit
    unit.flying = kit.flying
    unit.huge = kit.huge
    unit.casts_unsighted = kit.skill.casting != Casting.TARGET or is_unsighted(unit, kit.skill_attack)
    unit.blocker = unit.owner = unit.attacker = unit.first_buff = unit.walk.waypoint = NONE
    unit.credit = NONE if role == Role.ENEMY else slot
    stop_timers(unit)
    live.created += 1
    live.bits_taken |= bit
    if role == Role.ENEMY:
        state.scratch.heard_by_enemies |= kit.overhears
    else:
        state.scratch.heard_by_defenders |= kit.overhears
    allies_of(state, unit).append(slot)
    return slot


def _free_bit(live: Live) -> int:
    for place in range(MAX_DEFENDERS):
        if not has_bit(live.bits_taken, place):
            return 1 << place
    return 0


def _claim_slot(state: State, tallies: int) -> int:
    """A blank row with that many blank tallies. A row keeps its tallies for the next unit that fits them."""
    live = state.live
    has_room = len(live.tallies) + tallies <= MAX_TALLIES
    for unit in live.units:
        is_free = unit.presence == Presence.GONE and unit.held_until < now(state)
        if is_free and (has_room or unit.tally_room >= tallies):
            slot = unit.slot
            _disown(live, slot)
            _blank(live, unit, tallies)
            return slot
    if live.units.full or not has_room:
        return NONE
    _blank(live, live.units.add(), tallies)
    return len(live.units) - 1


def _disown(live: Live, slot: int) -> None:
    for unit in live.units:
        if unit.owner == slot:
            unit.owner = NONE


def _blank(live: Live, unit: Unit, tallies: int) -> None:
    first = unit.first_tally
    room = unit.tally_room
    if room < tallies:
        first = len(live.tallies)
        room = tallies
        for _ in range(tallies):
            live.tallies.add()
    for index in range(first, first + room):
        live.tallies[index].clear()
    unit.clear()
    unit.first_tally = first
    unit.tally_room = room


def stop_timers(unit: Unit) -> None:
    unit.review_at = unit.attack_at = unit.cast_at = NEVER
    unit.expiry_at = unit.interval_at = unit.poll_at = unit.skill_end_at = unit.change_at = NEVER


def set_change(state: State, unit: Unit, ticks: int) -> None:
    unit.change_at = now(state) + ticks
    unit.review_at = min(unit.review_at, unit.change_at)


def put_on(unit: Unit, tile: int) -> None:
    unit.tile = tile
    unit.x = centre_x(tile)
    unit.y = centre_y(tile)


def home_of(state: State, unit: Unit) -> int:
    """The tile of a placed unit, which stays taken while it is away."""
    return state.fixed.placements[unit.slot - len(state.fixed.players)].tile


def go_home(state: State, unit: Unit) -> None:
    """Its bit must be in no cell."""
    if unit.tile != home_of(state, unit):
        state.scratch.cells[unit.tile].occupied = False
        put_on(unit, home_of(state, unit))


def deploy(state: State, unit: Unit) -> None:
    """At full health, where it has been put."""
    kit = kit_of(state, unit)
    unit.presence = Presence.OFF_MAP if unit.role == Role.PLAYER else Presence.STANDING
    unit.order = state.live.deployments
    state.live.deployments += 1
    unit.deployed_tick = now(state)
    unit.change_at = NEVER
    unit.phase = 0
    unit.modified = EVERY_STAT
    drop_buffs(state, unit, NEVER, False)
    unit.provoked = False
    for element in range(len(unit.gauges)):
        unit.gauges[element] = 0
    if unit.role != Role.PLAYER:
        feel_ground(state, unit)
        show(state, EventKind.DEPLOY, unit.slot, unit.owner, 0, unit.role)
        if kit.attack.damage != DamageType.NONE or kit.skill_attack.damage != DamageType.NONE:
            unit.attack_at = now(state)
    if unit.bit != 0:
        toggle_coverage(state, unit)
    # Conditions must see it unhurt.
    unit.health = unit.stats[Stat.HEALTH] = 1
    refresh(state, unit)
    set_charge(state, unit, kit.skill.initial * SKILL_POINT)
    restart_intervals(state, unit, False)
    poll_soon(state, unit)
    tell(state, Trigger.DEPLOY, unit, NONE)
    if is_enemy(unit) or unit.role == Role.SUMMON:
        tell(state, Trigger.BATTLE_START, unit, NONE)
    if kit.skill.kind == SkillKind.PASSIVE or kit.skill.kind == SkillKind.ON_DEPLOY:
        start_skill(state, unit)

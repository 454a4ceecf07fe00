"""Whom an ability reaches."""

from sim.kernel.codes import Centre, DamageType, Effect, Presence, Scaled, Stat, Status, Target
from sim.kernel.conditions import added, all_hold, meets_all, sifts_targets
from sim.kernel.fixed import AbilityRow
from sim.kernel.ground import seen_from
from sim.kernel.limits import NONE, TILE
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp, roll
from sim.kernel.queries import (
    BODY_COLUMNS,
    BODY_ROWS,
    allies_of,
    are_engaged,
    attack_of,
    foes_of,
    gap_squared,
    is_on_map,
    is_standing,
    is_within,
    kit_of,
)
from sim.kernel.ranges import covers, in_range
from sim.kernel.signals import concerns
from sim.kernel.state import Signal, State
from sim.kernel.targeting import can_aim_at, choose, offer, offer_ally, offer_foe, rank_anew


def gather(state: State, holder: Unit, ability: AbilityRow, cause: Signal) -> None:
    """Puts the ability's targets in `chosen`."""
    target = ability.target
    if target <= Target.OWNER:
        _pick_one(state, holder, ability, cause)
        return
    units = state.live.units
    radius = ability.radius
    count = ability.count
    if ability.readings.scales > 0:
        radius += added(state, holder, ability, Scaled.RADIUS, cause, cause.other)
        count += added(state, holder, ability, Scaled.COUNT, cause, cause.other)
    if target == Target.SAME:
        for slot in state.scratch.last_chosen:
            _offer_if_there(state, holder, ability, cause, units[slot])
    elif target == Target.SUMMONS:
        for slot in allies_of(state, holder):
            if units[slot].owner == holder.slot and units[slot].presence != Presence.GONE:
                _offer_if_there(state, holder, ability, cause, units[slot])
    elif target == Target.AROUND_OTHER:
        if cause.other != NONE:
            _offer_around(state, holder, ability, cause, radius)
    else:
        _gather_side(state, holder, ability, cause, radius)
        if count <= 0 and not ability.readings.ordered and target != Target.RANDOM_FOES:
            return
        for slot in state.scratch.chosen:
            if target >= Target.ALLIES_IN_RANGE:
                offer_ally(state, units[slot])
            else:
                _offer_foe(state, holder, ability, units[slot])
    if ability.readings.ordered:
        rank_anew(state, holder, ability.readings, cause)
    _choose(state, count)


def _gather_side(state: State, holder: Unit, ability: AbilityRow, cause: Signal, radius: int) -> None:
    """Puts all the allies or foes that it reaches in `chosen`."""
    chosen = state.scratch.chosen
    chosen.truncate(0)
    are_allies = ability.target >= Target.ALLIES_IN_RANGE
    in_own_range = ability.target == Target.FOES_IN_RANGE or ability.target == Target.ALLIES_IN_RANGE
    # Most are out of a defender's range, which one look at their cell tells.
    bit = holder.bit if in_own_range and ability.around == Centre.SELF and ability.reach.strips == 0 else 0
    for slot in allies_of(state, holder) if are_allies else foes_of(state, holder):
        unit = state.live.units[slot]
        if (
            bit != 0
            and state.scratch.cells[unit.tile].watchers & bit == 0
            and unit.blocker == NONE
            and not unit.huge
        ):
            continue
        if not is_standing(unit):
            continue
        if are_allies:
            is_reached = _is_reached_ally(state, holder, ability, cause, unit, radius)
        else:
            is_reached = _is_reached_foe(state, holder, ability, cause, unit, radius)
        if is_reached and _qualifies(state, holder, ability, cause, unit):
            chosen.append(slot)


def _pick_one(state: State, holder: Unit, ability: AbilityRow, cause: Signal) -> None:
    target = ability.target
    slot = holder.slot if target == Target.SELF else cause.other if target == Target.OTHER else cause.actor
    slot = holder.owner if target == Target.OWNER else slot
    state.scratch.chosen.truncate(0)
    if slot != NONE and _is_there(state, holder, ability, cause, state.live.units[slot]):
        state.scratch.chosen.append(slot)


def _is_there(state: State, holder: Unit, ability: AbilityRow, cause: Signal, unit: Unit) -> bool:
    """A player, who is off the map, can still keep marks."""
    keeps_marks = unit.presence == Presence.OFF_MAP and Effect.MARK <= ability.effect <= Effect.UNMARK
    is_there = is_on_map(unit) or keeps_marks or ability.effect >= Effect.SUMMON
    return is_there and _qualifies(state, holder, ability, cause, unit)


def _offer_if_there(state: State, holder: Unit, ability: AbilityRow, cause: Signal, unit: Unit) -> None:
    if _is_there(state, holder, ability, cause, unit):
        offer(state.scratch, unit, len(state.scratch.candidates), 0)


def _choose(state: State, count: int) -> None:
    scratch = state.scratch
    if 0 < count < len(scratch.candidates):
        choose(scratch, count, scratch.chosen)
        return
    # All are taken, so their order is not worth working out.
    scratch.chosen.truncate(0)
    for candidate in scratch.candidates:
        scratch.chosen.append(candidate.slot)
    scratch.candidates.truncate(0)


def _qualifies(state: State, holder: Unit, ability: AbilityRow, cause: Signal, unit: Unit) -> bool:
    readings = ability.readings
    if ability.tag != 0 and kit_of(state, unit).tags & ability.tag == 0:
        return False
    if sifts_targets(ability, cause):
        return meets_all(state, holder, readings, cause, unit.slot)
    first = readings.first + readings.gates
    return readings.sieves == 0 or all_hold(state, holder, first, readings.sieves, cause, unit.slot)


def _offer_around(state: State, holder: Unit, ability: AbilityRow, cause: Signal, radius: int) -> None:
    centre = state.live.units[cause.other]
    for slot in allies_of(state, centre):
        unit = state.live.units[slot]
        is_reached = is_standing(unit) and is_within(centre, unit, radius)
        if is_reached and _qualifies(state, holder, ability, cause, unit):
            offer(state.scratch, unit, gap_squared(centre, unit), int(slot != centre.slot))


def _is_in_area(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, unit: Unit, radius: int
) -> bool:
    """Within the radius or the range of the ability's centre."""
    if ability.around != Centre.SELF or ability.reach.strips > 0:
        return _is_in_other_area(state, holder, ability, cause, unit, radius)
    if ability.target == Target.FOES_NEAR or ability.target == Target.ALLIES_NEAR:
        return is_within(holder, unit, radius)
    return in_range(state, holder, unit, False)


def _is_in_other_area(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, unit: Unit, radius: int
) -> bool:
    around = ability.around
    if around == Centre.SELF:
        return _is_near(state, holder, ability, unit, radius)
    if around == Centre.PLACE:
        across = max(0, abs(unit.x - state.scratch.place_x) - int(unit.huge) * BODY_COLUMNS * TILE)
        up = max(0, abs(unit.y - state.scratch.place_y) - int(unit.huge) * BODY_ROWS * TILE)
        radius = clamp(radius, 0, 100 * TILE)
        return across * across + up * up <= radius * radius
    if around <= Centre.ACTOR:
        slot = cause.other if around == Centre.OTHER else cause.actor
        return slot != NONE and _is_near(state, state.live.units[slot], ability, unit, radius)
    for slot in allies_of(state, holder):
        centre = state.live.units[slot]
        counts = centre.owner == holder.slot or (around == Centre.FAMILY and slot == holder.slot)
        if counts and is_standing(centre) and _is_near(state, centre, ability, unit, radius):
            return True
    return False


def _is_near(state: State, centre: Unit, ability: AbilityRow, unit: Unit, radius: int) -> bool:
    if ability.target == Target.FOES_NEAR or ability.target == Target.ALLIES_NEAR:
        return is_within(centre, unit, radius)
    if ability.reach.strips > 0:
        return covers(state, centre, ability.reach, unit)
    return in_range(state, centre, unit, False)


def _is_reached_ally(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, ally: Unit, radius: int
) -> bool:
    if ability.target == Target.ALL_ALLIES:
        return concerns(holder, ally)
    if ability.target == Target.ALLY_IN_FRONT:
        return ally.tile == seen_from(holder.tile, holder.facing, 0, 1)
    if ability.target == Target.ALLIES_NEAR and ability.around == Centre.SELF and ally.slot == holder.slot:
        return False
    return _is_in_area(state, holder, ability, cause, ally, radius)


def _is_reached_foe(
    state: State, holder: Unit, ability: AbilityRow, cause: Signal, foe: Unit, radius: int
) -> bool:
    """Areas reach everyone in them. Targets that are picked out must be ones that the holder can aim at."""
    target = ability.target
    if target == Target.ALL_FOES:
        return True
    if target == Target.BLOCKED:
        return are_engaged(holder, foe)
    if target <= Target.FOES_NEAR and not _is_in_area(state, holder, ability, cause, foe, radius):
        return False
    if target == Target.FOES_NEAR or (ability.effect == Effect.STATUS and ability.status == Status.REVEALED):
        return True
    attack = attack_of(state, holder)
    ranged = attack.ranged or attack.damage >= DamageType.HEAL or ability.reaches_flyers
    return can_aim_at(holder, foe, ranged or target != Target.FOES_IN_RANGE)


def _offer_foe(state: State, holder: Unit, ability: AbilityRow, foe: Unit) -> None:
    target = ability.target
    if target == Target.ALL_FOES or target == Target.FOES_IN_RANGE:
        offer_foe(state, holder, foe, attack_of(state, holder).prefer)
    elif target == Target.FOES_NEAR:
        offer(state.scratch, foe, gap_squared(holder, foe), 0)
    elif target == Target.RANDOM_FOES:
        offer(state.scratch, foe, roll(state.live, 1 << 30), 0)
    else:
        offer(state.scratch, foe, 0 if target == Target.BLOCKED else -foe.stats[Stat.ATTACK], 0)

"""Whom an ability reaches."""

from sim.kernel.codes import Condition, DamageType, Effect, Stat, Status, Target
from sim.kernel.conditions import holds, is_about_other
from sim.kernel.fixed import Ability
from sim.kernel.ground import seen_from
from sim.kernel.limits import NONE
from sim.kernel.live import Unit
from sim.kernel.numbers import roll
from sim.kernel.queries import (
    allies_of,
    are_engaged,
    attack_of,
    foes_of,
    gap_squared,
    health_share,
    is_on_map,
    is_standing,
    is_within,
    kit_of,
)
from sim.kernel.ranges import in_range
from sim.kernel.signals import concerns
from sim.kernel.state import State
from sim.kernel.targeting import can_aim_at, choose, offer, offer_foe


def sifts_targets(ability: Ability, other: int) -> bool:
    """Where the trigger has no other unit, a condition about it is asked of each target."""
    return other == NONE and is_about_other(ability)


def gather(state: State, holder: Unit, ability: Ability, other: int) -> None:
    """Puts the ability's targets in `chosen`."""
    units = state.live.units
    target = ability.target
    if target <= Target.OWNER:
        _pick_one(state, holder, ability, other)
        return
    if target == Target.AROUND_OTHER:
        if other != NONE:
            _offer_around(state, holder, ability, units[other])
    elif target >= Target.ALLIES_IN_RANGE:
        for slot in allies_of(state, holder):
            ally = units[slot]
            is_reached = is_standing(ally) and _is_reached_ally(state, holder, ability, ally)
            if is_reached and _qualifies(state, holder, ability, other, ally):
                offer(state.scratch, ally, health_share(state, ally), 0)
    else:
        for slot in foes_of(state, holder):
            if is_standing(units[slot]) and _qualifies(state, holder, ability, other, units[slot]):
                _offer_foe(state, holder, ability, units[slot])
    _choose(state, ability.count)


def _pick_one(state: State, holder: Unit, ability: Ability, other: int) -> None:
    target = ability.target
    slot = holder.slot if target == Target.SELF else other if target == Target.OTHER else holder.owner
    state.scratch.chosen.truncate(0)
    if slot == NONE:
        return
    unit = state.live.units[slot]
    is_there = is_on_map(unit) or ability.effect >= Effect.SUMMON
    if is_there and _qualifies(state, holder, ability, other, unit):
        state.scratch.chosen.append(slot)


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


def _qualifies(state: State, holder: Unit, ability: Ability, other: int, unit: Unit) -> bool:
    if ability.tag != 0 and kit_of(state, unit).tags & ability.tag == 0:
        return False
    return not sifts_targets(ability, other) or holds(state, holder, ability, unit.slot, False)


def _offer_around(state: State, holder: Unit, ability: Ability, centre: Unit) -> None:
    for slot in allies_of(state, centre):
        unit = state.live.units[slot]
        is_reached = is_standing(unit) and is_within(centre, unit, ability.radius)
        if is_reached and _qualifies(state, holder, ability, centre.slot, unit):
            offer(state.scratch, unit, gap_squared(centre, unit), int(slot != centre.slot))


def _is_reached_ally(state: State, holder: Unit, ability: Ability, ally: Unit) -> bool:
    if ability.target == Target.ALLIES_IN_RANGE:
        return in_range(state, holder, ally, False)
    if ability.target == Target.ALLIES_NEAR:
        return ally.slot != holder.slot and is_within(holder, ally, ability.radius)
    if ability.target == Target.ALLY_IN_FRONT:
        return ally.tile == seen_from(holder.tile, holder.facing, 0, 1)
    return concerns(holder, ally)


def _offer_foe(state: State, holder: Unit, ability: Ability, foe: Unit) -> None:
    """Areas reach everyone in them. Targets that are picked out must be ones that the holder can aim at."""
    scratch = state.scratch
    target = ability.target
    reveals = ability.effect == Effect.STATUS and ability.status == Status.REVEALED
    if target == Target.ALL_FOES:
        offer_foe(state, holder, foe, attack_of(state, holder).prefer)
    elif target == Target.BLOCKED:
        if are_engaged(holder, foe):
            offer(scratch, foe, 0, 0)
    elif target == Target.FOES_NEAR:
        if is_within(holder, foe, ability.radius):
            offer(scratch, foe, gap_squared(holder, foe), 0)
    elif target == Target.FOES_IN_RANGE:
        attack = attack_of(state, holder)
        ranged = attack.ranged or attack.damage >= DamageType.HEAL or ability.when == Condition.OTHER_FLYING
        if in_range(state, holder, foe, False) and (reveals or can_aim_at(holder, foe, ranged)):
            offer_foe(state, holder, foe, attack.prefer)
    elif reveals or can_aim_at(holder, foe, True):
        rank = -foe.stats[Stat.ATTACK] if target == Target.STRONGEST_FOES else roll(state.live, 1 << 30)
        offer(scratch, foe, rank, 0)

"""Whom an attack is aimed at. Candidates are offered with a rank, and the best are chosen."""

from sim.kernel.codes import DamageType, Preference, Stat, Status
from sim.kernel.conditions import asking, meets_all, read
from sim.kernel.fixed import AttackRow, Readings
from sim.kernel.limits import LARGEST, NONE, WHOLE
from sim.kernel.live import Slots, Unit
from sim.kernel.movement import way_left
from sim.kernel.numbers import clamp
from sim.kernel.queries import (
    allies_of,
    are_engaged,
    foes_of,
    has_status,
    health_share,
    is_concealed,
    is_enemy,
    is_standing,
    kit_of,
)
from sim.kernel.ranges import in_range
from sim.kernel.state import Candidate, Scratch, Signal, State
from sim.kernel.terrain import is_in_smog

TIER = 4 * LARGEST  # outweighs any preference


def offer(scratch: Scratch, unit: Unit, rank: int, tiebreak: int) -> None:
    candidate = scratch.candidates.add()
    candidate.slot = unit.slot
    candidate.rank = rank
    candidate.tiebreak = tiebreak
    candidate.order = unit.order


def choose(scratch: Scratch, count: int, chosen: Slots) -> None:
    """Moves the best `count` candidates, best first, into `chosen`, and forgets the rest."""
    candidates = scratch.candidates
    chosen.truncate(0)
    for _ in range(min(count, len(candidates))):
        best = 0
        for index in range(1, len(candidates)):
            if _is_better(candidates[index], candidates[best]):
                best = index
        chosen.append(candidates[best].slot)
        candidates[best] = candidates[len(candidates) - 1]
        candidates.truncate(len(candidates) - 1)
    candidates.truncate(0)


def _is_better(one: Candidate, other: Candidate) -> bool:
    if one.rank != other.rank:
        return one.rank < other.rank
    if one.tiebreak != other.tiebreak:
        return one.tiebreak < other.tiebreak
    return one.order < other.order


def can_aim_at(unit: Unit, foe: Unit, ranged: bool) -> bool:
    if are_engaged(unit, foe):
        return True
    return (ranged or not foe.flying) and not is_concealed(foe) and not is_in_smog(foe)


def offer_foe(state: State, unit: Unit, foe: Unit, prefer: Preference) -> None:
    """Its opponent in a block, then by preference, then by the way left or by taunt. Sleepers come last."""
    rank = _preference_rank(foe, prefer)
    if are_engaged(unit, foe):
        rank -= TIER
    elif has_status(foe, Status.SLEEP):
        rank += TIER
    if is_enemy(foe):
        taunt = clamp(foe.stats[Stat.TAUNT], -WHOLE, WHOLE) if state.fixed.rules.enemies_taunt else 0
        offer(state.scratch, foe, rank, way_left(foe) - taunt * LARGEST)
    else:
        offer(state.scratch, foe, rank, -clamp(foe.stats[Stat.TAUNT], -WHOLE, WHOLE) * LARGEST - foe.order)


def _preference_rank(foe: Unit, prefer: Preference) -> int:
    if prefer == Preference.FLYING:
        return -int(foe.flying)
    if prefer == Preference.LOWEST_DEFENCE:
        return foe.stats[Stat.DEFENCE]
    if prefer == Preference.HIGHEST_DEFENCE:
        return -foe.stats[Stat.DEFENCE]
    if prefer == Preference.LOWEST_HEALTH:
        return foe.health
    if prefer == Preference.HIGHEST_HEALTH:
        return -foe.health
    if prefer == Preference.HIGHEST_ATTACK:
        return -foe.stats[Stat.ATTACK]
    return -foe.stats[Stat.MASS] if prefer == Preference.HEAVIEST else 0


def is_hurt(unit: Unit) -> bool:
    return (
        is_standing(unit)
        and unit.health < unit.stats[Stat.HEALTH]
        and not has_status(unit, Status.UNHEALABLE)
    )


def aim(state: State, unit: Unit, attack: AttackRow, of_skill: bool, count: int) -> None:
    """Puts the attack's best targets in `aimed`. A medic's are the hurt allies with the least health."""
    kit = kit_of(state, unit)
    readings = kit.skill_aim if of_skill or unit.skill_running else kit.aim
    cause = asking(state, unit, NONE)
    if attack.damage == DamageType.HEAL:
        for slot in allies_of(state, unit):
            ally = state.live.units[slot]
            needs_it = is_hurt(ally) or (
                readings.sieves > 0 and is_standing(ally) and not has_status(ally, Status.UNHEALABLE)
            )
            if (
                needs_it
                and in_range(state, unit, ally, of_skill)
                and meets_all(state, unit, readings, cause, slot)
            ):
                offer_ally(state, ally)
    else:
        ranged = attack.ranged or attack.damage == DamageType.NONE
        for slot in foes_of(state, unit):
            foe = state.live.units[slot]
            is_seen = (
                is_standing(foe) and in_range(state, unit, foe, of_skill) and can_aim_at(unit, foe, ranged)
            )
            if is_seen and meets_all(state, unit, readings, cause, slot):
                offer_foe(state, unit, foe, attack.prefer)
    if readings.ordered:
        rank_anew(state, unit, readings, cause)
    choose(state.scratch, count, state.scratch.aimed)


def offer_ally(state: State, ally: Unit) -> None:
    share = health_share(state, ally)
    offer(state.scratch, ally, share, share)


def rank_anew(state: State, holder: Unit, readings: Readings, cause: Signal) -> None:
    """Ranks the candidates by the measure of an order. Their tiebreaks stay."""
    order = state.fixed.readings[readings.first + readings.gates + readings.sieves + readings.scales]
    for candidate in state.scratch.candidates:
        candidate.rank = order.by * read(state, holder, order, cause, candidate.slot)

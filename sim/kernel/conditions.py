"""The conditions of abilities."""

from sim.kernel.codes import Condition, Rank, Status
from sim.kernel.fixed import Ability
from sim.kernel.ground import column_of, row_of
from sim.kernel.limits import LARGEST, MILLI, NONE, SECOND
from sim.kernel.live import Unit
from sim.kernel.numbers import clamp
from sim.kernel.queries import (
    allies_of,
    foes_of,
    has_status,
    health_share,
    is_concealed,
    is_engaged,
    is_standing,
    kit_of,
    layers_of,
    now,
)
from sim.kernel.ranges import in_range
from sim.kernel.state import State


def is_enabled(holder: Unit, ability: Ability, skilled: bool) -> bool:
    if ability.in_skill and not skilled:
        return False
    return not (ability.silenceable and has_status(holder, Status.SILENCE))


def amount_of(state: State, holder: Unit, ability: Ability) -> int:
    """With its live layers, in thousandths."""
    if ability.per_layer == 0:
        return ability.amount
    layers = min(layers_of(state, holder.player, ability.bond), 1_000_000)
    return clamp(ability.amount + ability.per_layer * layers, -LARGEST, LARGEST)


def is_about_other(ability: Ability) -> bool:
    return ability.when >= Condition.OTHER_HEALTH_BELOW


def holds(state: State, holder: Unit, ability: Ability, other: int, skilled: bool) -> bool:
    if ability.when == Condition.ALWAYS:
        return True
    if is_about_other(ability):
        return other != NONE and _holds_of_other(state, holder, ability, state.live.units[other])
    return _holds_of_holder(state, holder, ability, skilled)


def _holds_of_holder(state: State, holder: Unit, ability: Ability, skilled: bool) -> bool:
    when = ability.when
    if when == Condition.HEALTH_BELOW:
        return health_share(state, holder) < ability.threshold
    if when == Condition.HEALTH_ABOVE:
        return health_share(state, holder) >= ability.threshold
    if when == Condition.BLOCKING:
        return is_engaged(holder)
    if when == Condition.NOT_BLOCKING:
        return not is_engaged(holder)
    if when == Condition.SKILL_RUNNING:
        return skilled
    if when == Condition.SKILL_IDLE:
        return not skilled
    if when == Condition.ALONE:
        return _neighbours(state, holder) == 0
    if when == Condition.NEIGHBOURS_AT_LEAST:
        return _neighbours(state, holder) * MILLI >= ability.threshold
    if when == Condition.FOES_IN_RANGE_AT_LEAST:
        return _foes_in_range(state, holder) * MILLI >= ability.threshold
    if when == Condition.LAYERS_AT_LEAST:
        return layers_of(state, holder.player, ability.bond) * MILLI >= ability.threshold
    if when == Condition.AFTER_SECONDS:
        return (now(state) - holder.deployed_tick) * MILLI >= ability.threshold * SECOND
    return holder.phase * MILLI == ability.threshold


def _holds_of_other(state: State, holder: Unit, ability: Ability, other: Unit) -> bool:
    when = ability.when
    if when == Condition.OTHER_HEALTH_BELOW:
        return health_share(state, other) < ability.threshold
    if when == Condition.OTHER_HEALTH_ABOVE:
        return health_share(state, other) >= ability.threshold
    if when == Condition.OTHER_BLOCKED:
        return is_engaged(other)
    if when == Condition.OTHER_FLYING:
        return other.flying
    if when == Condition.OTHER_ELITE:
        return kit_of(state, other).rank != Rank.NORMAL
    if when == Condition.OTHER_HAS_STATUS:
        return has_status(other, ability.when_status)
    return in_range(state, holder, other, False)


def _neighbours(state: State, holder: Unit) -> int:
    count = 0
    for slot in allies_of(state, holder):
        ally = state.live.units[slot]
        rows = abs(row_of(ally.tile) - row_of(holder.tile))
        columns = abs(column_of(ally.tile) - column_of(holder.tile))
        count += int(is_standing(ally) and rows + columns == 1)
    return count


def _foes_in_range(state: State, holder: Unit) -> int:
    count = 0
    for slot in foes_of(state, holder):
        foe = state.live.units[slot]
        count += int(is_standing(foe) and not is_concealed(foe) and in_range(state, holder, foe, False))
    return count

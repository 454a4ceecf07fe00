"""Whether an ability's requirements hold, and what its scales add."""

from sim.kernel.codes import Basis, Role, Scaled, Stat, Status, Subject, Trigger
from sim.kernel.fixed import AbilityRow, ReadingRow, Readings
from sim.kernel.limits import LARGEST, MILLI, NONE
from sim.kernel.live import Unit
from sim.kernel.measures import measure_of
from sim.kernel.numbers import clamp, portion
from sim.kernel.queries import has_status, layers_of
from sim.kernel.state import Signal, State

ABSENT = -(1 << 62)  # the measure of a unit that is not there: below every bound


def own_cause(cause: Signal, trigger: Trigger, holder: Unit, other: int, amount: int) -> Signal:
    """Fills in a cause that is the holder's own."""
    cause.trigger = trigger
    cause.holder = cause.actor = holder.slot
    cause.other = other
    cause.amount = amount
    cause.detail = NONE
    cause.muted = 0
    cause.skilled = holder.skill_running
    return cause


def asking(state: State, holder: Unit, other: int) -> Signal:
    """The cause of a passive or an attack. Valid until the next call."""
    return own_cause(state.scratch.asking, Trigger.PASSIVE, holder, other, 0)


def is_enabled(holder: Unit, ability: AbilityRow, skilled: bool) -> bool:
    if ability.in_skill and not skilled:
        return False
    return not (ability.silenceable and has_status(holder, Status.SILENCE))


def read(state: State, holder: Unit, reading: ReadingRow, cause: Signal, target: int) -> int:
    slot = _subject(state, holder, reading.subject, cause, target)
    return ABSENT if slot == NONE else measure_of(state, holder, reading, cause, state.live.units[slot])


def _subject(state: State, holder: Unit, subject: Subject, cause: Signal, target: int) -> int:
    """Where the trigger has no other unit, the target stands for it."""
    if subject == Subject.SELF:
        return holder.slot
    if subject == Subject.OTHER:
        return target if cause.other == NONE else cause.other
    if subject == Subject.TARGET:
        return target
    if subject == Subject.BLOCKER:
        return NONE if target == NONE else state.live.units[target].blocker
    if subject == Subject.PREVIOUS:
        return _deployed_before(state, holder)
    return cause.actor if subject == Subject.ACTOR else holder.owner


def _deployed_before(state: State, holder: Unit) -> int:
    previous = NONE
    order = NONE
    for slot in state.live.defenders:
        unit = state.live.units[slot]
        if unit.role == Role.PLACED and unit.owner == NONE and order < unit.order < holder.order:
            previous = slot
            order = unit.order
    return previous


def all_hold(state: State, holder: Unit, first: int, count: int, cause: Signal, target: int) -> bool:
    """That many requirements, of which those joined by `either` count as one."""
    holds = True
    for index in range(first, first + count):
        reading = state.fixed.readings[index]
        if not holds and not reading.either:
            return False
        if not holds or not reading.either:
            holds = reading.low <= read(state, holder, reading, cause, target) < reading.high
    return holds


def sifts_targets(ability: AbilityRow, cause: Signal) -> bool:
    """Where the trigger has no other unit, requirements about it are asked of each target."""
    return cause.other == NONE and ability.about_other


def passes_gates(state: State, holder: Unit, ability: AbilityRow, cause: Signal) -> bool:
    readings = ability.readings
    if readings.gates == 0 or sifts_targets(ability, cause):
        return True
    return all_hold(state, holder, readings.first, readings.gates, cause, NONE)


def meets_all(state: State, holder: Unit, readings: Readings, cause: Signal, target: int) -> bool:
    count = readings.gates + readings.sieves
    return count == 0 or all_hold(state, holder, readings.first, count, cause, target)


def added(state: State, holder: Unit, ability: AbilityRow, scaled: Scaled, cause: Signal, target: int) -> int:
    """What its scales add to one of its numbers."""
    return (
        0 if ability.readings.scales == 0 else _sum_of_scales(state, holder, ability, scaled, cause, target)
    )


def _sum_of_scales(
    state: State, holder: Unit, ability: AbilityRow, scaled: Scaled, cause: Signal, target: int
) -> int:
    readings = ability.readings
    first = readings.first + readings.gates + readings.sieves
    total = 0
    for index in range(first, first + readings.scales):
        scale = state.fixed.readings[index]
        if scale.changes == scaled:
            units = clamp(read(state, holder, scale, cause, target), scale.low, scale.high) - scale.low
            size = portion(
                min(units // scale.step, LARGEST) * MILLI if scale.step > 0 else units, abs(scale.by)
            )
            total += size if scale.by > 0 else -size
    return total


def amount_of(state: State, holder: Unit, ability: AbilityRow, cause: Signal, target: int) -> int:
    """With its live layers and its scales, in thousandths."""
    if ability.per_layer == 0 and ability.readings.scales == 0:
        return ability.amount
    layers = min(layers_of(state, holder.player, ability.bond), 1_000_000)
    scaled = added(state, holder, ability, Scaled.AMOUNT, cause, target)
    return clamp(ability.amount + ability.per_layer * layers + scaled, -LARGEST, LARGEST)


def share_of(holder: Unit, ability: AbilityRow, cause: Signal, target: Unit, attack: int, amount: int) -> int:
    """That percentage of the ability's basis, with its sign. `attack` is the holder's."""
    size = abs(amount)
    if ability.basis == Basis.FLAT:
        size //= MILLI
    elif ability.basis == Basis.ATTACK:
        size = portion(attack, size)
    elif ability.basis == Basis.EVENT or ability.basis == Basis.EVENT_SPLIT:
        size = portion(cause.amount, size)
    elif ability.basis == Basis.TARGET_HEALTH:
        size = portion(target.stats[Stat.HEALTH], size)
    else:
        size = portion(holder.stats[Stat.DEFENCE if ability.basis == Basis.DEFENCE else Stat.HEALTH], size)
    return size if amount > 0 else -size

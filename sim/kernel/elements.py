"""Elemental gauges and their bursts."""

from sim.kernel.buffs import absorb, add_modifier
from sim.kernel.codes import BuffKind, DamageType, Element, EventKind, Mode, Stat, Status, Trigger
from sim.kernel.damage import deal_plain
from sim.kernel.events import show
from sim.kernel.limits import NONE
from sim.kernel.live import Unit
from sim.kernel.numbers import portion
from sim.kernel.queries import has_status, is_standing, now
from sim.kernel.signals import signal_about
from sim.kernel.state import State
from sim.kernel.stats import stat_against
from sim.kernel.statuses import add_poison, add_status


def fill_gauge(state: State, source: Unit, target: Unit, element: Element, amount: int) -> None:
    if not is_standing(target) or has_status(target, Status.INVULNERABLE):
        return
    if target.gauge_rest_at[element] > now(state):
        return
    amount = portion(amount, stat_against(state, source, Stat.ELEMENT_DEALT, target.slot))
    amount = absorb(state, target, BuffKind.WARD, portion(amount, target.stats[Stat.ELEMENT_TAKEN]))
    signal_about(state, Trigger.ELEMENT, target, source.slot, amount, element, target.skill_running)
    target.gauges[element] += amount
    if target.gauges[element] >= state.fixed.rules.gauge_size:
        target.gauges[element] = 0
        target.gauge_rest_at[element] = now(state) + state.fixed.rules.gauge_rest
        show(state, EventKind.BURST, target.slot, source.slot, 0, element)
        signal_about(state, Trigger.BURST, target, source.slot, 0, element, target.skill_running)
        _burst(state, source, target, element)


def soothe(unit: Unit, amount: int) -> None:
    for element in range(len(unit.gauges)):
        unit.gauges[element] = max(0, unit.gauges[element] - amount)


def _burst(state: State, source: Unit, target: Unit, element: Element) -> None:
    rules = state.fixed.rules
    origin = state.scratch.origin
    origin.clear()
    origin.key = -1 - element
    origin.lender = NONE
    ticks = max(1, rules.burst_seconds)
    if element == Element.NEURAL:
        deal_plain(state, source.slot, target, DamageType.TRUE, rules.neural_damage, False)
        add_status(state, target, origin, Status.STUN, 0, max(1, rules.neural_stun))
    elif element == Element.BURN:
        deal_plain(state, source.slot, target, DamageType.ARTS, rules.burn_damage, False)
        add_modifier(state, target, origin, Stat.RESIST, Mode.FLAT, -rules.burn_resist, ticks, 1)
    elif element == Element.EROSION:
        deal_plain(state, source.slot, target, DamageType.PHYSICAL, rules.erosion_damage, False)
        add_modifier(state, target, origin, Stat.DEFENCE, Mode.FLAT, -rules.erosion_defence, ticks, 1)
    else:
        add_poison(state, target, origin, rules.decay_damage, DamageType.ARTS, ticks, source.credit)
        add_status(state, target, origin, Status.SILENCE, 0, ticks)

"""Elemental gauges and their bursts."""

from sim.kernel.buffs import add_modifier
from sim.kernel.codes import DamageType, Element, EventKind, Mode, Stat, Status
from sim.kernel.damage import deal_plain
from sim.kernel.events import show
from sim.kernel.live import Unit
from sim.kernel.queries import has_status, is_standing, now
from sim.kernel.state import State
from sim.kernel.statuses import add_poison, add_status


def fill_gauge(state: State, source: Unit, target: Unit, element: Element, amount: int) -> None:
    if not is_standing(target) or has_status(target, Status.INVULNERABLE):
        return
    if target.gauge_rest_at[element] > now(state):
        return
    target.gauges[element] += amount
    if target.gauges[element] >= state.fixed.rules.gauge_size:
        target.gauges[element] = 0
        target.gauge_rest_at[element] = now(state) + state.fixed.rules.gauge_rest
        show(state, EventKind.BURST, target.slot, source.slot, 0, element)
        _burst(state, source, target, element)


def _burst(state: State, source: Unit, target: Unit, element: Element) -> None:
    rules = state.fixed.rules
    key = -1 - element
    ticks = max(1, rules.burst_seconds)
    if element == Element.NEURAL:
        deal_plain(state, source.slot, target, DamageType.TRUE, rules.neural_damage)
        add_status(state, target, key, Status.STUN, 0, max(1, rules.neural_stun))
    elif element == Element.BURN:
        deal_plain(state, source.slot, target, DamageType.ARTS, rules.burn_damage)
        add_modifier(state, target, key, Stat.RESIST, Mode.FLAT, -rules.burn_resist, ticks, 1)
    elif element == Element.EROSION:
        deal_plain(state, source.slot, target, DamageType.PHYSICAL, rules.erosion_damage)
        add_modifier(state, target, key, Stat.DEFENCE, Mode.FLAT, -rules.erosion_defence, ticks, 1)
    else:
        add_poison(state, target, key, rules.decay_damage, DamageType.ARTS, ticks, source.credit)
        add_status(state, target, key, Status.SILENCE, 0, ticks)

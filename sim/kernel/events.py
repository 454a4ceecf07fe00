"""The event stream for viewers: a ring that the rules write and never read."""

from sim.kernel.codes import EventKind
from sim.kernel.limits import MAX_EVENTS, NONE
from sim.kernel.queries import now
from sim.kernel.state import State


def show(state: State, kind: EventKind, unit: int, other: int, amount: int, detail: int) -> None:
    """`unit` and `other` are slots, or NONE."""
    view = state.view
    event = view.events[view.events_written % MAX_EVENTS] if view.events.full else view.events.add()
    view.events_written += 1
    event.tick = now(state)
    event.kind = kind
    event.unit = NONE if unit == NONE else state.live.units[unit].id
    event.other = NONE if other == NONE else state.live.units[other].id
    event.amount = amount
    event.detail = detail

"""Who holds whom."""

from sim.kernel.codes import Stat, Status, Trigger
from sim.kernel.limits import NONE
from sim.kernel.live import Unit
from sim.kernel.queries import gap_squared, is_enemy, is_helpless, is_on_map, kit_of
from sim.kernel.signals import poll_soon, tell
from sim.kernel.state import State

ELUSIVE = 1 << Status.UNBLOCKABLE | 1 << Status.SLEEP | 1 << Status.FEAR


def _is_blockable(enemy: Unit) -> bool:
    return is_on_map(enemy) and not enemy.flying and not enemy.huge and enemy.statuses & ELUSIVE == 0


def _capacity(defender: Unit) -> int:
    return defender.stats[Stat.BLOCK] if is_on_map(defender) and not is_helpless(defender) else 0


def seek_blocker(state: State, enemy: Unit) -> None:
    """The nearest defender with room, within the block radius, takes hold of it."""
    guards = state.scratch.cells[enemy.tile].guards & state.live.with_room
    if guards == 0 or not _is_blockable(enemy):
        return
    nearest = state.fixed.rules.block_radius * state.fixed.rules.block_radius + 1
    for slot in state.live.defenders:
        defender = state.live.units[slot]
        can_hold = (
            defender.bit & guards != 0 and defender.stats[Stat.BLOCK] >= kit_of(state, enemy).least_block
        )
        if can_hold and gap_squared(enemy, defender) < nearest:
            nearest = gap_squared(enemy, defender)
            enemy.blocker = slot
    if enemy.blocker != NONE:
        blocker = state.live.units[enemy.blocker]
        _count(state, blocker, enemy, 1)
        tell(state, Trigger.BLOCK, blocker, enemy.slot)
        tell(state, Trigger.BLOCK, enemy, blocker.slot)


def release(state: State, enemy: Unit) -> None:
    if enemy.blocker != NONE:
        _count(state, state.live.units[enemy.blocker], enemy, -1)
        enemy.blocker = NONE


def check_blocks(state: State, unit: Unit) -> None:
    """Ends the blocks that it can no longer be part of. A defender lets its newest enemies go first."""
    if is_enemy(unit):
        if not _is_blockable(unit):
            release(state, unit)
        return
    index = len(state.live.enemies)
    while unit.holding > _capacity(unit):
        index -= 1
        enemy = state.live.units[state.live.enemies[index]]
        if enemy.blocker == unit.slot:
            release(state, enemy)
    _mark_room(state, unit)


def _count(state: State, blocker: Unit, enemy: Unit, change: int) -> None:
    blocker.holding += change
    _mark_room(state, blocker)
    poll_soon(state, blocker)
    poll_soon(state, enemy)


def _mark_room(state: State, defender: Unit) -> None:
    state.live.with_room &= ~defender.bit
    if defender.holding < _capacity(defender):
        state.live.with_room |= defender.bit

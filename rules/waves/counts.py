"""The count rule: how many of an enemy are worth one template action."""

import struct

from rules.pack.world import CountRule, Enemy, PowerWeights, Slot


def power(weights: PowerWeights, health: float, attack: float, defence: float, resist: float) -> float:
    return (
        health * weights.health
        + attack * weights.attack
        + defence * weights.defence
        + resist * weights.resist
    )


def replaced_count(rule: CountRule, slot: Slot, count: int, enemy: Enemy) -> int:
    worth, stats, enemy_power = rule.slots[slot], enemy.stats, enemy.power
    if enemy_power is None:
        enemy_power = power(rule.weights, stats.health, stats.attack, stats.defence, stats.resist)
    budget = _single(_single(count * worth.power) / _single(worth.effectiveness))
    each = _single(_single(enemy_power) / _single(enemy.effectiveness))
    if budget >= each * rule.most:
        return rule.most
    return max(rule.fewest, round(_single(budget / each)))  # a half goes to the even number


def _single(number: float) -> float:
    """The rule is defined in single precision, which decides the ratios that lie near a half."""
    rounded: float = struct.unpack("<f", struct.pack("<f", number))[0]
    return rounded

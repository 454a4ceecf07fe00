"""A character's stats at a level, and what potential and modules add to them."""

from collections import Counter
from collections.abc import Iterable

from rules.importer.descriptions import plain
from rules.importer.fighters.tables import Character, Growth
from rules.pack.roster import Potential, StatBonus
from sim.kits import Stats

# By the names that modules use. Potentials use the same in capitals.
BONUSES = {
    "max_hp": "health",
    "atk": "attack",
    "def": "defence",
    "magic_resistance": "resist",
    "attack_speed": "attack_speed",
    "block_cnt": "block",
    "cost": "cost",
    "respawn_time": "redeploy",
}


def stats_at(character: Character, growth: Growth) -> Stats:
    """On the line between the two key frames around its level."""
    frames = character.phase(growth).attributes_key_frames
    low = next((frame for frame in reversed(frames) if frame.level <= growth.char_level), frames[0])
    high = next((frame for frame in frames if frame.level >= growth.char_level), frames[-1])
    share = (growth.char_level - low.level) / (high.level - low.level) if high.level > low.level else 0

    def value(name: str) -> float:
        start: float = getattr(low.data, name)
        end: float = getattr(high.data, name)
        return start + (end - start) * share

    return Stats(
        health=max(1, round(value("max_hp"))),
        attack=round(value("atk")),
        defence=round(value("defence")),
        resist=round(value("magic_resistance")),
        interval=round(value("base_attack_time"), 3) or 1,
        attack_speed=round(value("attack_speed")),
        block=round(value("block_cnt")),
        cost=round(value("cost")),
        redeploy=round(value("respawn_time")),
        taunt=round(value("taunt_level")),
        regeneration=round(value("hp_recovery_per_sec")),
    )


def bonus_of(amounts: Iterable[tuple[str, float]]) -> StatBonus:
    total: Counter[str] = Counter()
    for name, amount in amounts:
        if name in BONUSES:
            total[BONUSES[name]] += round(amount)
    return StatBonus(**total)


def potentials_of(character: Character) -> tuple[Potential, ...]:
    """Level 1 adds nothing."""
    levels = [Potential(text="")]
    for rank in character.potential_ranks or ():
        modifiers = (rank.buff and rank.buff.attributes.attribute_modifiers) or ()
        bonus = bonus_of((str(each.attribute_type).lower(), each.value) for each in modifiers)
        levels.append(Potential(text=plain(rank.description), bonus=bonus))
    return tuple(levels)

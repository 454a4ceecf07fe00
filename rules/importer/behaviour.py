"""Abilities for official enemies.

The game keeps behaviour in code that the tables lack. So an enemy gets the behaviour of its type,
with its own figures where its talent blackboard has them.
"""

from collections.abc import Iterator

from rules.importer.tables import EnemyRecord, blackboard_values
from rules.pack.world import EnemyType
from sim.abilities import (
    Ability,
    Basis,
    Condition,
    DamageType,
    Effect,
    Element,
    Mode,
    Stat,
    Status,
    Target,
    Trigger,
)

# Where the tables give no figure. Shares are of 1, as in the tables.
GAUGE_SHARE = 0.2
POISON_PERCENT = 15
POISON_SECONDS = 5
REVIVE_SECONDS = 10
REFLECTED_RESIST = 70
AURA_RADIUS = 1.5
PHASE_SHARE = 0.5
PHASE_ATTACK_PERCENT = 20

# What only an enemy's description tells, in the Chinese and the English tables.
_ELEMENT_WORDS = {
    Element.BURN: ("灼燃", "burn"),
    Element.EROSION: ("侵蚀", "corrosion"),
    Element.DECAY: ("凋亡", "necrosis"),
}
ARTS_WORDS = ("法术伤害", "法术攻击", "arts damage")
_UNBLOCKABLE_WORDS = ("无法被阻挡", "cannot be blocked")


class Talents:
    """An enemy's talent blackboard, which remembers the keys that were used."""

    def __init__(self, record: EnemyRecord) -> None:
        self.values = blackboard_values(record.talent_blackboard)
        self.unused = set(self.values)

    def number(self, ending: str, default: float = 0) -> float:
        value = self._find(ending)
        return value if isinstance(value, float) and value > 0 else default

    def text(self, ending: str) -> str | None:
        value = self._find(ending)
        return value if isinstance(value, str) else None

    def _find(self, ending: str) -> float | str | None:
        key = next((key for key in self.values if key.endswith(ending)), "")
        self.unused.discard(key)
        return self.values.get(key)


def mentions(record: EnemyRecord, words: tuple[str, ...]) -> bool:
    return any(word in record.description.lower() for word in words)


def type_abilities(
    kind: EnemyType, record: EnemyRecord, talents: Talents, counts_hits: bool
) -> Iterator[Ability]:
    """An enemy that splits names its offspring by the official key."""
    if mentions(record, _UNBLOCKABLE_WORDS) and counts_hits:
        yield Ability(effect=Effect.STATUS, status=Status.UNBLOCKABLE)
    if child := talents.text("deadspawn.enemy_key"):
        yield Ability(
            on=Trigger.DEATH, effect=Effect.SUMMON, kit=child, amount=talents.number("deadspawn.cnt", 1)
        )
    elif kind is EnemyType.TIMES and not counts_hits:
        seconds = talents.number("revive[trigger].interval", REVIVE_SECONDS)
        yield Ability(on=Trigger.FATAL, effect=Effect.REVIVE, amount=100, seconds=seconds, limit=1)
    if kind is EnemyType.ELEMENT:
        yield _gauge(record, talents)
    elif kind is EnemyType.DOT:
        yield _poison(talents)
    elif kind is EnemyType.INVISIBLE:
        yield Ability(effect=Effect.STATUS, status=Status.STEALTH)
    elif kind is EnemyType.REFLECTION:
        resist = talents.number("refracting.magic_resistance", REFLECTED_RESIST)
        yield Ability(effect=Effect.MODIFY, stat=Stat.RESIST, mode=Mode.FLAT, amount=resist, silenceable=True)


def _gauge(record: EnemyRecord, talents: Talents) -> Ability:
    named = (element for element, words in _ELEMENT_WORDS.items() if mentions(record, words))
    attacks = record.apply_way != "NONE"
    return Ability(
        on=Trigger.HIT if attacks else Trigger.INTERVAL,
        period=0 if attacks else max(record.attributes.base_attack_time, 1),
        target=Target.OTHER if attacks else Target.FOES_NEAR,
        radius=0 if attacks else AURA_RADIUS,
        effect=Effect.ELEMENT,
        element=next(named, Element.NEURAL),
        amount=round(100 * talents.number("ep_damage_ratio", GAUGE_SHARE), 3),
    )


def _poison(talents: Talents) -> Ability:
    if cloud := talents.number("polluted_damage_low"):
        return Ability(
            on=Trigger.DEATH,
            target=Target.FOES_NEAR,
            radius=talents.number("projectile_range", AURA_RADIUS),
            effect=Effect.STATUS,
            status=Status.POISON,
            damage=DamageType.TRUE,
            basis=Basis.FLAT,
            amount=cloud,
            seconds=talents.number("projectile_life_time", POISON_SECONDS),
        )
    bleeding = talents.number("bleeding_damage")
    return Ability(
        on=Trigger.HIT,
        target=Target.OTHER,
        effect=Effect.STATUS,
        status=Status.POISON,
        damage=DamageType.ARTS,
        basis=Basis.FLAT if bleeding else Basis.ATTACK,
        amount=bleeding or POISON_PERCENT,
        seconds=talents.number("attack@duration", POISON_SECONDS),
    )


def phase_abilities(talents: Talents) -> Iterator[Ability]:
    """A leader enters a phase at each share of health that its talents name, and hits harder in each."""
    named = [talents.number(key) for key in talents.values if key.endswith("hp_ratio")]
    shares = sorted({share for share in named if 0 < share < 1}, reverse=True) or [PHASE_SHARE]
    for phase, share in enumerate(shares, 1):
        yield Ability(
            on=Trigger.INTERVAL,
            period=1,
            when=Condition.HEALTH_BELOW,
            threshold=round(100 * share, 3),
            limit=1,
            effect=Effect.PHASE,
            amount=phase,
        )
        yield Ability(
            when=Condition.PHASE_IS,
            threshold=phase,
            effect=Effect.MODIFY,
            stat=Stat.ATTACK,
            amount=phase * PHASE_ATTACK_PERCENT,
        )

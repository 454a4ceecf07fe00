"""The most that a spec's abilities can bring forth: offspring, coins and layers. Never too little."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from sim.abilities import Ability, Actor, Effect, Target, Trigger
from sim.kits import Kit
from sim.spec import TICKS_PER_SECOND, BattleSpec, PlayerSpec

UNLIMITED = 2**40  # above any count or sum that the kernel can hold


def abilities_of(kit: Kit) -> tuple[Ability, ...]:
    return kit.abilities + (kit.skill.abilities if kit.skill else ())


def _most(ability: Ability, spec: BattleSpec, *, dies_once: bool = False) -> int:
    """The sum of all the amounts of one holder's ability."""
    if ability.per_layer or ability.scales or ability.target not in (Target.SELF, Target.OTHER):
        return UNLIMITED
    times = ability.limit or UNLIMITED
    is_once = ability.on is Trigger.BATTLE_START or (dies_once and ability.on is Trigger.DEATH)
    if is_once and ability.by is Actor.SELF:
        times = 1
    elif ability.on is Trigger.INTERVAL and spec.time_limit:
        times = min(times, spec.time_limit // max(1, int(ability.period * TICKS_PER_SECOND)) + 1)
    return min(UNLIMITED, times * max(1, math.ceil(ability.amount)))


def offspring(spec: BattleSpec, key: str) -> Counter[str]:
    """How many of each kit one enemy can give rise to, over all generations."""
    family = _family(spec, [key])
    born: Counter[str] = Counter()
    generation = Counter({key: 1})
    for _ in family:
        children: Counter[str] = Counter()
        for parent, count in generation.items():
            for child, ability in _summons(abilities_of(spec.kits[parent])):
                children[child] += min(UNLIMITED, count * _most(ability, spec, dies_once=True))
        born += children
        generation = children
    # A generation beyond the number of kits means that the line has a loop.
    for endless in _family(spec, generation):
        born[endless] = UNLIMITED
    return born


def may_expire(spec: BattleSpec) -> bool:
    """Whether an enemy can be summoned for a time, after which it is neither a kill nor a leak."""
    enemies = _family(spec, {spawn.kit for spawn in spec.spawns})
    return any(ability.seconds for key in enemies for _, ability in _summons(abilities_of(spec.kits[key])))


def may_withdraw(spec: BattleSpec) -> bool:
    """Whether an ability can take any enemy off the map, which is neither a kill nor a leak."""
    held = [ability for player in spec.players for ability in player.abilities]
    held += [
        ability for player in spec.players for unit in player.units for ability in abilities_of(unit.kit)
    ]
    held = [ability for ability in held if ability.target not in (Target.SELF, Target.OWNER, Target.SUMMONS)]
    held += [ability for kit in spec.kits.values() for ability in abilities_of(kit)]
    return any(ability.effect is Effect.WITHDRAW for ability in held)


def most_gained(spec: BattleSpec, player: PlayerSpec, effect: Effect, bond: str | None = None) -> int:
    """The coins, or the layers of one bond, that abilities can give this player."""

    def gives(ability: Ability) -> bool:
        return ability.effect is effect and bond in (None, ability.bond)

    if any(gives(ability) for kit in spec.kits.values() for ability in abilities_of(kit)):
        return UNLIMITED  # from units made in battle, of which there may be any number
    held = [*player.abilities, *(ability for unit in player.units for ability in abilities_of(unit.kit))]
    return sum(_most(ability, spec) for ability in held if gives(ability))


def _summons(abilities: Iterable[Ability]) -> Iterator[tuple[str, Ability]]:
    return (
        (ability.kit, ability) for ability in abilities if ability.effect is Effect.SUMMON and ability.kit
    )


def _family(spec: BattleSpec, keys: Iterable[str]) -> list[str]:
    family = list(keys)
    for key in family:  # grows as it goes, by each of the spec's kits once at most
        children = dict(_summons(abilities_of(spec.kits[key])))
        family += [child for child in children if child not in family]
    return family

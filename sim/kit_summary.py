"""What a kit's abilities come to as a whole, which spares the kernel most searches of them."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple

from sim.abilities import OPPONENT, Ability, Actor, Effect, Measure, Mode, Subject, Trigger
from sim.kernel import codes
from sim.kernel.limits import MAX_PASSIVES
from sim.rows import words

# Of the holder itself, these change only together with a refresh of its stats.
_REFRESHED = {
    *(Measure.LAYERS, Measure.MARK, Measure.ANY_MARK, Measure.PHASE, Measure.SKILL_RUNNING, Measure.TAG),
    *(Measure.CHARGING, Measure.TERRAIN, Measure.LOW_NEIGHBOURS, Measure.LOW_IN_RANGE),
}
# And the kernel notes when these may have.
_NOTED = {Measure.HEALTH, Measure.BLOCKING}


class _Share(NamedTuple):
    """One ability's share in a kit's fields from `constant` to `lends`. The first four are its own bit."""

    constant: bool = False
    asked: bool = False
    auras: bool = False
    watched: bool = False
    triggers: int = 0
    overhears: int = 0
    versus: int = 0
    restless: bool = False
    scaled: bool = False
    reads_marks: bool = False
    converts: bool = False
    lends: bool = False


def summary(triggered: list[Ability], passives: list[Ability]) -> bytes:
    """With more passives than a kit can hold, the spec is refused later."""
    totals = [0] * len(_Share._fields)
    for place, ability in enumerate([*passives[:MAX_PASSIVES], *triggered]):
        for field, value in _share(ability):
            totals[field] |= value << place if field < 4 else value
    return words(*totals)


def bits(numbering: type[IntEnum], members: Iterable[StrEnum]) -> int:
    return sum(1 << numbering[member.name] for member in set(members))


@lru_cache(maxsize=16384)
def _share(ability: Ability) -> list[tuple[int, int]]:
    """The fields that are not zero."""
    if ability.on is not Trigger.PASSIVE:
        trigger = bits(codes.Trigger, [ability.on])
        share = _Share(
            triggers=0 if ability.by in (Actor.ALLY, Actor.FOE) else trigger,
            overhears=0 if ability.by is Actor.SELF else trigger,
        )
    else:
        share = _Share(auras=True) if ability.is_aura else _on_holder(ability)
    return [
        (field, int(value))
        for field, value in enumerate(share._replace(lends=ability.until_skill_ends))
        if value
    ]


def _on_holder(ability: Ability) -> _Share:
    readings = [each for each in ability.readings if each.of not in OPPONENT]
    watched = [each for each in readings if each.of is not Subject.SELF or each.measure not in _REFRESHED]
    is_share = ability.mode is Mode.SHARE
    is_asked = bool(ability.tag or ability.requirements)
    return _Share(
        constant=not is_asked,
        asked=is_asked,
        watched=is_share or bool(watched),
        versus=bits(codes.Stat, [ability.stat]) if ability.stat and ability.is_about_opponent else 0,
        restless=is_share
        or any(each.of is not Subject.SELF or each.measure not in _NOTED for each in watched),
        scaled=is_share or bool(watched and ability.scales),
        reads_marks=any(each.measure in (Measure.MARK, Measure.ANY_MARK) for each in readings),
        converts=ability.effect is Effect.CONVERT,
    )

"""Kits and abilities as rows of the kernel's tables, up to the names that each spec numbers for itself."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from sim.abilities import (
    Ability,
    Effect,
    Follows,
    Measure,
    Mode,
    Order,
    Reading,
    Requirement,
    Scale,
    Scaled,
    Stat,
    Status,
    Subject,
    Trigger,
)
from sim.grid import RangePicture
from sim.kernel import codes, fixed
from sim.kernel.limits import LARGEST, MILLI, NONE, SECOND, TILE, WHOLE
from sim.kernel.records import fields_of
from sim.kit_summary import bits, summary
from sim.kits import Attack, Kit, Stats
from sim.rows import SpecError, row, scaled, words

UNBOUNDED = 1 << 60
# The enum that a measure's `name` is a word of. Tags and bonds are numbered by each spec.
NAMED_BY: dict[Measure, type[IntEnum]] = {
    Measure.EVENT_DAMAGE: codes.DamageType,
    Measure.EVENT_STATUS: codes.Status,
    Measure.EVENT_ELEMENT: codes.Element,
    Measure.CHARGING: codes.Charging,
    Measure.STAT: codes.Stat,
    Measure.STATUS: codes.Status,
    Measure.TERRAIN: codes.Terrain,
    Measure.BURST: codes.Element,
}
BOND_MEASURES = (Measure.LAYERS, Measure.EVENT_BOND)
MARK_MEASURES = (Measure.MARK, Measure.ANY_MARK)
# They start at zero, where a percentage could only mean points.
_CHANCES = (
    Stat.DODGE,
    Stat.PHYSICAL_DODGE,
    Stat.ARTS_DODGE,
    Stat.MISS,
    Stat.IGNORE_DEFENCE,
    Stat.IGNORE_RESIST,
)
_UNITS = {
    Scaled.AMOUNT: MILLI,
    Scaled.SECONDS: SECOND,
    Scaled.RADIUS: TILE,
    Scaled.CAP: MILLI,
    Scaled.DELAY: SECOND,
}
_FROM_NAME = 8  # an ability's last fields
_NO_NAMES = words(0, 0, 0, 0, NONE, 0)  # no readings, range, tag, bond or kit
_NUMBERED = (Measure.TAG, *BOND_MEASURES)


class PackedReadings(Struct, frozen=True, cache_hash=True):
    counts: bytes
    rows: tuple[bytes, ...]
    unnumbered: tuple[
        tuple[int, bool, str], ...
    ]  # rows that lack their code: the place, whether it is a tag's, the name


Attacks = tuple[tuple[RangePicture, PackedReadings], ...]  # a kit's own and its skill's


class PackedAbility(Struct, frozen=True, cache_hash=True):
    """Equal ones are one row of a spec, and give one buff."""

    head: bytes  # up to the place of its first reading
    readings: PackedReadings
    range: RangePicture | None
    tag: str | None
    bond: str | None
    kit: str | None
    label: str | None
    whole: bytes | None  # its row, if it has nothing for a spec to number


class PackedKit(Struct, frozen=True):
    tail: bytes  # the fields from `triggered` on
    abilities: list[PackedAbility]
    passive: int
    attacks: Attacks


def _reading_row(reading: Reading) -> bytes:
    low, high, either, changes, by, step = 1, UNBOUNDED, False, 0, 0, 0
    if isinstance(reading, Requirement):
        either = reading.either
        if reading.below is not None:
            low, high = -UNBOUNDED, scaled(reading.below, MILLI)
        if reading.at_least is not None:
            low = scaled(reading.at_least, MILLI)
    elif isinstance(reading, Scale):
        low, step = scaled(reading.start, MILLI), scaled(reading.step, MILLI)
        high = UNBOUNDED if reading.end is None else scaled(reading.end, MILLI)
        changes, by = (
            codes.Scaled[reading.changes.name],
            scaled(reading.by, 100 * _UNITS.get(reading.changes, 1)),
        )
    elif isinstance(reading, Order):
        by = 1 if reading.lowest else -1
    measure, subject = codes.Measure[reading.measure.name], codes.Subject[reading.of.name]
    head = words(measure, subject, low, high, either, changes, by, step)
    return head if reading.measure in _NUMBERED else head + words(_code(reading))


def _hashed(name: str | None) -> int:
    """Marks, timers and groups need only be told apart, so no spec has to number them."""
    return 0 if name is None else (xxh3_64_intdigest(name.encode()) >> 8) + 1


def _code(reading: Reading) -> int:
    if reading.measure in MARK_MEASURES:
        return _hashed(reading.name)
    numbering = NAMED_BY.get(reading.measure)
    if numbering is None:
        return 0
    if (reading.name or "").upper() not in numbering.__members__:
        raise SpecError(f"measure {reading.measure} knows no {reading.name!r}")
    return numbering[(reading.name or "").upper()]


def _split(requirements: Sequence[Requirement]) -> tuple[list[Requirement], list[Requirement]]:
    """Those asked once, and those asked of each target. Alternatives stay together."""
    starts = [index for index, each in enumerate(requirements) if index == 0 or not each.either]
    gates: list[Requirement] = []
    sieves: list[Requirement] = []
    for start, end in pairwise([*starts, len(requirements)]):
        group = requirements[start:end]
        (sieves if any(each.of in (Subject.TARGET, Subject.BLOCKER) for each in group) else gates).extend(
            group
        )
    return gates, sieves


@lru_cache(maxsize=4096)
def _readings(
    requirements: tuple[Requirement, ...], scales: tuple[Scale, ...], first: Order | None
) -> PackedReadings:
    gates, sieves = _split(requirements)
    readings: list[Reading] = [*gates, *sieves, *scales, *([first] if first else ())]
    counts = words(len(gates), len(sieves), len(scales), first is not None)
    unnumbered = tuple(
        (place, each.measure is Measure.TAG, each.name or "")
        for place, each in enumerate(readings)
        if each.measure in _NUMBERED
    )
    return PackedReadings(counts, tuple(map(_reading_row, readings)), unnumbered)


@lru_cache(maxsize=16384)
def _packed_ability(ability: Ability, in_skill: bool, is_followed: bool) -> PackedAbility:
    mode = Mode.FLAT if ability.stat in _CHANCES and ability.mode is Mode.PERCENT else ability.mode
    stacks = ability.stacks
    if ability.on is Trigger.PASSIVE:
        stacks = 1
    elif ability.effect is Effect.MODIFY and stacks == 1 and not ability.seconds:
        stacks = ability.limit
    requirements = ability.requirements
    ends_one = ability.effect is Effect.CLEANSE and ability.name is not None
    head = row(
        fixed.AbilityRow,
        ability,
        _FROM_NAME,
        in_skill=in_skill,
        mode=mode,
        stacks=max(1, min(stacks, 999)),
        is_followed=is_followed,
        about_other=any(each.of is Subject.OTHER for each in _split(requirements)[0]),
        status=Status(ability.name or "") if ends_one else ability.status,
        ends_one=ends_one,
        reaches_flyers=bool(ability.range) or any(each.measure is Measure.FLYING for each in requirements),
    )
    readings = _readings(requirements, ability.scales, ability.first)
    head += words(*map(_hashed, (ability.name, ability.timer, ability.group))) + readings.counts
    numbered = (ability.range, ability.tag, ability.bond, ability.kit)
    is_plain = not readings.rows and all(each is None for each in numbered)
    return PackedAbility(head, readings, *numbered, ability.label, head + _NO_NAMES if is_plain else None)


@lru_cache(maxsize=4096)
def packed_kit(kit: Kit) -> PackedKit:
    held = [(ability, False) for ability in kit.abilities]
    held += [(ability, True) for ability in (kit.skill.abilities if kit.skill else ())]
    triggered = [entry for entry in held if entry[0].on is not Trigger.PASSIVE]
    passive = [entry for entry in held if entry[0].on is Trigger.PASSIVE]
    ordered = triggered + passive
    followers = [ability.follows is not Follows.NOTHING for ability, _ in ordered] + [False]
    abilities = [
        _packed_ability(ability, in_skill, followers[index + 1] and not followers[index])
        for index, (ability, in_skill) in enumerate(ordered)
    ]
    intervals = [place for place, (ability, _) in enumerate(triggered) if ability.on is Trigger.INTERVAL]
    skill_attack = (kit.skill and kit.skill.attack) or kit.attack
    cost, ammunition = (kit.skill.cost, kit.skill.ammunition) if kit.skill else (0, 0)
    tail = b"".join(
        (
            words(len(triggered), len(passive), min(intervals, default=0), max(intervals, default=-1) + 1),
            summary([ability for ability, _ in triggered], [ability for ability, _ in passive]),
            _base_stats(kit.stats, cost, ammunition),
            _cached_row(fixed.AttackRow, kit.attack),
            _cached_row(fixed.AttackRow, skill_attack),
            _cached_row(fixed.SkillRow, kit.skill)
            if kit.skill
            else bytes(8 * len(fields_of(fixed.SkillRow))),
            words(bits(codes.Status, kit.immune), kit.flying, codes.Rank[kit.rank.name], kit.huge),
            words(kit.hits_to_kill, kit.passes_damage * MILLI, kit.life_cost, kit.counted, kit.least_block),
        )
    )
    return PackedKit(tail, abilities, len(passive), (_aim(kit.attack), _aim(skill_attack)))


_cached_row = lru_cache(maxsize=4096)(row)


def _aim(attack: Attack) -> tuple[RangePicture, PackedReadings]:
    return attack.range, _readings(attack.only, (), attack.first)


_PLAIN_STATS = {
    stat: WHOLE
    * (codes.Stat.DAMAGE_DEALT <= stat <= codes.Stat.HEALING_TAKEN or stat >= codes.Stat.ATTACK_SCALE)
    for stat in codes.Stat
} | {codes.Stat.CHARGE_RATE: 100}


@lru_cache(maxsize=4096)
def _base_stats(stats: Stats, cost: int, ammunition: int) -> bytes:
    base = _PLAIN_STATS.copy()
    for name in stats.__struct_fields__:
        stat = codes.Stat[name.upper()]
        base[stat] = scaled(
            min(getattr(stats, name), LARGEST // MILLI), 1 if stat < codes.Stat.MOVE_SPEED else MILLI
        )
    base[codes.Stat.INTERVAL] = scaled(stats.interval, SECOND * MILLI)
    base[codes.Stat.SKILL_COST] = scaled(cost, MILLI)
    base[codes.Stat.AMMUNITION] = scaled(ammunition, MILLI)
    return words(*base.values())

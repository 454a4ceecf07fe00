"""Content as rows of the kernel's tables. Rows that no spec can change are cached."""

import struct
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from sim.abilities import Ability, Condition, Effect, Mode, Stat, Status, Target, Trigger
from sim.grid import COLUMNS, LEGEND, ROWS, Device, Facing, RangePicture, Tile, TileMap, range_offsets
from sim.kernel import codes, fixed
from sim.kernel.limits import LARGEST, MILLI, SECOND, TILE, WHOLE
from sim.kernel.records import Field, Note, fields_of
from sim.kits import Kit, Stats
from sim.spec import BattleRules, Route, RouteStep, StepKind

_SCALES = {Note.TICKS: SECOND, Note.LENGTH: TILE, Note.MILLIS: MILLI, None: 1}
# They start at zero, where a percentage could only mean points.
_CHANCES = (Stat.DODGE, Stat.IGNORE_DEFENCE, Stat.IGNORE_RESIST)


class SpecError(ValueError):
    """A spec that the kernel cannot hold."""


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}q", *values)


def scaled(value: float, scale: int) -> int:
    """What is above zero stays above zero."""
    return max(-LARGEST, min(round(value * scale), LARGEST)) or int(value > 0)


def _word(field: Field, value: Any) -> int:
    if issubclass(field.item, IntEnum):
        return 0 if value is None else field.item[value.name]
    return scaled(value, _SCALES[field.note])


def row(record: type, source: object, leave_out: int = 0, **given: Any) -> bytes:
    """A flat record from the attributes of the same names, less its last `leave_out` fields."""
    fields = fields_of(record)
    return words(
        *(
            _word(field, given[field.name] if field.name in given else getattr(source, field.name))
            for field in fields[: len(fields) - leave_out]
        )
    )


def tile_index(tile: Tile) -> int:
    """One that is off the map counts as the nearest on it."""
    return max(0, min(tile[0], ROWS - 1)) * COLUMNS + max(0, min(tile[1], COLUMNS - 1))


@lru_cache(maxsize=16)
def rules_row(rules: BattleRules) -> bytes:
    return row(fixed.Rules, rules)


@lru_cache(maxsize=256)
def map_tables(tiles: TileMap, devices: tuple[Device, ...]) -> tuple[list[bytes], list[bytes], list[bytes]]:
    """Grounds, tiles and devices."""
    marks = {mark: words(index) for index, mark in enumerate(LEGEND)}
    if [len(line) for line in tiles] != [COLUMNS] * ROWS or not set("".join(tiles)) <= set(marks):
        raise SpecError(f"a map is {ROWS} rows of {COLUMNS} known tiles")
    return (
        [row(fixed.Ground, kind) for kind in LEGEND.values()],
        [marks[mark] for line in reversed(tiles) for mark in line],
        [row(fixed.Device, device, tile=tile_index(device.tile)) for device in devices],
    )


@lru_cache(maxsize=1024)
def step_rows(route: Route) -> list[bytes]:
    """A patrol is the first run of PATROL steps, with any waits between them."""
    steps = [step for step in route.steps if step.tile or step.kind in (StepKind.WAIT, StepKind.DISAPPEAR)]
    patrol: list[int] = []
    for index, step in enumerate(steps):
        if step.kind is StepKind.PATROL:
            patrol.append(index)
        elif patrol and step.kind is not StepKind.WAIT:
            break
    loop = {patrol[-1]: patrol[-1] - patrol[0] + 1} if patrol else {}
    rows = [_step_row(step, loop.get(index, 0)) for index, step in enumerate(steps)]
    return [*rows, words(codes.StepKind.EXIT, tile_index(route.end), 0, 0)]


def _step_row(step: RouteStep, back: int) -> bytes:
    return row(fixed.Step, step, tile=tile_index(step.tile or (0, 0)), wait=step.seconds, back=back)


@lru_cache(maxsize=1024)
def strip_rows(picture: RangePicture) -> list[bytes]:
    offsets = sorted(range_offsets(picture, Facing.RIGHT))
    runs = groupby(enumerate(offsets), key=lambda entry: (entry[1][0], entry[1][1] - entry[0]))
    tiles = [[offset for _, offset in run] for _, run in runs]
    return [words(run[0][0], run[0][1], run[-1][1]) for run in tiles]


class AbilityRow(NamedTuple):
    """All but the last three fields, which are names that each spec numbers for itself."""

    head: bytes
    tag: str | None
    bond: str | None
    kit: str | None


@lru_cache(maxsize=16384)
def _ability_row(ability: Ability, in_skill: bool) -> AbilityRow:
    mode = Mode.FLAT if ability.stat in _CHANCES and ability.mode is Mode.PERCENT else ability.mode
    stacks = ability.stacks
    if ability.on is Trigger.PASSIVE:
        stacks = 1
    elif ability.effect is Effect.MODIFY and stacks == 1 and not ability.seconds:
        stacks = ability.limit
    head = row(fixed.Ability, ability, 3, in_skill=in_skill, mode=mode, stacks=max(1, min(stacks, 999)))
    return AbilityRow(head, ability.tag, ability.bond, ability.kit)


class KitRow(NamedTuple):
    """The fields from `triggered` on, and what the earlier ones are numbered from."""

    tail: bytes
    abilities: list[AbilityRow]
    passive: int
    reach: RangePicture
    skill_reach: RangePicture


@lru_cache(maxsize=4096)
def kit_row(kit: Kit) -> KitRow:
    held = [(ability, False) for ability in kit.abilities]
    held += [(ability, True) for ability in (kit.skill.abilities if kit.skill else ())]
    triggered = [entry for entry in held if entry[0].on is not Trigger.PASSIVE]
    passive = [entry for entry in held if entry[0].on is Trigger.PASSIVE]
    own = [ability for ability, _ in passive if not _is_aura(ability)]
    conditional = [ability for ability in own if ability.when is not Condition.ALWAYS]
    versus = [ability.stat for ability in conditional if ability.when.startswith("other_") and ability.stat]
    skill_attack = (kit.skill and kit.skill.attack) or kit.attack
    tail = b"".join(
        (
            words(
                len(triggered), len(passive), _bits(codes.Trigger, (ability.on for ability, _ in triggered))
            ),
            words(_bits(codes.Stat, versus), len(conditional) > len(versus), len(passive) > len(own)),
            _stats_row(kit.stats),
            _cached_row(fixed.Attack, kit.attack),
            _cached_row(fixed.Attack, skill_attack),
            _cached_row(fixed.Skill, kit.skill) if kit.skill else bytes(8 * len(fields_of(fixed.Skill))),
            words(_bits(codes.Status, kit.immune), kit.flying, codes.Rank[kit.rank.name], kit.huge),
            words(kit.hits_to_kill, kit.passes_damage * MILLI, kit.life_cost, kit.counted),
        )
    )
    abilities = [_ability_row(*entry) for entry in triggered + passive]
    return KitRow(tail, abilities, len(passive), kit.attack.range, skill_attack.range)


_cached_row = lru_cache(maxsize=4096)(row)


def _is_aura(ability: Ability) -> bool:
    poisons = ability.effect is Effect.STATUS and ability.status is Status.POISON
    return ability.target is not Target.SELF or poisons


def _bits(numbering: type[IntEnum], members: Iterable[Trigger | Stat | Status]) -> int:
    return sum(1 << numbering[member.name] for member in set(members))


@lru_cache(maxsize=4096)
def _stats_row(stats: Stats) -> bytes:
    """The base of every stat, then the attack interval."""
    base = dict.fromkeys(codes.Stat, 0)
    base[codes.Stat.CHARGE_RATE] = 100
    for stat in codes.Stat:
        if codes.Stat.DAMAGE_DEALT <= stat <= codes.Stat.HEALING_TAKEN:
            base[stat] = WHOLE
        elif stat.name.lower() in stats.__struct_fields__:
            value = min(getattr(stats, stat.name.lower()), LARGEST // MILLI)
            base[stat] = scaled(value, 1 if stat < codes.Stat.MOVE_SPEED else MILLI)
    return words(*base.values(), scaled(stats.interval, SECOND * MILLI))

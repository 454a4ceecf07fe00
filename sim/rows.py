"""Maps, routes, rules and ranges as rows of the kernel's tables. Rows that no spec can change are cached."""

import struct
from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from sim.grid import COLUMNS, LEGEND, ROWS, Device, Facing, RangePicture, Tile, TileMap, range_offsets
from sim.kernel import codes, fixed
from sim.kernel.limits import LARGEST, MILLI, SECOND, TILE
from sim.kernel.records import Note, fields_of
from sim.spec import BattleRules, Route, RouteStep, StepKind

_SCALES = {Note.TICKS: SECOND, Note.LENGTH: TILE, Note.MILLIS: MILLI, None: 1}


class SpecError(ValueError):
    """A spec that the kernel cannot hold."""


def words(*values: int) -> bytes:
    return _packer(len(values))(*values)


@cache
def _packer(count: int) -> Callable[..., bytes]:
    return struct.Struct(f"<{count}q").pack


def scaled(value: float, scale: int) -> int:
    """What is above zero stays above zero."""
    return max(-LARGEST, min(round(value * scale), LARGEST)) or int(value > 0)


def row(record: type, source: object, leave_out: int = 0, **given: Any) -> bytes:
    """A flat record from the attributes of the same names, less its last `leave_out` fields."""
    values = []
    for name, codes_by_word, scale in _conversions(record, leave_out):
        value = given[name] if name in given else getattr(source, name)
        values.append(0 if not value else codes_by_word[value] if codes_by_word else scaled(value, scale))
    return words(*values)


@cache
def _conversions(record: type, leave_out: int) -> list[tuple[str, dict[str, int], int]]:
    fields = fields_of(record)
    return [
        (
            field.name,
            {code.name.lower(): code for code in field.item} if issubclass(field.item, IntEnum) else {},
            _SCALES[field.note],
        )
        for field in fields[: len(fields) - leave_out]
    ]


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
        [row(fixed.GroundRow, kind) for kind in LEGEND.values()],
        [marks[mark] for line in reversed(tiles) for mark in line],
        [row(fixed.DeviceRow, device, tile=tile_index(device.tile)) for device in devices],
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
    rows = [_step_row(step, loop.get(index, 0), route.on_foot) for index, step in enumerate(steps)]
    return [*rows, words(codes.StepKind.EXIT, tile_index(route.end), 0, 0, 0, 0, route.on_foot)]


def _step_row(step: RouteStep, back: int, on_foot: bool) -> bytes:
    tile, (up, across) = tile_index(step.tile or (0, 0)), step.offset
    return row(
        fixed.StepRow, step, tile=tile, wait=step.seconds, back=back, across=across, up=up, on_foot=on_foot
    )


@lru_cache(maxsize=1024)
def strip_rows(picture: RangePicture) -> list[bytes]:
    offsets = sorted(range_offsets(picture, Facing.RIGHT))
    runs = groupby(enumerate(offsets), key=lambda entry: (entry[1][0], entry[1][1] - entry[0]))
    tiles = [[offset for _, offset in run] for _, run in runs]
    return [words(run[0][0], run[0][1], run[-1][1]) for run in tiles]

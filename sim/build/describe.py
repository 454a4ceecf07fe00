"""The state as one numpy record, and as the layout document that clients read it by."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from sim.kernel import codes
from sim.kernel.records import Declaration, Note, Record, Table, fields_of
from sim.kernel.state import State
from sim.layout import INTEGER, WORD, Field, Layout, Shape

STATE_ADDRESS = 1 << 17  # below it are the module's constants, and its stack
TAPE_BYTES = 1 << 20  # `play` returns once it has written this much


@cache
def dtype_of(item: type) -> np.dtype[Any]:
    fields = (
        [(field.name, _field_dtype(field)) for field in fields_of(item)] if Record in item.__mro__ else None
    )
    return np.dtype(fields or "<i8")


def _field_dtype(field: Declaration) -> np.dtype[Any]:
    if field.sequence is None:
        return dtype_of(field.item)
    rows = np.dtype((dtype_of(field.item), (field.capacity,)))
    return np.dtype([("count", "<i8"), ("rows", rows)]) if field.sequence is Table else rows


def offset_of(record: type, name: str) -> int:
    fields: Any = dtype_of(record).fields
    return int(fields[name][1])


def _camel(name: str) -> str:
    first, *rest = name.lower().split("_")
    return first + "".join(word.title() for word in rest)


def _shapes(record: type) -> Iterator[tuple[str, Shape]]:
    fields = tuple(_describe_field(record, field) for field in fields_of(record))
    yield record.__name__, Shape(size=dtype_of(record).itemsize, fields=fields)
    for field in fields_of(record):
        if issubclass(field.item, Record):
            yield from _shapes(field.item)


def _describe_field(record: type, field: Declaration) -> Field:
    return Field(
        name=_camel(field.name),
        offset=offset_of(record, field.name),
        type=field.item.__name__ if issubclass(field.item, Record) else INTEGER,
        enum=field.item.__name__ if issubclass(field.item, IntEnum) else None,
        sequence=None if field.sequence is None else "table" if field.sequence is Table else "array",
        capacity=field.capacity,
        labels=field.labels.__name__ if field.labels else None,
        undigested=field.note is Note.UNDIGESTED,
    )


def describe() -> Layout:
    records = dict(_shapes(State))
    offsets = {field.name: field.offset for field in records["State"].fields}
    for part, record, name in (("live", "Live", "report"), ("view", "View", "scene")):
        offsets[name] = offsets[part] + next(
            field.offset for field in records[record].fields if field.name == name
        )
    state_size = records["State"].size
    buffer_size = max(records["Fixed"].size, TAPE_BYTES + WORD + records["Live"].size)
    enums = [item for item in vars(codes).values() if isinstance(item, type) and issubclass(item, IntEnum)]
    return Layout(
        format=1,
        state_address=STATE_ADDRESS,
        state_size=state_size,
        buffer_size=buffer_size,
        memory_pages=(STATE_ADDRESS + state_size + buffer_size >> 16) + 1,
        offsets=offsets,
        records=records,
        enums={enum.__name__: tuple(member.name.lower() for member in enum) for enum in enums if len(enum)},
    )

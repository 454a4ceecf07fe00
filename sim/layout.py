"""A kernel's layout document, and reading records by it. Needs no kernel source, so it reads old ones too."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from sim.model import Model

WORD = 8  # bytes
INTEGER = "int"
LARGEST_MEMORY = 64 << 20
DEEPEST_RECORD = 8

Size = Annotated[int, Meta(ge=0, le=LARGEST_MEMORY, multiple_of=WORD)]


class KernelError(Exception):
    """The kernel failed, or cannot be used. Never a client's fault."""


class Field(Model, frozen=True, kw_only=True):
    name: str
    offset: Size
    type: str  # "int", or a record's name
    enum: str | None = None  # names its values
    sequence: Literal["array", "table"] | None = None  # a table starts with its number of rows
    capacity: Annotated[int, Meta(ge=1, le=LARGEST_MEMORY)] = 1
    labels: str | None = None  # an enum that names an array's places
    undigested: bool = False


class Shape(Model, frozen=True, kw_only=True):
    size: Annotated[int, Meta(ge=WORD, le=LARGEST_MEMORY, multiple_of=WORD)]
    fields: Annotated[tuple[Field, ...], Meta(min_length=1, max_length=256)]


class Layout(Model, frozen=True, kw_only=True):
    format: Literal[1]
    state_address: Size  # in a WebAssembly memory; the stack grows down from it
    state_size: Size  # the buffer follows the state
    buffer_size: Size
    memory_pages: Annotated[int, Meta(ge=1, le=LARGEST_MEMORY >> 16)]
    offsets: dict[str, Size]  # of the records that clients read, from the state's start
    records: Annotated[dict[str, Shape], Meta(max_length=256)]
    enums: dict[str, tuple[str, ...]]

    def size_of(self, type: str) -> int:
        return WORD if type == INTEGER else self.records[type].size

    def field(self, record: str, name: str) -> Field:
        for field in self.records[record].fields:
            if field.name == name:
                return field
        raise KernelError(f"the kernel's {record} has no field {name}")

    def read(self, words: memoryview, type: str, offset: int) -> Any:
        """The value at a byte offset, as JSON would hold it."""
        if type == INTEGER:
            return words[offset // WORD]
        return {
            field.name: (
                words[(offset + field.offset) // WORD]
                if field.type == INTEGER and field.sequence is None
                else self._read_field(words, field, offset + field.offset)
            )
            for field in self.records[type].fields
        }

    def _read_field(self, words: memoryview, field: Field, offset: int) -> Any:
        if field.sequence is None:
            return self.read(words, field.type, offset)
        count = field.capacity
        if field.sequence == "table":
            count = words[offset // WORD]
            offset += WORD
            if not 0 <= count <= field.capacity:
                raise KernelError(f"table {field.name} claims {count} rows")
        if field.type == INTEGER:
            return words[offset // WORD : offset // WORD + count].tolist()
        size = self.size_of(field.type)
        return [self.read(words, field.type, offset + index * size) for index in range(count)]


def parse_layout(document: bytes) -> Layout:
    """Checks enough that no read by it can loop, or cost more than the memory that it describes."""
    try:
        layout = msgspec.json.decode(document, type=Layout)
    except (msgspec.DecodeError, RecursionError) as error:
        raise KernelError(f"the kernel's layout is unreadable: {error}") from error
    if layout.state_address + layout.state_size + layout.buffer_size > layout.memory_pages << 16:
        raise KernelError("the kernel's layout does not fit its memory")
    sound = {INTEGER}
    for _ in range(DEEPEST_RECORD):
        sound |= {
            name
            for name, shape in layout.records.items()
            if name not in sound and _fits(layout, shape, sound)
        }
    if unsound := sorted({*layout.records, "State", "Live", "Report", "Scene", "Event", "View"} - sound):
        raise KernelError(f"the kernel's layout has no sound record {unsound[0]}")
    if layout.size_of("State") != layout.state_size:
        raise KernelError("the kernel's layout gives two sizes for its state")
    for name, record in (("live", "Live"), ("report", "Report"), ("view", "View"), ("scene", "Scene")):
        if layout.offsets.get(name, LARGEST_MEMORY) + layout.size_of(record) > layout.state_size:
            raise KernelError(f"the kernel's layout puts its {name} outside the state")
    return layout


def _fits(layout: Layout, shape: Shape, sound: set[str]) -> bool:
    """Whether its fields are of sound types and follow each other without a gap."""
    offset = 0
    for field in shape.fields:
        if field.type not in sound or field.offset != offset:
            return False
        offset += layout.size_of(field.type) * field.capacity + (WORD if field.sequence == "table" else 0)
    return offset == shape.size

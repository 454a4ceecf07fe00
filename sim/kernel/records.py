"""What the state is built from. Here they are Python objects; compiled, they are pointers into one record.

A field is a 64-bit integer (`int`, `bool` or an IntEnum), a record, or one of the two sequences, whose
annotation gives its capacity: `Annotated[Table[Unit], 512]`, or `Annotated[Array[int], Stat]`.
"""

from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from functools import cache
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar, get_args, get_origin, get_type_hints

Item = TypeVar("Item")


class Note(Enum):
    """What an annotation can say about a field."""

    TICKS = auto()
    LENGTH = auto()
    MILLIS = auto()
    UNDIGESTED = auto()


Ticks = Annotated[int, Note.TICKS]
Length = Annotated[int, Note.LENGTH]  # a tile is TILE
Millis = Annotated[int, Note.MILLIS]  # thousandths of an amount, or of a percent


class Record:
    """Every field starts at zero."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        for field in fields_of(type(self)):
            blank = field.sequence(field.item, field.capacity) if field.sequence else _blank(field.item)
            setattr(self, field.name, blank)


class Array(Generic[Item]):
    """A fixed number of items. A negative index is an error."""

    def __init__(self, item: type, capacity: int) -> None:
        self._items: list[Item] = [_blank(item) for _ in range(capacity)]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def __getitem__(self, index: int) -> Item:
        return self._items[_unsigned(index)]

    def __setitem__(self, index: int, value: Item) -> None:
        """A record is copied into the row, as it is in memory."""
        if isinstance(value, Record):
            _copy(value, self[index])
        else:
            self._items[_unsigned(index)] = value


class Table(Array[Item]):
    """Up to `capacity` rows. In memory, the number in use comes first."""

    def __init__(self, item: type, capacity: int) -> None:
        self._item = item
        self._capacity = capacity
        self._items = []

    @property
    def full(self) -> bool:
        return len(self._items) == self._capacity

    def append(self, value: Item) -> None:
        if self.full:
            raise IndexError("the table is full")
        self._items.append(value)

    def add(self) -> Item:
        """Appends a blank record and returns it."""
        self.append(_blank(self._item))
        return self._items[-1]

    def truncate(self, length: int) -> None:
        if not 0 <= length <= len(self._items):
            raise IndexError("the table is shorter")
        del self._items[length:]


class Declaration(NamedTuple):
    name: str
    item: type  # int, bool, an IntEnum or a Record
    sequence: type[Array[Any]] | None = None
    capacity: int = 1
    labels: type[IntEnum] | None = None  # of an array's places
    note: Note | None = None

    @classmethod
    def parse(cls, name: str, hint: Any) -> Self:
        if get_origin(hint) is not Annotated:
            return cls(name, hint)
        inner, extra = get_args(hint)
        if isinstance(extra, Note):
            return cls(name, inner, note=extra)
        (item,) = get_args(inner)
        if isinstance(extra, int):
            return cls(name, item, get_origin(inner), extra)
        return cls(name, item, get_origin(inner), len(extra), extra)


def fields_of(record: type) -> tuple[Declaration, ...]:
    return _parsed(record)


@cache
def _parsed(record: type) -> tuple[Declaration, ...]:
    return tuple(Declaration.parse(*entry) for entry in get_type_hints(record, include_extras=True).items())


def _blank(item: type) -> Any:
    return item() if issubclass(item, Record) else 0


def _unsigned(index: int) -> int:
    if index < 0:
        raise IndexError("negative index")
    return index


def _copy(source: Any, target: Any) -> None:
    for field in fields_of(type(source)):
        if issubclass(field.item, Record):
            _copy(getattr(source, field.name), getattr(target, field.name))
        else:
            setattr(target, field.name, getattr(source, field.name))

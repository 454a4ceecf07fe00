"""The kernel's source run as it is, on Python objects and unbounded integers.

An overflow or a negative index in the compiled kernel shows here as another live state.
"""

import struct
from itertools import islice

from sim.kernel import battle
from sim.kernel.records import Note, Record, Table, fields_of
from sim.kernel.state import State


def live_states(record):
    """At tick 0, and then at each checkpoint."""
    state = State()
    _unpack(state.fixed, iter(memoryview(record).cast("q")))
    battle.begin(state)
    yield _packed(state.live)
    while battle.step(state, 2**31) & battle.AT_CHECKPOINT:
        yield _packed(state.live)


def _unpack(record, words):
    for field in fields_of(type(record)):
        value = getattr(record, field.name)
        if field.sequence is Table:
            for _ in range(next(words)):
                value.append(field.item())
        if field.sequence and issubclass(field.item, Record):
            for row in value:
                _unpack(row, words)
        elif field.sequence:
            for index, word in enumerate(islice(words, len(value))):
                value[index] = word
        elif isinstance(value, Record):
            _unpack(value, words)
        else:
            setattr(record, field.name, next(words))


def _packed(live):
    words = list(_words(live, outermost=True))
    return struct.pack(f"<{len(words)}q", *words)


def _words(value, outermost):
    if not isinstance(value, Record):
        yield value
        return
    for field in fields_of(type(value)):
        member = getattr(value, field.name)
        if field.sequence is None:
            yield from () if field.note is Note.UNDIGESTED else _words(member, outermost)
            continue
        rows = list(member)
        if field.sequence is Table:
            yield len(rows)
            rows += [] if outermost else [field.item()] * (field.capacity - len(rows))
        for row in rows:
            yield from _words(row, outermost=False)

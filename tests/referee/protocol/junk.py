"""Seeded frames that have a message's shape and hostile values."""

import random

import msgspec.inspect as info

from referee.protocol.base import type_of

NUMBERS = (0, 1, 2, 3, 5, 9, 10, 11, -1, 60, 2**31, 2**53, 2**63 - 1, -(2**63))
TEXTS = ("", "a", "none", "n:", "unite", "0" * 16, "\x00", "\u202e<b>'%s", "é" * 300)
WRONG = (None, True, 0.5, 2**64, b"\xff", [], {}, [[[]]], {"a": {"b": None}}, *NUMBERS[:3], *TEXTS[:2])


def junk_for(kind, seed, count, texts=()):
    """`texts` are real ids, with which a frame gets past more checks."""
    rng, shape = random.Random(f"{seed} {type_of(kind)}"), info.type_info(kind)
    return [{"t": type_of(kind)} | _fields(rng, shape, (*TEXTS, *texts)) for _ in range(count)]


def _fields(rng, shape, texts):
    present = [field for field in shape.fields if rng.random() < (0.97 if field.required else 0.6)]
    return {field.encode_name: _value(rng, field.type, texts) for field in present}


def _value(rng, shape, texts):
    if rng.random() < 0.06:
        return rng.choice(WRONG)
    match shape:
        case info.StructType():
            return _fields(rng, shape, texts)
        case info.UnionType():
            return _value(rng, rng.choice(shape.types), texts)
        case info.VarTupleType():
            return [_value(rng, shape.item_type, texts) for _ in range(rng.randrange(3))]
        case info.DictType():
            return {rng.choice(texts): _value(rng, shape.value_type, texts) for _ in range(rng.randrange(3))}
        case info.EnumType():
            return rng.choice(list(shape.cls)).value
        case info.LiteralType():
            return rng.choice(shape.values)
        case info.StrType():
            return "0" * 16 if shape.pattern else rng.choice(texts)
        case info.IntType():
            return rng.choice(NUMBERS)
        case info.BoolType():
            return rng.random() < 0.5
    return rng.choice(WRONG)

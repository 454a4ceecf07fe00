"""Canonical CBOR: the one byte string of a value, for hashing and signing."""

from functools import cache
from typing import Any

import cbor2
import msgspec

from referee.protocol.codec import plain_cbor

MAX_DEPTH = 32


def encode(value: object) -> bytes:
    return cbor2.dumps(msgspec.to_builtins(value, builtin_types=(bytes,), str_keys=True), canonical=True)


def decode(data: bytes, kind: Any = Any) -> Any:
    """Raises `ValueError` for whatever is not a value of that type."""
    try:
        return converted(plain_cbor(data, MAX_DEPTH), kind)
    except cbor2.CBORError as error:
        raise ValueError(f"not valid CBOR: {error}") from None
    except msgspec.ValidationError as error:
        raise ValueError(str(error).replace("`$[0]", "`$")) from None


def converted(value: object, kind: Any) -> Any:
    """A decoded value as that type. Raises `msgspec.ValidationError`."""
    return msgspec.convert([value], _holder(kind), builtin_types=(bytes,), str_keys=True).value


@cache
def _holder(kind: Any) -> Any:
    """msgspec analyses a union anew on every call, unless it is the field of a struct."""
    return msgspec.defstruct("Holder", [("value", kind)], array_like=True)

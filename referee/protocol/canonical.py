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
        held = [plain_cbor(data, MAX_DEPTH)]
        return msgspec.convert(held, _holder(kind), builtin_types=(bytes,), str_keys=True).value
    except cbor2.CBORError as error:
        raise ValueError(f"not valid CBOR: {error}") from None
    except msgspec.ValidationError as error:
        raise ValueError(str(error).replace("`$[0]", "`$")) from None


@cache
def _holder(kind: Any) -> Any:
    """msgspec analyses a union anew on every call, unless it is the field of a struct."""
    return msgspec.defstruct("Holder", [("value", kind)], array_like=True)

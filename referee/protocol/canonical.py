"""Canonical CBOR: the one byte string of a value, for hashing and signing."""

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
        return msgspec.convert(plain_cbor(data, MAX_DEPTH), kind, builtin_types=(bytes,), str_keys=True)
    except cbor2.CBORError as error:
        raise ValueError(f"not valid CBOR: {error}") from None

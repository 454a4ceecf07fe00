"""Messages to frames and back: CBOR in binary frames, JSON in text frames."""

import io
import math
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum, auto
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

import cbor2
import msgspec

from referee.protocol.base import MAX_DEPTH, MAX_RID, type_of
from rules.refusal import Code, RefusedError

Frame = bytes | str
M = TypeVar("M", bound=msgspec.Struct)

_INTEGERS = range(-(2**63), 2**63)
_LONGEST_COMPLAINT = 200  # characters; a complaint may quote the frame


class Encoding(StrEnum):
    CBOR = auto()
    JSON = auto()

    @classmethod
    def of(cls, frame: Frame) -> "Encoding":
        return cls.JSON if isinstance(frame, str) else cls.CBOR


_JSON, _encode_json = Encoding.JSON, msgspec.json.Encoder().encode


class BadFrameError(RefusedError):
    """A frame that is no message. `rid` is its request's, if that much could be read."""

    def __init__(self, cause: str, rid: int | None = None) -> None:
        super().__init__(Code.BAD_MSG, cause[:_LONGEST_COMPLAINT])
        self.rid = rid


class Envelope(NamedTuple, Generic[M]):
    message: M
    rid: int | None


def encode(message: msgspec.Struct, encoding: Encoding, rid: int | None = None) -> Frame:
    if rid is None and encoding is _JSON:
        return _encode_json(message).decode()
    fields = msgspec.to_builtins(message, builtin_types=(bytes,), str_keys=True)
    if rid is not None:
        fields["rid"] = rid
    return cbor2.dumps(fields) if encoding is Encoding.CBOR else msgspec.json.encode(fields).decode()


class Decoder(Generic[M]):
    """Reads frames of the given types. Whatever is wrong with one, it raises `BadFrameError`."""

    def __init__(
        self, types: Iterable[type[M]], max_depth: int = MAX_DEPTH, *, storable: bool = True
    ) -> None:
        """Without `storable`, values that no log could hold are let through, which halves the cost."""
        self._storable = storable
        self._types = {type_of(kind): kind for kind in types}
        self._max_depth = max_depth

    def decode(self, frame: Frame) -> Envelope[M]:
        fields = self._parse(frame)
        if not isinstance(fields, dict):
            raise BadFrameError("a frame must be a map")
        rid = fields.get("rid")
        if rid is not None and not (type(rid) is int and 0 <= rid <= MAX_RID):
            raise BadFrameError(f"rid must be an integer from 0 to {MAX_RID}")
        name = fields.get("t")
        if not isinstance(name, str):
            raise BadFrameError("a frame needs its type in `t`", rid)
        kind = self._types.get(name)
        if kind is None:
            raise BadFrameError(f"unknown message type {name!r}", rid)
        if "rid" not in kind.__struct_fields__:
            fields.pop("rid", None)
        try:
            if self._storable:
                _check_values(fields.values(), self._max_depth)
            native = () if isinstance(frame, str) else (bytes,)
            return Envelope(msgspec.convert(fields, kind, builtin_types=native, str_keys=True), rid)
        except ValueError as error:
            raise BadFrameError(f"{name}: {error}", rid) from None

    def _parse(self, frame: Frame) -> object:
        try:
            return (
                msgspec.json.decode(frame) if isinstance(frame, str) else plain_cbor(frame, self._max_depth)
            )
        except RecursionError:
            raise BadFrameError("nested too deeply") from None
        except (ValueError, cbor2.CBORError) as error:
            raise BadFrameError(f"not valid {Encoding.of(frame).name}: {error.__cause__ or error}") from None


def plain_cbor(data: bytes, max_depth: int) -> object:
    """One value without tags, shared references or repeated keys. Raises `ValueError` or `CBORError`."""
    stream = io.BytesIO(data)
    value = cbor2.load(
        stream,
        semantic_decoders=_NO_TAGS,
        max_depth=max_depth,
        allow_duplicate_keys=False,
        strict_hashable_types=True,
        value_sharing=False,
    )
    if stream.tell() != len(data):
        raise ValueError("bytes after the end of the value")
    return value


class _NoTags(Mapping[int, Any]):
    """cbor2 asks here before it uses its own decoders, which would build regexes, emails and huge numbers."""

    def __getitem__(self, tag: int) -> NoReturn:
        raise ValueError(f"tag {tag} is not allowed")

    def __iter__(self) -> Iterator[int]:
        return iter(())

    def __len__(self) -> int:
        return 0


_NO_TAGS = _NoTags()


def _check_values(values: Iterable[Any], depth: int) -> None:
    """Allow only what both encodings, the log and the database can hold."""
    if depth == 0:
        raise ValueError("nested too deeply")
    for value in values:
        kind = type(value)
        if kind is str:
            continue
        if kind is int:
            if value not in _INTEGERS:
                raise ValueError("an integer does not fit in 64 bits")
        elif kind is list or kind is dict:
            if value or depth == 1:
                _check_values(value if kind is list else value.values(), depth - 1)
        elif kind is float:
            if not math.isfinite(value):
                raise ValueError("a number is not finite")
        elif kind not in (bool, bytes) and value is not None:
            raise ValueError("undefined and simple values are not allowed")

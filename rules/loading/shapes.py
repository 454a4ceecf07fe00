"""Every way in which parsed data departs from a type. msgspec alone stops at the first."""

import math
from collections.abc import Iterator
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec

from rules.pack.problems import Finding, Key, suggestion

LARGEST_NUMBER = 10**9
LONGEST_TEXT = 2000
LONGEST_LIST = 2000
DEEPEST = 16


def shape_findings(value: object, wanted: Any, key: Key) -> Iterator[Finding]:
    try:
        msgspec.convert(value, wanted)
    except msgspec.ValidationError as error:
        yield from list(_inner_findings(value, _bare(wanted), key)) or [(key, _cause(error, value, wanted))]


def _bare(wanted: Any) -> Any:
    """Without its constraints and its `| None`."""
    if get_origin(wanted) is Annotated:
        return _bare(get_args(wanted)[0])
    if get_origin(wanted) in (Union, UnionType):
        options = [option for option in get_args(wanted) if option is not NoneType]
        return _bare(options[0]) if len(options) == 1 else wanted
    return wanted


def _inner_findings(value: object, wanted: Any, key: Key) -> Iterator[Finding]:
    origin, arguments = get_origin(wanted), get_args(wanted)
    if isinstance(value, dict) and origin is dict:
        for name, item in value.items():
            yield from shape_findings(name, arguments[0], (*key, name))
            yield from shape_findings(item, arguments[1], (*key, name))
    elif isinstance(value, dict) and isinstance(wanted, type) and issubclass(wanted, msgspec.Struct):
        yield from _struct_findings(value, wanted, key)
    elif isinstance(value, list) and origin in (tuple, list):
        types = [arguments[0]] * len(value) if origin is list or arguments[-1] is ... else arguments
        if len(types) == len(value):
            for index, (item, item_type) in enumerate(zip(value, types, strict=True)):
                yield from shape_findings(item, item_type, (*key, index))


def _struct_findings(value: dict[str, Any], wanted: type[msgspec.Struct], key: Key) -> Iterator[Finding]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(wanted)}
    for name, item in value.items():
        if name in fields:
            yield from shape_findings(item, fields[name].type, (*key, name))
        elif wanted.__struct_config__.forbid_unknown_fields:
            yield (*key, name), "is not a known key" + suggestion(name, fields)
    for name, field in fields.items():
        if field.required and name not in value:
            yield (*key, name), "is missing"


def _cause(error: msgspec.ValidationError, value: object, wanted: Any) -> str:
    wanted = _bare(wanted)
    if isinstance(wanted, type) and issubclass(wanted, Enum):
        return f"{value!r:.80} is not one of {', '.join(str(member.value) for member in wanted)}"
    text = str(error).replace("`", "").replace(" | null", "").replace("object", "table")
    return text[0].lower() + text[1:]


def size_findings(value: object, key: Key) -> Iterator[Finding]:
    """What no type rules out, though JSON or the kernel's integers could not hold it."""
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT:
            yield key, f"is longer than {LONGEST_TEXT} characters"
    elif isinstance(value, int | float):
        if abs(value) > LARGEST_NUMBER or math.isnan(value):
            yield key, f"must be a number from -{LARGEST_NUMBER:,} to {LARGEST_NUMBER:,}"
    elif not isinstance(value, dict | list):
        yield key, "is a date or a time, which no key takes"
    elif len(value) > LONGEST_LIST:
        yield key, f"has more than {LONGEST_LIST} entries"
    elif len(key) > DEEPEST:
        yield key, f"is nested more than {DEEPEST} deep"
    else:
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from size_findings(item, (*key, name))

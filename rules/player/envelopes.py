"""Loadout files: the versioned envelopes that players export and import."""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from rules.pack.schema import Pack
from rules.refusal import Code, RefusedError, require
from rules.state.loadout import Entry, EnvelopeKind, Growth, Loadout, Pick, loadout_problems, problem_text
from sim.model import Model

VERSION = 1
MAX_CHARACTERS = 60_000
MOST_ROWS = 2_000
CAUSES_LISTED = 50


class Imported(Model, frozen=True, kw_only=True):
    loadout: Loadout
    kept: int
    dropped: tuple[str, ...]  # each with its cause


class _Version(msgspec.Struct):
    v: int = VERSION


class _Envelope(msgspec.Struct, rename="camel"):
    entries: dict[str, Any] | None = None
    ops: dict[str, Any] | None = None
    not_owned: list[str] | None = None
    picks: dict[str, Any] | None = None


_PARTS = {
    EnvelopeKind.LOADOUT: ("entries", "ops"),
    EnvelopeKind.OWNERSHIP: ("not_owned",),
    EnvelopeKind.CUSTOM: ("picks",),
}
_ROW_TYPES: dict[str, type[Model]] = {"entries": Entry, "ops": Growth, "picks": Pick}


def export_envelope(loadout: Loadout, kind: EnvelopeKind, exported_at: str) -> str:
    parts = {part: getattr(loadout, part) for part in _PARTS[kind]}
    body = {key: value for key, value in msgspec.to_builtins(_Envelope(**parts)).items() if value is not None}
    head = {"kind": kind, "v": VERSION, "exportedAt": exported_at, "count": len(parts[_PARTS[kind][0]])}
    return msgspec.json.format(msgspec.json.encode(head | body)).decode()


def import_envelope(pack: Pack, current: Loadout, text: str) -> Imported:
    """Replaces the parts that the file carries, leaving out what this pack does not allow."""
    given = _read_parts(text)
    require(
        sum(map(len, given.values())) <= MOST_ROWS, Code.BAD_MSG, f"a loadout has at most {MOST_ROWS} rows"
    )
    dropped: list[str] = []
    parts = {part: _typed_rows(pack, part, rows, dropped) for part, rows in given.items()}
    for part, key, cause in list(loadout_problems(pack, Loadout(**parts))):
        del parts[part][key]
        dropped.append(problem_text(pack, key, cause))
    kept = sum(len(rows) for rows in parts.values())
    if dropped and not kept:
        raise RefusedError(Code.BAD_MSG, f"nothing in the file can be used ({dropped[0]})")
    if "not_owned" in parts:
        parts["not_owned"] = tuple(parts["not_owned"])
    if len(dropped) > CAUSES_LISTED:
        dropped[CAUSES_LISTED:] = [f"and {len(dropped) - CAUSES_LISTED} more rows"]
    return Imported(loadout=replace(current, **parts), kept=kept, dropped=tuple(dropped))


def _read_parts(text: str) -> dict[str, Any]:
    require(len(text) <= MAX_CHARACTERS, Code.BAD_MSG, f"a loadout has at most {MAX_CHARACTERS} characters")
    text = text.removeprefix("\ufeff")
    require(text.strip(), Code.BAD_MSG, "the file is empty")
    try:
        document = msgspec.json.decode(text, type=dict[str, Any])
        kind = document.get("kind")
        require(kind in (None, *EnvelopeKind), Code.BAD_MSG, "the file's kind belongs to another program")
        version = msgspec.convert(document, _Version, strict=False).v
        require(version <= VERSION, Code.BAD_MSG, f"the file is newer than version {VERSION}")
        is_bare = kind is None and "v" not in document
        envelope = msgspec.convert({"entries": document} if is_bare else document, _Envelope)
    except msgspec.ValidationError as error:
        raise RefusedError(Code.BAD_MSG, f"not a loadout file: {_unreadable(error)}") from error
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise RefusedError(Code.BAD_MSG, "not a loadout file: it is not JSON, or is cut short") from error
    names = _PARTS[EnvelopeKind(kind)] if kind else _Envelope.__struct_fields__
    parts = {name: getattr(envelope, name) for name in names if getattr(envelope, name) is not None}
    # An export of a part that was left as it comes has that part, with no rows.
    require(document and parts, Code.BAD_MSG, "the file is empty")
    return parts


def _unreadable(error: msgspec.ValidationError) -> str:
    """Names the key at fault, without the parser's own words."""
    key = re.search(r"(?:unknown field `|required field `|at `\$\.)(\w{1,40})", str(error))
    return f'"{key[1]}" is wrong, missing or out of place' if key else "it holds some other kind of data"


def _typed_rows(pack: Pack, part: str, rows: Any, dropped: list[str]) -> Any:
    if part not in _ROW_TYPES:
        return dict.fromkeys(rows)
    typed = {}
    for key, row in rows.items():
        try:
            typed[key] = msgspec.convert(row, _ROW_TYPES[part], strict=False)
        except msgspec.ValidationError as error:
            dropped.append(problem_text(pack, key, _unreadable(error)))
    return typed

"""Edits to a seat's loadout, and to the one that its player keeps from room to room."""

from typing import Any

import msgspec
from msgspec.structs import replace

from referee.protocol.loadout import (
    LoadoutEdit,
    LoadoutState,
    RoomAdoptLoadout,
    RoomChangeLoadout,
    RoomCustomSlots,
    RoomImport,
    RoomLoadout,
    RoomOwnership,
)
from rules.api import Pack, check_loadout, import_envelope, loadout_problems, problem_text
from rules.match.intents import Loadout
from rules.refusal import Code, RefusedError, require
from storage.players import PlayerRow

MOST_KEPT_BYTES = 60_000
MOST_CAUSES = 10
ROW_PARTS = ("entries", "ops", "picks")


def edited(pack: Pack, current: Loadout, edit: LoadoutEdit) -> LoadoutState:
    """Raises `RefusedError` for anything that the pack does not allow."""
    current = fitted(pack, current)
    match edit:
        case RoomImport():
            imported = import_envelope(pack, current, edit.text)
            return LoadoutState(loadout=imported.loadout, kept=imported.kept, dropped=imported.dropped)
        case RoomAdoptLoadout():
            return brought(pack, _overlaid(edit.loadout, current))
        case RoomChangeLoadout():
            loadout = _patched(current, edit)
        case RoomLoadout():
            entries = current.entries if edit.entries is None else edit.entries
            loadout = replace(current, entries=entries, ops=current.ops if edit.ops is None else edit.ops)
        case RoomOwnership():
            loadout = replace(current, not_owned=tuple(dict.fromkeys(edit.not_owned)))
        case RoomCustomSlots():
            loadout = replace(current, picks=edit.picks)
    check_loadout(pack, loadout)
    return LoadoutState(loadout=loadout)


def fitted(pack: Pack, loadout: Loadout) -> Loadout:
    """Without what the pack does not allow: a stored room may have outlived its own."""
    faults = {(part, key) for part, key, _ in loadout_problems(pack, loadout)}
    return Loadout(
        entries={key: each for key, each in loadout.entries.items() if ("entries", key) not in faults},
        ops={key: each for key, each in loadout.ops.items() if ("ops", key) not in faults},
        not_owned=tuple(key for key in loadout.not_owned if ("not_owned", key) not in faults),
        picks={key: each for key, each in loadout.picks.items() if ("picks", key) not in faults},
    )


def stored_loadout(player: PlayerRow) -> Loadout:
    return msgspec.json.decode(player.loadout, type=Loadout) if player.loadout else Loadout()


def brought(pack: Pack, kept: Loadout) -> LoadoutState:
    """What a seat gets of a kept loadout, and why it does not get the rest."""
    causes = [problem_text(pack, key, cause) for _, key, cause in loadout_problems(pack, kept)]
    return LoadoutState(loadout=fitted(pack, kept), dropped=tuple(causes[:MOST_CAUSES]))


def kept_after(pack: Pack, kept: Loadout, edit: LoadoutEdit, seat: Loadout) -> Loadout:
    """`seat` is the seat's loadout after the edit. Rows that the edit does not name stay, fit or not."""
    match edit:
        case RoomImport(keep=True):
            kept = import_envelope(pack, kept, edit.text).loadout
        case RoomAdoptLoadout():
            kept = _overlaid(edit.loadout, kept)
        case RoomChangeLoadout():
            parts: dict[str, Any] = {}
            for part in ROW_PARTS:
                named = getattr(edit, part)
                parts[part] = {key: row for key, row in getattr(kept, part).items() if key not in named}
                parts[part] |= {key: row for key, row in getattr(seat, part).items() if key in named}
            kept = Loadout(**parts, not_owned=_marked(kept.not_owned, edit.not_owned))
    size = len(msgspec.json.encode(kept))
    require(size <= MOST_KEPT_BYTES, Code.LIMIT, "your saved loadout is too large; reset it")
    return kept


def _patched(loadout: Loadout, change: RoomChangeLoadout) -> Loadout:
    parts = {part: msgspec.to_builtins(getattr(loadout, part)) for part in ROW_PARTS}
    for part, rows in parts.items():
        for key, settings in getattr(change, part).items():
            row = rows.pop(key, {})
            if settings is not None:
                rows[key] = {name: value for name, value in (row | settings).items() if value is not None}
    try:
        patched = msgspec.convert(parts, Loadout)
    except msgspec.ValidationError:
        raise RefusedError(
            Code.BAD_MSG, "the change has a setting that is unknown, wrong or missing"
        ) from None
    return replace(patched, not_owned=_marked(loadout.not_owned, change.not_owned))


def _marked(keys: tuple[str, ...], marks: dict[str, bool]) -> tuple[str, ...]:
    return tuple(key for key, is_marked in (dict.fromkeys(keys, True) | marks).items() if is_marked)


def _overlaid(under: Loadout, over: Loadout) -> Loadout:
    parts = {part: getattr(under, part) | getattr(over, part) for part in ROW_PARTS}
    return Loadout(**parts, not_owned=(*over.not_owned, *under.not_owned))

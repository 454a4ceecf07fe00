"""Edits to a seat's loadout."""

from msgspec.structs import replace

from referee.protocol.loadout import (
    LoadoutEdit,
    LoadoutState,
    RoomCustomSlots,
    RoomImport,
    RoomLoadout,
    RoomOwnership,
)
from rules.api import Pack, check_loadout, import_envelope, loadout_problems
from rules.match.intents import Loadout


def edited(pack: Pack, current: Loadout, edit: LoadoutEdit) -> LoadoutState:
    """Raises `RefusedError` for anything that the pack does not allow."""
    current = fitted(pack, current)
    match edit:
        case RoomImport():
            imported = import_envelope(pack, current, edit.text)
            return LoadoutState(loadout=imported.loadout, kept=imported.kept, dropped=imported.dropped)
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

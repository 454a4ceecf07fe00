"""Messages that edit the loadout of the sender's seat, in the lobby or the briefing."""

from referee.protocol.base import Message
from referee.protocol.room import Id
from rules.match.intents import Entry, EnvelopeKind, Growth, Loadout, Pick
from rules.match.views import UnitSheet

Settings = dict[Id, int | Id | None]  # keys of one row of a loadout


class RoomLoadout(Message, frozen=True, kw_only=True, tag="room.loadout", omit_defaults=True):
    """Replace the skills and modules (`entries`), the potential and training (`ops`), or both."""

    entries: dict[str, Entry] | None = None
    ops: dict[str, Growth] | None = None


class RoomOwnership(Message, frozen=True, kw_only=True, tag="room.ownership"):
    """Name the operators whose stand-ins fight instead."""

    not_owned: tuple[str, ...]


class RoomCustomSlots(Message, frozen=True, kw_only=True, tag="room.diy"):
    """Fill the custom slots."""

    picks: dict[str, Pick]


class RoomImport(Message, frozen=True, kw_only=True, tag="room.import"):
    """Take what can be used from the text of a loadout file. With `keep`, for later rooms too."""

    text: str
    keep: bool = False


class RoomChangeLoadout(Message, frozen=True, kw_only=True, tag="room.changeLoadout", omit_defaults=True):
    """Change only the values named, in this room and later ones. It is a JSON merge patch: null removes."""

    entries: dict[Id, Settings | None] = {}
    ops: dict[Id, Settings | None] = {}
    not_owned: dict[Id, bool] = {}
    picks: dict[Id, Settings | None] = {}


class RoomAdoptLoadout(Message, frozen=True, kw_only=True, tag="room.adoptLoadout"):
    """Hand over a loadout that the client stored, fit for the pack or not. Rows kept already stay."""

    loadout: Loadout


class RoomExport(Message, frozen=True, kw_only=True, tag="room.export"):
    """Ask for `room.exported`."""

    kind: EnvelopeKind = EnvelopeKind.LOADOUT


class RoomSheet(Message, frozen=True, kw_only=True, tag="room.sheet"):
    """Ask for `room.sheets`: what an operator or custom slot is like under your loadout."""

    operator: Id


class Sheets(Message, frozen=True, kw_only=True, tag="room.sheets"):
    """`forms` are the normal one and the elite."""

    operator: str
    forms: tuple[UnitSheet, ...]


class LoadoutState(Message, frozen=True, kw_only=True, tag="room.loadoutState", omit_defaults=True):
    """Your loadout, after each edit and on resuming. `dropped` is what an import or your kept one lost."""

    loadout: Loadout
    kept: int | None = None
    dropped: tuple[str, ...] = ()


class Exported(Message, frozen=True, kw_only=True, tag="room.exported"):
    """The text of a loadout file."""

    kind: EnvelopeKind
    text: str


LoadoutEdit = (
    RoomLoadout | RoomOwnership | RoomCustomSlots | RoomImport | RoomChangeLoadout | RoomAdoptLoadout
)

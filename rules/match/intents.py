"""What a player can ask of a match. These are also the `g.*` messages on the wire.

A client imports the parts of a loadout from here too.
"""

from typing import Literal

import msgspec

from rules.state.loadout import Entry as Entry
from rules.state.loadout import EnvelopeKind as EnvelopeKind
from rules.state.loadout import Growth as Growth
from rules.state.loadout import Loadout as Loadout
from rules.state.loadout import Pick as Pick
from sim.grid import Facing


class BaseIntent(msgspec.Struct, frozen=True, tag_field="t", rename="camel", omit_defaults=True):
    pass


class InfoReady(BaseIntent, frozen=True, tag="g.infoReady"):
    ready: bool = True


class SetLoadout(BaseIntent, frozen=True, tag="g.loadout"):
    """Until the briefing ends."""

    loadout: Loadout


class Reroll(BaseIntent, frozen=True, tag="g.reroll"):
    """The host asks for another opening. `revision` names the one to replace."""

    revision: int


class RerollVote(BaseIntent, frozen=True, tag="g.rerollVote"):
    """A no from anyone, the host included, cancels the vote."""

    vote_id: int
    agree: bool


class PickBand(BaseIntent, frozen=True, tag="g.band"):
    band_id: str


class SkipBand(BaseIntent, frozen=True, tag="g.bandSkip"):
    pass


class FocusBand(BaseIntent, frozen=True, tag="g.bandFocus"):
    band_id: str | None = None


class Buy(BaseIntent, frozen=True, tag="g.buy"):
    slot: int


class Refresh(BaseIntent, frozen=True, tag="g.refresh"):
    pass


class Freeze(BaseIntent, frozen=True, tag="g.freeze"):
    pass


class LevelUp(BaseIntent, frozen=True, tag="g.levelUp"):
    pass


class Sell(BaseIntent, frozen=True, tag="g.sell"):
    uid: int


class Destination(msgspec.Struct, frozen=True, omit_defaults=True):
    """A board tile, a hand slot, or the hand's first free slot."""

    area: Literal["board", "hand"]
    row: int | None = None
    col: int | None = None
    idx: int | None = None

    def __post_init__(self) -> None:
        # No rule looks at the other area's keys, so they could hold numbers of any length.
        for unused in ("row", "col") if self.area == "hand" else ("idx",):
            msgspec.structs.force_setattr(self, unused, None)


class Move(BaseIntent, frozen=True, tag="g.move"):
    """A move to the piece's own tile turns it."""

    uid: int
    to: Destination
    facing: Facing | None = None


class Equip(BaseIntent, frozen=True, tag="g.equip"):
    item_uid: int
    target_uid: int
    replace_uid: int | None = None


class CastArt(BaseIntent, frozen=True, tag="g.art"):
    item_uid: int
    row: int
    col: int
    facing: Facing = Facing.RIGHT


class Destroy(BaseIntent, frozen=True, tag="g.destroy"):
    uid: int


class PickReward(BaseIntent, frozen=True, tag="g.reward"):
    idx: int


class PickChoice(BaseIntent, frozen=True, tag="g.choice"):
    """A card of the draft, or with `choiceId` one of a private choice."""

    idx: int
    choice_id: int | None = None


class Ready(BaseIntent, frozen=True, tag="g.ready"):
    ready: bool = True


class Emote(BaseIntent, frozen=True, tag="g.emote"):
    id: str


class Autoplay(BaseIntent, frozen=True, tag="g.autoplay"):
    on: bool


class Pause(BaseIntent, frozen=True, tag="g.pause"):
    on: bool


class Leave(BaseIntent, frozen=True, tag="g.leave"):
    """Also given for a player whose resume window has run out."""


Intent = (
    InfoReady
    | SetLoadout
    | Reroll
    | RerollVote
    | PickBand
    | SkipBand
    | FocusBand
    | Buy
    | Refresh
    | Freeze
    | LevelUp
    | Sell
    | Move
    | Equip
    | CastArt
    | Destroy
    | PickReward
    | PickChoice
    | Ready
    | Emote
    | Autoplay
    | Pause
    | Leave
)

"""The band, bond, trait, item or card that an effect handler belongs to."""

from enum import StrEnum, auto

import msgspec

from rules.state.player import LastingEffect, Piece


class SourceKind(StrEnum):
    GLOBAL = auto()
    BAND = auto()
    BOND = auto()
    TRAIT = auto()
    ITEM = auto()
    LASTING = auto()
    CARD = auto()


class EffectSource(msgspec.Struct, frozen=True, gc=False):
    """What a handler is attached to."""

    kind: SourceKind
    id: str
    piece: Piece | None = None  # the operator with the trait (none while in the shop), or the item
    holder: Piece | None = None  # of an equipped item
    lasting: LastingEffect | None = None

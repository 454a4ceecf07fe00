"""The moments that effects can hook. One event is shared by all its handlers; marked fields may be set."""

from collections.abc import Iterable
from typing import ClassVar

import msgspec

from rules.pack.roster import Card, Grant, Hook
from rules.state.player import Area, Piece, ShopSlot
from sim.abilities import Ability
from sim.check import ability_problems
from sim.grid import Facing, Tile
from sim.kits import Stats
from sim.result import PlayerResult
from sim.spec import FieldKind, Spawn


class EffectEvent(msgspec.Struct):
    hook: ClassVar[Hook]

    def __setattr__(self, name: str, value: object) -> None:
        """Fails inside the handler that is at fault, before the rules can read a fraction or a None."""
        if type(value) is not (expected := type(getattr(self, name))):
            raise TypeError(f"{name} takes {expected.__name__}, not {value!r}")
        super().__setattr__(name, value)

    @property
    def pure(self) -> bool:
        """Raised for views too, so a handler may neither change the match nor draw."""
        return False

    @property
    def is_settled(self) -> bool:
        """Whether a handler has dealt with it in full, so that it reaches no other."""
        return False


class Income(EffectEvent):
    hook = Hook.INCOME
    income: int  # settable
    pending: int  # settable


class RoundStart(EffectEvent):
    hook = Hook.ROUND_START


class PrepStart(EffectEvent):
    hook = Hook.PREP_START


class PrepEnd(EffectEvent):
    """Before leftover funds are lost."""

    hook = Hook.PREP_END


class Gain(EffectEvent):
    hook = Hook.GAIN
    piece: Piece  # after a merge, the elite
    source: str  # "buy", "reward", "grant" or "merge"


class Sold(EffectEvent):
    hook = Hook.SOLD
    piece: Piece
    gain: int  # settable
    exchanged: bool = False  # settable: it was no sale after all

    @property
    def is_settled(self) -> bool:
        return self.exchanged


class Refreshed(EffectEvent):
    hook = Hook.REFRESH
    free: bool
    price: int


class Price(EffectEvent):
    hook = Hook.PRICE
    slot: ShopSlot
    price: int  # settable

    @property
    def pure(self) -> bool:
        return True


class Bought(EffectEvent):
    """A purchase in the shop: never a free pick or a grant."""

    hook = Hook.BUY
    piece: Piece  # after a merge, the elite
    slot: int
    price: int


class Merge(EffectEvent):
    hook = Hook.MERGE
    piece: Piece
    consumed: tuple[int, ...]
    area: Area


class LevelledUp(EffectEvent):
    hook = Hook.LEVEL_UP
    level: int
    price: int


class Spend(EffectEvent):
    hook = Hook.SPEND
    amount: int
    reason: str  # "buy", "refresh", "level_up" or "effect"
    total: int  # in this match


def _require_sound(abilities: Iterable[Ability]) -> None:
    """Fails inside the handler that is at fault, and not later, where it would cost the whole field."""
    for ability in abilities:
        if problems := ability_problems(ability):
            raise ValueError(problems[0])


class Guest(msgspec.Struct, frozen=True):
    """A summon that fights for a player in one battle, with no piece behind it."""

    summon: str
    tile: Tile  # in board coordinates
    facing: Facing = Facing.RIGHT
    stats: Stats | None = None  # in place of its own
    abilities: tuple[Ability, ...] = ()  # beside its own


class BattleStart(EffectEvent):
    hook = Hook.BATTLE_START
    kind: FieldKind
    preview: bool  # for the stats preview or a bot's rehearsal
    spawns: tuple[Spawn, ...]  # the field's enemies; settable
    grants: tuple[Grant, ...] = ()
    abilities: tuple[tuple[int, Ability], ...] = ()  # for single units, with their uids
    trait_layers: tuple[tuple[int, Ability], ...] = ()  # likewise: the rows by which traits gain layers
    extra_layers: tuple[tuple[int, int], ...] = ()  # by uid: what each such gain is raised by
    guests: tuple[Guest, ...] = ()

    def grant(self, grant: Grant) -> None:
        _require_sound(grant.abilities)
        self.grants += (grant,)

    def give(self, piece: Piece, ability: Ability) -> None:
        _require_sound([ability])
        self.abilities += ((piece.uid, ability),)

    def give_trait_layers(self, piece: Piece, ability: Ability) -> None:
        _require_sound([ability])
        self.trait_layers += ((piece.uid, ability),)

    def add_guest(self, guest: Guest) -> None:
        _require_sound(guest.abilities)
        self.guests += (guest,)

    @property
    def pure(self) -> bool:
        return self.preview


class BattleEnd(EffectEvent):
    """At settlement, and after a boss field."""

    hook = Hook.BATTLE_RESULT
    kind: FieldKind
    result: PlayerResult
    life_lost: int
    perfect: bool
    helped: bool = False  # in a unite


class CardPick(EffectEvent):
    hook = Hook.CARD_PICK
    card_id: str
    card: Card
    picker: int


class Equipped(EffectEvent):
    hook = Hook.EQUIP
    item: Piece
    target: Piece
    keep: bool = False  # settable: a consumable stays in a slot instead of being used up


class ArtCast(EffectEvent):
    hook = Hook.ART
    item: Piece
    tile: Tile
    targets: list[Piece]
    used: bool = True  # settable


class Destroyed(EffectEvent):
    hook = Hook.DESTROY
    item: Piece
    holder: Piece | None
    reason: str  # "player" or "replaced"


class LayersGained(EffectEvent):
    hook = Hook.LAYERS
    bond: str
    before: int
    after: int
    reason: str  # "effect" or "battle"

"""Everything that one player holds. Plain data, which `rules.player` changes."""

from enum import StrEnum, auto
from typing import NamedTuple

import msgspec

from rules.pack.roster import Bounty, EffectUse, Grant
from rules.rng import Rng
from rules.state.loadout import Loadout
from sim.grid import DeviceKind, Facing, Footing, Tile


class PieceKind(StrEnum):
    OPERATOR = auto()
    ITEM = auto()
    SUMMON = auto()


class Area(StrEnum):
    BOARD = auto()
    HAND = auto()
    TEMP = auto()
    WAITING = auto()
    EQUIPPED = auto()


class Piece(msgspec.Struct, eq=False):
    uid: int
    kind: PieceKind
    id: str
    elite: bool = False
    copies: int = 0  # taken from the pool, and returned to it when the piece goes
    gained_round: int = 0
    items: list["Piece"] = []
    tile: Tile | None = None  # board coordinates, whatever field is played
    facing: Facing = Facing.RIGHT
    count: int = 1  # of a stack of summons
    owner: int | None = None  # of a summon: its operator's uid
    due: int = 0  # in temp: the round at whose prep's end it is lost
    counters: dict[str, int] = {}


class ShopSlot(msgspec.Struct, gc=False):
    kind: PieceKind
    id: str
    price: int  # before effects
    sold: bool = False
    frozen: bool = False


class Offer(msgspec.Struct):
    """Free, and one of its slots may be taken."""

    label: str
    slots: list[ShopSlot]
    due: int  # the round at whose prep's end it expires


class Shop(msgspec.Struct):
    rng: Rng
    upgrade_price: int
    level: int = 1
    slots: list[ShopSlot | None] = []
    frozen: bool = False
    free_refreshes: int = 0
    offers: list[Offer] = []


class LastingEffect(msgspec.Struct, kw_only=True, eq=False):
    """An effect that stays with the player, apart from any piece."""

    id: str
    name: str
    text: str = ""
    uses: tuple[EffectUse, ...] = ()
    grants: tuple[Grant, ...] = ()
    counter: int | None = None  # shown beside it
    hidden: bool = False


class TakenBounty(msgspec.Struct):
    name: str
    bounty: Bounty
    battles_left: int


class PrivateChoice(msgspec.Struct):
    id: int
    cards: tuple[str, ...]


class BondCount(NamedTuple):
    """A player's members of one bond, and the tier that they reach."""

    members: int
    tier: int  # active from 1
    harmony: int = 0  # of the members, those that another bond adds


class Tally(msgspec.Struct, rename="camel"):
    damage: int = 0
    boss_damage: int = 0
    kills: int = 0
    leaks: int = 0
    life_lost: int = 0
    perfect_rounds: int = 0
    funds_spent: int = 0
    buys: int = 0
    sales: int = 0
    refreshes: int = 0
    merges: int = 0
    items_equipped: int = 0
    arts: int = 0


class Player(msgspec.Struct, kw_only=True, eq=False):
    seat: int
    loadout: Loadout
    shop: Shop
    hand: list[Piece | None]
    temp: list[Piece | None]
    waiting: list[Piece] = []  # gains that found hand and temp full
    board: list[Piece] = []  # in deployment order
    # Raised with every change to a piece, its place or `bond_bonus`. Bond counts and views are kept by it.
    piece_changes: int = 0
    deploy_cap: int
    custom_stock: dict[str, int] = {}

    connected: bool = True
    autoplay: bool = False
    ready: bool = False
    left: bool = False
    eliminated_round: int | None = None
    rounds_passed: int = 0
    life: int = 0
    life_brought: int = 0  # into the team's merged life
    band: str | None = None
    last_emote_at: int | None = None

    funds: int = 0
    pending_funds: int = 0
    layers: dict[str, int] = {}
    pending_layers: dict[str, int] = {}  # gained in this round's battle, and credited at settlement
    bond_bonus: dict[str, int] = {}
    lasting: list[LastingEffect] = []
    bounties: list[TakenBounty] = []
    choice: PrivateChoice | None = None
    counters: dict[str, int] = {}
    round_counters: dict[str, int] = {}
    devices: dict[int, DeviceKind | None] = {}  # what now stands in place of the stage's nth device
    footing: dict[Tile, Footing] = {}
    tally: Tally = msgspec.field(default_factory=Tally)
    round_tally: Tally = msgspec.field(default_factory=Tally)
    final_board: list[Piece] = []  # as it stood at elimination

    @property
    def alive(self) -> bool:
        return self.eliminated_round is None

    def count(self, stat: str, amount: int = 1) -> None:
        setattr(self.tally, stat, getattr(self.tally, stat) + amount)
        setattr(self.round_tally, stat, getattr(self.round_tally, stat) + amount)

    def stored(self) -> list[Piece]:
        """What is off the board, in the order in which merges consume it."""
        return [*self.waiting, *filter(None, self.temp), *filter(None, self.hand)]

    def deployed(self) -> list[Piece]:
        return [piece for piece in self.board if piece.kind is PieceKind.OPERATOR]

    def operators(self) -> list[Piece]:
        return [piece for piece in (*self.board, *self.stored()) if piece.kind is PieceKind.OPERATOR]

    def pieces(self) -> list[Piece]:
        """Equipped items included."""
        found: list[Piece] = []
        for piece in (*self.stored(), *self.board):
            found.append(piece)
            found += piece.items
        return found

    def find(self, uid: int | None) -> Piece | None:
        for piece in filter(None, (*self.board, *self.hand, *self.temp, *self.waiting)):
            if piece.uid == uid:
                return piece
            for item in piece.items:
                if item.uid == uid:
                    return item
        return None

    def at(self, tile: Tile) -> Piece | None:
        return next((piece for piece in self.board if piece.tile == tile), None)

    def holder_of(self, item: Piece) -> Piece | None:
        return next((piece for piece in self.operators() if item in piece.items), None)

    def area_of(self, piece: Piece) -> Area | None:
        """None once the player no longer has it."""
        if piece in self.board:
            return Area.BOARD
        if piece in self.hand:
            return Area.HAND
        if piece in self.temp:
            return Area.TEMP
        if piece in self.waiting:
            return Area.WAITING
        return Area.EQUIPPED if self.holder_of(piece) else None

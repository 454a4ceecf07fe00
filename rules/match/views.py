"""The frames that show a match. Times are match milliseconds, and a deadline of 0 is none.

A client imports the enums that these frames hold from here too.
"""

from enum import StrEnum, auto

import msgspec

from rules.pack.roster import Card, Family
from rules.pack.roster import Placement as Placement
from rules.pack.settings import GameMode as GameMode
from rules.pack.world import Difficulty as Difficulty
from rules.pack.world import EnemyType
from rules.state.events import EmoteShown as EmoteShown
from rules.state.events import Message as Message
from rules.state.events import Ticker as Ticker
from rules.state.loadout import Loadout
from rules.state.losses import LifeLoss, TeamLoss
from rules.state.phases import EndReason as EndReason
from rules.state.phases import Phase as Phase
from rules.state.player import PieceKind as PieceKind
from rules.state.player import Tally
from rules.state.terrain import Side as Side
from rules.state.terrain import TerrainView as TerrainView
from rules.waves import Preview
from sim.grid import Facing, Tile
from sim.kits import Stats
from sim.spec import FieldKind


class View(msgspec.Struct, frozen=True, kw_only=True, rename="camel", gc=False):
    """Part of a frame. It is in no cycle, so the garbage collector need not look at it."""


class PieceView(View, frozen=True, kw_only=True, omit_defaults=True):
    uid: int
    kind: PieceKind
    id: str
    elite: bool = False
    items: tuple["PieceView", ...] = ()
    tile: Tile | None = None
    facing: Facing | None = None
    count: int = 1
    owner_uid: int | None = None
    placement: Placement | None = None  # its key in the terrain's `tiles`
    tiles: tuple[Tile, ...] | None = None  # instead, for a summon that must stay near its owner
    ranges: dict[Facing, tuple[Tile, ...]] | None = None  # of an art: offsets
    granted_bonds: tuple[str, ...] = ()
    due_round: int | None = None  # in temp: lost at the end of this round's prep


class BondView(View, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    count: int
    tier: int
    layers: int
    harmony: int = 0  # of the count, what another bond adds


class CardView(View, frozen=True, kw_only=True):
    idx: int
    id: str
    card: Card


class Status(StrEnum):
    DECIDING = auto()
    ACTING = auto()
    READY = auto()
    COMBAT = auto()
    HELPING = auto()
    DONE = auto()
    DEAD = auto()
    LEFT = auto()


class PlayerView(View, frozen=True, kw_only=True):
    player_id: str
    seat: int
    name: str
    is_bot: bool
    connected: bool
    autoplay: bool
    alive: bool
    status: Status
    lp: int
    band_id: str | None
    shop_level: int
    bonds: tuple[BondView, ...]
    unite_left: int | None = None
    pending_lp: int | None = None


class Progress(View, frozen=True, kw_only=True):
    killed: int
    total: int
    leaks: int
    done: bool


class FieldView(View, frozen=True, kw_only=True):
    field_id: str
    battle_id: str
    kind: FieldKind
    player_ids: tuple[str, ...]
    progress: Progress


class VoteView(View, frozen=True, kw_only=True):
    vote_id: int
    agreed: tuple[str, ...]
    waiting: tuple[str, ...]


class BandDraftView(View, frozen=True, kw_only=True):
    order: tuple[str, ...]
    turn: str | None
    options: tuple[str, ...]  # the bands that can still be picked
    picks: dict[str, str]
    skips_left: dict[str, int]
    turn_deadline: int
    turn_seconds: float
    untimed: bool


class CardDraftView(View, frozen=True, kw_only=True):
    family: Family
    cards: tuple[CardView, ...]
    order: tuple[str, ...]
    turn: str | None
    picks: dict[str, int]
    untimed: bool


class UniteView(View, frozen=True, kw_only=True):
    helpers: tuple[str, ...]
    leakers: tuple[str, ...]


class UniteResultView(UniteView, frozen=True, kw_only=True):
    cleared: bool
    charged: dict[str, int]


class PoolView(View, frozen=True, kw_only=True):
    hp: int
    max: int


class PublicView(Message, frozen=True, kw_only=True, tag="m.public"):
    match_id: str
    seed_commitment: str
    mode: GameMode
    difficulty: Difficulty
    phase: Phase
    round: int
    deadline: int
    paused: bool
    untimed: bool
    host_id: str | None
    revision: int  # of the opening
    stage_id: str
    enemy_types: tuple[EnemyType, ...]
    boss_id: str
    hidden_boss_id: str | None
    boss_round: int
    hidden_round: int | None
    sp_round: bool
    drawn_disabled_bonds: tuple[str, ...]
    disabled_bonds: tuple[str, ...]
    banned_operators: tuple[str, ...]
    players: tuple[PlayerView, ...]
    fields: tuple[FieldView, ...]
    vote: VoteView | None
    draft: BandDraftView | None
    sp: CardDraftView | None
    unite: UniteView | None
    unite_result: UniteResultView | None
    team_lp: int | None
    boss_hp: PoolView | None
    overtime_at: int | None
    team_loss: TeamLoss | None = None  # while a boss round is fought


class SlotView(View, frozen=True):
    kind: PieceKind
    id: str
    price: int
    sold: bool
    frozen: bool


class OfferView(View, frozen=True, kw_only=True):
    label: str
    slots: tuple[SlotView, ...]
    queued: int


class ShopView(View, frozen=True, kw_only=True):
    level: int
    upgrade_price: int | None
    refresh_price: int
    free_refreshes: int
    frozen: bool
    slots: tuple[SlotView | None, ...]
    reward_offer: OfferView | None


class EffectView(View, frozen=True, kw_only=True):
    id: str
    name: str
    text: str
    counter: int | None


class ChoiceView(View, frozen=True, kw_only=True):
    id: int
    cards: tuple[CardView, ...]


class PrivateView(Message, frozen=True, kw_only=True, tag="m.private"):
    player_id: str
    seat: int
    alive: bool
    ready: bool
    lp: int
    band_id: str | None
    band_focus: str | None
    funds: int
    pending_funds: int
    shop: ShopView
    hand: tuple[PieceView | None, ...]
    temp: tuple[PieceView | None, ...]
    waiting: tuple[PieceView, ...]
    board: tuple[PieceView, ...]
    deploy_cap: int
    arts_left: int
    bonds: tuple[BondView, ...]
    effects: tuple[EffectView, ...]
    personal_choice: ChoiceView | None


class LaneView(View, frozen=True, kw_only=True):
    """The tiles that some of the next wave will cross, in board coordinates. A teleport leaves a gap."""

    flying: bool
    tiles: tuple[Tile, ...]


class BriefView(Message, frozen=True, kw_only=True, tag="m.brief"):
    """The private facts that seldom change, kept apart so that `m.private` stays small."""

    loadout: Loadout
    terrain: TerrainView
    next_enemies: Preview | None
    entrances: tuple[Tile, ...]  # of its gates, in their order, in board coordinates
    lanes: tuple[LaneView, ...]
    losses: tuple[LifeLoss, ...] = ()  # your own, oldest first


class ScoutView(Message, frozen=True, kw_only=True, tag="m.field"):
    """A teammate's board between battles."""

    field_id: str
    stage_id: str
    prep: bool
    terrain: TerrainView
    units: tuple[PieceView, ...]
    fighters: dict[str, str]  # operator or custom slot to the stand-in or candidate that fights for it


class UnitSheet(View, frozen=True, kw_only=True):
    uid: int | None  # none for a card in the shop or an offer
    id: str
    name: str
    elite: bool
    skill: int | None
    module: int | None
    base: Stats
    deployed: Stats | None  # of a unit on the board: with everything that is in force as a battle opens
    ranges: dict[Facing, tuple[Tile, ...]]  # offsets


class UnitStatsView(Message, frozen=True, kw_only=True, tag="m.unitStats"):
    player_id: str
    units: tuple[UnitSheet, ...]


class TitleView(View, frozen=True, kw_only=True):
    id: str
    name: str
    text: str


class ResultRow(View, frozen=True, kw_only=True, omit_defaults=True):
    player_id: str
    seat: int
    name: str
    is_bot: bool
    left: bool
    alive: bool
    victory: bool
    rounds_passed: int
    eliminated_round: int | None
    lp: int
    band_id: str | None
    lineup: tuple[PieceView, ...]
    fighters: dict[str, str] = {}  # as in `ScoutView`
    bonds: tuple[BondView, ...]
    stats: Tally
    activated_layers: int
    title: TitleView | None
    trophies: int
    reward: int


class ResultView(Message, frozen=True, kw_only=True, tag="m.result"):
    match_id: str
    player_id: str | None  # the recipient
    victory: bool
    reason: EndReason
    rounds_passed: int
    hidden_reached: bool
    hidden_cleared: bool
    team_lp: int | None
    mode: GameMode
    difficulty: Difficulty
    stage_id: str
    boss_id: str
    hidden_boss_id: str | None
    seed: str
    duration_ms: int
    players: tuple[ResultRow, ...]
    # A result that release 0.1 logged lacks these two.
    boss_hp: PoolView | None = None  # of the last leader fought
    losses: tuple[LifeLoss, ...] = ()

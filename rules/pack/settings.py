"""The numbers of a match: economy, timers, modes and honours. Times are real seconds."""

from enum import StrEnum, auto

from rules.pack.roster import Family
from sim.grid import Tile
from sim.model import Model


class GameMode(StrEnum):
    SOLO = auto()
    COOP = auto()


class Economy(Model, frozen=True, kw_only=True):
    income: tuple[int, ...]  # by round; the last repeats
    prices: tuple[int, ...]  # of operators, by tier
    copies: tuple[int, ...]  # of each operator in a solo pool, by tier
    item_stock: tuple[int, ...]  # of each item, by tier
    coop_copies_factor: int
    refresh_price: int
    sale_price: int
    level_discount: int  # off the level-up price, each round
    item_slots: int
    merge_count: int
    item_merge_count: int
    reward_choices: int


class Limits(Model, frozen=True, kw_only=True):
    hand: int
    temp: int
    deployed: int
    most_deployed: int  # whatever effects add
    equipment: int
    arts_per_round: int
    life_loss_per_round: int
    helpers: int
    band_skips: int
    effect_depth: int


class Timers(Model, frozen=True, kw_only=True):
    briefing: float
    reroll_gap: float
    band_turn: float
    battle_check: float
    round_start: float
    first_card: float
    later_card: float
    after_combat: float
    settle: float
    boss_countdown: float
    overtime: float
    overtime_with_bot: float
    emote_gap: float
    reroll_vote: float = 15
    briefing_extension: float = 120  # the most that votes and new openings add to the briefing


class Geometry(Model, frozen=True, kw_only=True):
    board: tuple[Tile, Tile]  # its lowest and highest corner
    boss_row_shift: int
    unite_column_shift: int


class BossRules(Model, frozen=True, kw_only=True):
    solo_pool_percent: int
    pool_scales_with_players: bool = False
    overtime_drain: int  # life points a second
    hidden_layers: dict[GameMode, int]  # the team needs more than this
    hidden_life: int  # and more than this


class MatchRules(Model, frozen=True, kw_only=True):
    economy: Economy
    limits: Limits
    timers: Timers
    geometry: Geometry
    boss: BossRules
    default_band: str
    draft_cards: dict[GameMode, int]
    temp_lost_last: bool = False  # after the effects of a prep's end, and not before them


class CardRound(Model, frozen=True, kw_only=True):
    round: int
    families: dict[Family, int]  # weights
    tiers: tuple[int, int]  # lowest and highest, of its cards and items
    any_tier: tuple[Family, ...] = ()  # the families that `tiers` does not narrow


class Mode(Model, frozen=True, kw_only=True):
    hidden_round: bool = False
    prep_seconds: tuple[int, ...]
    card_rounds: tuple[CardRound, ...] = ()
    level_prices: tuple[int, ...]
    operator_slots: tuple[int, ...]
    core_bans: int
    addon_bans: int
    inactive_bonds: tuple[str, ...] = ()
    reward_percent: int
    trophies: tuple[int, ...]  # by rounds passed, from 0; the last repeats
    hidden_trophies: int = 0  # instead, for those who clear the hidden core


class TitleStat(StrEnum):
    DAMAGE = auto()
    BOSS_DAMAGE = auto()
    KILLS = auto()
    ACTIVATED_LAYERS = auto()
    LIFE_LOST = auto()
    MERGES = auto()
    ITEMS_EQUIPPED = auto()
    FUNDS_SPENT = auto()
    REFRESHES = auto()


class Title(Model, frozen=True, kw_only=True):
    name: str
    text: str
    stat: TitleStat
    lowest: bool = False  # goes to the survivor with the least


class TickerKind(StrEnum):
    SHOP_LEVEL = auto()
    ELITE = auto()
    DAMAGE = auto()
    BOSS_HIT = auto()
    GIFT = auto()
    ELIMINATED = auto()
    UNITE = auto()
    HIDDEN_CORE = auto()


class TickerRule(Model, frozen=True, kw_only=True):
    text: str  # with $player, $subject and $amount
    priority: int = 0
    thresholds: tuple[int, ...] = ()  # the amounts that are announced, rising


class Emote(Model, frozen=True, kw_only=True):
    text: str
    mood: str  # by which bots choose: greeting, thanks, praise, joy, sorry or worry

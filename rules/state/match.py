"""All that changes in a match. It is plain data."""

import msgspec

from rules.pack.roster import Card, Family
from rules.rng import Rng
from rules.state.losses import LifeLoss
from rules.state.phases import EndReason, Phase
from rules.state.player import Player
from rules.state.pool import Pool
from rules.waves import Opening
from sim.result import BattleResult


class Vote(msgspec.Struct):
    id: int
    agreed: list[int]
    time_left: int | None  # of the briefing, which stands still meanwhile


class TurnOrder(msgspec.Struct):
    order: list[int]
    turn: int = 0  # index in `order`

    @property
    def picker(self) -> int | None:
        return self.order[self.turn] if self.turn < len(self.order) else None


class BandDraft(TurnOrder):
    skips_used: dict[int, int] = {}
    focus: dict[int, str] = {}


class CardDraft(TurnOrder, kw_only=True):
    family: Family
    cards: list[tuple[str, Card]]
    picks: dict[int, int] = {}


class Unite(msgspec.Struct):
    helpers: list[int]  # the first takes the right-hand field
    leakers: list[int]
    stranded: dict[int, int]  # by leaker: enemies that could not come again, and are billed as they are
    result: BattleResult | None = None
    charged: dict[int, int] = {}


class BossFight(msgspec.Struct):
    life: int
    pool: int
    pool_left: int


class MatchState(msgspec.Struct, kw_only=True):
    players: list[Player]
    pool: Pool
    opening: Opening
    drawn_bans: tuple[str, ...]
    pairing: list[int]  # seats, in the order in which the living ones pair up for boss fields
    draft_rng: Rng
    effect_rng: Rng

    phase: Phase = Phase.BRIEFING
    round: int = 0
    now: int = 0
    deadline: int | None = None
    serial: int = 0  # the last uid, vote id or choice id handed out

    revision: int = 0
    last_reroll_at: int | None = None
    vote: Vote | None = None
    band_draft: BandDraft | None = None
    card_draft: CardDraft | None = None

    battles_started_at: int = 0
    paused_at: int | None = None
    results: dict[str, BattleResult] = {}  # of the open battles, by battle id
    own_results: dict[int, BattleResult] = {}  # of this round's normal fields, by seat
    unite: Unite | None = None
    pairs: list[list[int]] = []  # in a boss round: each field's seats, left to right
    boss: BossFight | None = None
    activated_layers: int = 0  # of the team, as the boss round's prep ended
    losses: list[LifeLoss] = []  # oldest first
    leader_beaten: bool = False
    ending: EndReason | None = None

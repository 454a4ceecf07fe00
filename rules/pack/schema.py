"""A content pack: every number, name and ability of one game."""

from rules.pack.roster import (
    Band,
    Bond,
    Candidate,
    Card,
    CustomSlot,
    EffectUse,
    Fighter,
    Item,
    Operator,
    Potential,
    Summon,
    Training,
)
from rules.pack.settings import Emote, GameMode, MatchRules, Mode, TickerKind, TickerRule, Title
from rules.pack.world import Difficulty, Enemy, Leader, ModeWaves, Stage, Template, WaveEntry, WaveRules
from sim.model import Model
from sim.spec import BattleRules, Route


def mode_id(mode: GameMode, difficulty: Difficulty) -> str:
    """The key of `modes` and `modeWaves`, such as "coop-HARD"."""
    return f"{mode}-{difficulty}"


class Pack(Model, frozen=True, kw_only=True, eq=False, weakref=True, gc=True):
    """The order of each table matters: draws and effects follow it. Compared by identity, to key caches."""

    name: str
    battle: BattleRules
    match: MatchRules
    modes: dict[str, Mode]

    waves: WaveRules
    mode_waves: dict[str, ModeWaves]
    stages: dict[str, Stage]
    routes: dict[str, Route]
    templates: dict[str, Template]
    enemies: dict[str, Enemy]
    wave_entries: dict[str, WaveEntry]
    leaders: dict[str, Leader]

    operators: dict[str, Operator]
    bonds: dict[str, Bond]
    bands: dict[str, Band]
    summons: dict[str, Summon] = {}
    stand_ins: dict[str, Fighter] = {}
    candidates: dict[str, Candidate] = {}
    custom_slots: dict[str, CustomSlot] = {}
    items: dict[str, Item] = {}
    cards: dict[str, Card] = {}
    effects: tuple[EffectUse, ...] = ()  # for every player
    potentials: tuple[Potential, ...] = ()  # level 1 first; the last is the default
    trainings: tuple[Training, ...] = ()  # level 0 first; the last is the default

    rewards: tuple[int, ...] = ()  # by rounds passed, from 1; the last repeats
    titles: dict[str, Title] = {}
    tickers: dict[TickerKind, TickerRule] = {}
    emotes: dict[str, Emote] = {}
    tags: tuple[str, ...] = ()  # that abilities may name though no unit carries them

"""Everything that can move a match. With the pack and the seed, these decide it."""

import msgspec

from rules.match.intents import Intent
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.player.loadout import Loadout
from sim.model import Model
from sim.result import BattleResult


class SeatSetup(Model, frozen=True, kw_only=True):
    player_id: str
    name: str
    is_bot: bool = False
    loadout: Loadout = Loadout()


class Setup(Model, frozen=True, kw_only=True):
    match_id: str
    mode: GameMode
    difficulty: Difficulty
    seats: tuple[SeatSetup, ...]  # no gaps: a player's seat is the index here. All start connected.
    host: int = 0
    bots_last: bool = False  # in drafts
    real_second: int = 1000  # match milliseconds in a real second, for the limits that keep real time


class BaseInput(msgspec.Struct, frozen=True, tag_field="kind", rename="camel", omit_defaults=True):
    pass


class Act(BaseInput, frozen=True, tag="act"):
    seat: int
    intent: Intent


class Deadline(BaseInput, frozen=True, tag="deadline"):
    """The match's `next_deadline` has come."""


class Connection(BaseInput, frozen=True, tag="connection"):
    seat: int
    connected: bool


class FieldOutcome(BaseInput, frozen=True, tag="field"):
    """The result that counts on a normal or unite field, one that was cut short included."""

    battle_id: str
    result: BattleResult


class BossOutcome(BaseInput, frozen=True, tag="boss"):
    """The end of a boss round, with each field's result in the round's order."""

    tick: int
    won: bool
    results: tuple[BattleResult, ...]


Input = Act | Deadline | Connection | FieldOutcome | BossOutcome

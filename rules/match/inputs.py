"""Everything that can move a match. With the pack and the seed, these decide it."""

import msgspec

from rules.match.intents import Intent
from sim.result import BattleResult


class BaseInput(msgspec.Struct, frozen=True, tag_field="kind", rename="camel", omit_defaults=True):
    pass


class Act(BaseInput, frozen=True, tag="act"):
    seat: int
    intent: Intent
    rid: int | None = None  # of the request, if the seat's player sent it; the rules ignore it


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

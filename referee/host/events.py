"""What a match's host is told, and what it asks of whoever drives it."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from referee.authority.actions import Job
from referee.protocol.battle import Report, Verdict
from referee.protocol.match import SignIntents, UnitStats, Watch
from referee.protocol.session import Hello
from rules.match.intents import Intent
from storage.writes import Write


class Now(Struct, frozen=True, gc=False):
    seconds: float  # monotonic
    date: int  # ms since 1970, which is only ever shown


class Greeting(Struct, frozen=True):
    """What a client said of itself, and the pack that its welcome named."""

    hello: Hello
    pack_hash: str


class Attend(Struct, frozen=True):
    """A player or spectator has connected, or is back on another socket."""

    player: str
    seat: int | None
    greeting: Greeting


class Depart(Struct, frozen=True):
    """Their connection is gone. With `for_good` they leave the match too."""

    player: str
    seat: int | None
    for_good: bool = False


class Request(Struct, frozen=True, gc=False):
    seat: int
    intent: Intent
    rid: int | None = None  # none for one that the server derives from another request


class IntentsSigned(Struct, frozen=True):
    seat: int
    signed: SignIntents


class Reported(Struct, frozen=True, gc=False):
    seat: int
    report: Report


class Look(Struct, frozen=True):
    player: str
    request: Watch | UnitStats


class JobDone(Struct, frozen=True):
    job: Job[Any]


class Wake(Struct, frozen=True):
    """The time that the host asked for has come. Any other time is harmless."""


class Outage(Struct, frozen=True):
    """Whether nothing can be stored. The match's clocks stand still meanwhile."""

    on: bool


class Stop(Struct, frozen=True):
    """Seals the match as it stands."""

    cause: str


Event = Attend | Depart | Request | IntentsSigned | Reported | Look | JobDone | Wake | Outage | Stop


class Effects(Struct):
    """Store `writes` as one commit, and send `frames` to their players once it is durable."""

    writes: list[Write] = []
    frames: list[tuple[Sequence[str], Struct]] = []
    unstored_frames: list[tuple[Sequence[str], Struct]] = []  # they show nothing stored, and do not wait
    battle_jobs: list[Job[Any]] = []
    bot_jobs: list[Job[Any]] = []  # apart, so that no verdict waits for a bot's thought
    verdicts: list[tuple[str | None, Verdict]] = []  # each with the player whom it is about
    last_frames: Sequence[Struct] = ()  # once the match is sealed: its receipt and its result
    wake_at: float = math.inf


NO_EFFECTS = Effects()  # not even the time to wake has changed


class Output:
    """Where the parts of a host put their effects, until the event is handled."""

    def __init__(self) -> None:
        self.effects = Effects()

    def send(self, players: Sequence[str], message: Struct) -> None:
        if players:
            self.effects.frames.append((players, message))

    def take(self) -> Effects:
        effects, self.effects = self.effects, Effects()
        return effects

"""What a match tells its driver after an input."""

import msgspec

from rules.pack.settings import TickerKind
from rules.refusal import RefusedError
from rules.state.battles import BattleRound
from rules.state.phases import Phase


class Message(msgspec.Struct, frozen=True, kw_only=True, tag_field="t", rename="camel"):
    """An `m.*` frame."""


class Ticker(Message, frozen=True, kw_only=True, tag="m.ticker"):
    text: str
    type: TickerKind | None = None  # none for an effect's own text and for a notice to one player
    priority: int = 0
    player_id: str | None = None  # whom it is about


class EmoteShown(Message, frozen=True, kw_only=True, tag="m.emote"):
    player_id: str
    id: str


class Announce(msgspec.Struct, frozen=True):
    message: Ticker | EmoteShown
    seat: int | None = None  # the only one who may see it; none is everyone, spectators too


class PhaseChanged(msgspec.Struct, frozen=True):
    """Once RESULT is entered the match is over, and any open field is dropped."""

    phase: Phase
    round: int


class BattlesOpened(msgspec.Struct, frozen=True):
    """Their field clock starts now. The match waits for their outcomes."""

    battles: BattleRound


class FieldCut(msgspec.Struct, frozen=True):
    """Its player left, so a normal field ends at this tick, unless it ends sooner by itself."""

    battle_id: str
    tick: int


class PauseChanged(msgspec.Struct, frozen=True):
    paused: bool


class Merged(msgspec.Struct, frozen=True):
    """A player completed an elite. For the bots' reactions, like `Gifted`."""

    seat: int


class Gifted(msgspec.Struct, frozen=True):
    giver: int
    receiver: int


Event = Announce | PhaseChanged | BattlesOpened | FieldCut | PauseChanged | Merged | Gifted


class Step(msgspec.Struct, frozen=True):
    error: RefusedError | None = None  # then nothing changed, and the input need not be logged
    events: tuple[Event, ...] = ()
    touched: tuple[int, ...] = ()  # the seats whose private view may have changed

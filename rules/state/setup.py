"""What is fixed before a match starts: its mode and who sits where."""

from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.state.loadout import Loadout
from sim.model import Model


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

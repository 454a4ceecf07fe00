"""One match's state together with what the rules need to change it. Every rule takes a `Game`."""

from collections.abc import Callable
from string import Template

from msgspec import Struct

from rules.pack.schema import Pack, mode_id
from rules.pack.settings import GameMode, TickerKind
from rules.rng import Rng, seed_commitment
from rules.state.battles import BattleRound, ticks_in
from rules.state.effects import Effects
from rules.state.events import Announce, Event, PhaseChanged, Ticker
from rules.state.match import MatchState
from rules.state.phases import Phase
from rules.state.player import BondCount, Piece, PieceKind, Player
from rules.state.roster import Roster, roster_for
from rules.state.setup import Setup
from sim.spec import BattleSpec


class CountedBonds(Struct, frozen=True):
    """With what they were counted from."""

    player: Player
    piece_changes: int
    lineup: object
    counts: dict[str, BondCount]


class Game:
    def __init__(
        self, pack: Pack, setup: Setup, seed: bytes, state: MatchState, effects: Callable[["Game"], Effects]
    ) -> None:
        self.pack = pack
        self.setup = setup
        self.seed = seed
        self.seed_commitment = seed_commitment(seed)
        self.state = state
        self.mode_id = mode_id(setup.mode, setup.difficulty)
        self.mode = pack.modes[self.mode_id]
        self.economy = pack.match.economy
        self.limits = pack.match.limits
        self.timers = pack.match.timers
        self.boss_round = len(pack.mode_waves[self.mode_id].templates) + 1
        self.is_solo = setup.mode is GameMode.SOLO
        self.untimed = self.is_solo or sum(not seat.is_bot for seat in setup.seats) == 1

        # These follow from the state, so the digest leaves them out.
        self.rosters = [roster_for(pack, player.loadout) for player in state.players]
        self.effects = effects(self)
        self.battles: BattleRound | None = None  # kept after their outcomes, until the next phase
        self.own_specs: dict[int, BattleSpec] = {}  # of this round's normal fields, by seat
        self.counted_bonds: dict[int, CountedBonds] = {}  # by seat

        # What the current input has caused.
        self.events: list[Event] = []
        self.touched: set[int] = set()

    @property
    def disabled_bonds(self) -> tuple[str, ...]:
        return self.state.drawn_bans + self.mode.inactive_bonds

    @property
    def in_boss_round(self) -> bool:
        return self.state.round >= self.boss_round

    @property
    def awaits_outcomes(self) -> bool:
        return self.battles is not None and len(self.state.results) < len(self.battles.fields)

    def roster(self, player: Player) -> Roster:
        return self.rosters[player.seat]

    def player_id(self, seat: int) -> str:
        return self.setup.seats[seat].player_id

    def name(self, player: Player) -> str:
        return self.setup.seats[player.seat].name

    def piece_name(self, player: Player, piece: Piece) -> str:
        if piece.kind is PieceKind.OPERATOR:
            return self.roster(player).operators[piece.id].name
        return (self.pack.items if piece.kind is PieceKind.ITEM else self.pack.summons)[piece.id].name

    def is_bot(self, player: Player) -> bool:
        return self.setup.seats[player.seat].is_bot

    def living(self) -> list[Player]:
        return [player for player in self.state.players if player.alive]

    def humans(self) -> list[Player]:
        return [player for player in self.state.players if not self.is_bot(player) and not player.left]

    def host(self) -> Player | None:
        present = [player for player in self.humans() if player.connected]
        return min(present, key=lambda player: player.seat != self.setup.host, default=None)

    def pair_up(self) -> None:
        seats = [seat for seat in self.state.pairing if self.state.players[seat].alive]
        self.state.pairs = [seats[first : first + 2] for first in range(0, len(seats), 2)]

    def stream(self, name: str) -> Rng:
        return Rng.stream(self.seed, name)

    def next_serial(self) -> int:
        self.state.serial += 1
        return self.state.serial

    def field_tick(self, at: int) -> int:
        state = self.state
        return ticks_in((at if state.paused_at is None else state.paused_at) - state.battles_started_at)

    def enter(self, phase: Phase) -> None:
        self.state.phase = phase
        self.state.deadline = None
        self.battles = None
        self.state.results = {}
        self.events.append(PhaseChanged(phase, self.state.round))
        self.touch_all()

    def wait(self, seconds: float) -> None:
        self.state.deadline = self.state.now + round(seconds * 1000)

    def allow_time(self, seconds: float) -> None:
        """Sets the deadline for a decision, unless the match has only one human."""
        if not self.untimed:
            self.wait(seconds)

    def too_soon(self, since: int | None, real_seconds: float) -> bool:
        return since is not None and self.state.now - since < round(real_seconds * self.setup.real_second)

    def touch_all(self) -> None:
        self.touched.update(range(len(self.state.players)))

    def ticker(
        self, kind: TickerKind, player: Player | None, subject: str = "", amount: int = 0
    ) -> Ticker | None:
        rule = self.pack.tickers.get(kind)
        if rule is None:
            return None
        name = self.name(player) if player else ""
        text = Template(rule.text).safe_substitute(player=name, subject=subject, amount=f"{amount:,}")
        about = self.player_id(player.seat) if player else None
        return Ticker(text=text, type=kind, priority=rule.priority, player_id=about)

    def announce(self, ticker: Ticker | None, only_to: Player | None = None) -> None:
        if ticker:
            self.events.append(Announce(ticker, only_to.seat if only_to else None))

    def notify(self, player: Player, text: str) -> None:
        self.announce(Ticker(text=text), only_to=player)

    def threshold_reached(self, kind: TickerKind, amount: int) -> int | None:
        rule = self.pack.tickers.get(kind)
        reached = rule and [step for step in rule.thresholds if step <= amount]
        return max(reached) if reached else None

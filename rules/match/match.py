"""The one way into a match: timestamped inputs in, events out."""

from functools import partial

import msgspec

from rules.effects.dispatch import Dispatcher
from rules.effects.installed import installed_registry
from rules.effects.registry import Registry
from rules.match import boss, briefing, combat, flow, presence, routing
from rules.match.digest import state_digest
from rules.match.inputs import Act, BossOutcome, Connection, Deadline, FieldOutcome, Input
from rules.match.view_cache import ComingWave, ViewCache
from rules.pack.schema import Pack, mode_id
from rules.pack.settings import GameMode
from rules.refusal import Code, RefusedError, require
from rules.rng import Rng
from rules.state.battles import BattleRound
from rules.state.events import Step
from rules.state.game import Game
from rules.state.loadout import check_loadout, in_key_order
from rules.state.match import MatchState
from rules.state.phases import Phase
from rules.state.player import Player, Shop
from rules.state.setup import Setup
from sim.spec import MAX_SEATS


class Match:
    """A pure function of its pack, setup, seed and inputs. Times are match milliseconds from 0."""

    def __init__(
        self,
        pack: Pack,
        setup: Setup,
        seed: bytes,
        registry: Registry | None = None,
        saved: bytes | None = None,
    ) -> None:
        """Without a `registry`, effects have the built-in handlers and those of installed packages.

        With `saved` it goes on from a `saved_state`, and raises `ValueError` if that has another shape.
        """
        _check_setup(pack, setup)
        self.pack = pack
        self.setup = setup
        effects = partial(Dispatcher, registry=registry or installed_registry())
        state = _first_state(pack, setup, seed) if saved is None else _saved_state(saved)
        self.game = Game(pack, setup, seed, state, effects)
        self._bots = {seat for seat, each in enumerate(setup.seats) if each.is_bot}
        self.view_caches = [ViewCache() for _ in setup.seats]
        self.coming_wave: tuple[object, ComingWave] | None = None  # a view cache that all seats share

    def start(self) -> Step:
        briefing.begin(self.game)
        return self._conclude()

    def apply(self, at: int, given: Input) -> Step:
        state = self.game.state
        before = state.now
        if at > before:
            state.now = at
        try:
            if self.finished:
                raise RefusedError(Code.WRONG_PHASE, "the match is over")
            if type(given) is Act:
                routing.act(self.game, self.player(given.seat), given.intent)
                self.game.touched.add(given.seat)
            else:
                self._take(given)
        except RefusedError as refusal:
            state.now = before
            return Step(error=refusal.with_traceback(None))
        return self._conclude()

    def _take(self, given: Input) -> None:
        game, state = self.game, self.game.state
        match given:
            case Deadline():
                is_due = state.deadline is not None and state.deadline <= state.now
                require(is_due, Code.WRONG_PHASE, "no deadline is due")
                flow.time_out(game)
            case Connection(seat, connected):
                player = self.player(seat)
                require(not player.left, Code.ELIMINATED, "that player has left")
                presence.set_connected(game, player, connected)
            case FieldOutcome():
                combat.take_outcome(game, given)
            case BossOutcome():
                boss.take_outcome(game, given)

    def _conclude(self) -> Step:
        game = self.game
        flow.advance(game)
        step = Step(None, tuple(game.events), tuple(sorted(game.touched)))
        game.events.clear()
        game.touched.clear()
        return step

    def digest(self) -> bytes:
        """Of the values that decide play, to notice a replay that diverges. It is no seal."""
        return state_digest(self.game.state)

    def discard(self) -> None:
        """After its last use, so that it is freed at once: its effects and its game refer to each other."""
        del self.game.effects

    def saved_state(self) -> bytes:
        """For a match that has no battles open. Only this very code can read it back."""
        return msgspec.msgpack.encode(self.game.state)

    def player(self, seat: int) -> Player:
        players = self.game.state.players
        if not 0 <= seat < len(players):
            raise RefusedError(Code.BAD_TARGET, "there is no such seat")
        return players[seat]

    def automatic_seats(self) -> list[int]:
        return [each.seat for each in self.game.state.players if each.autoplay or each.seat in self._bots]

    def is_automatic(self, seat: int) -> bool:
        """Whether a bot should play this seat now."""
        return seat in self.automatic_seats()

    def field_tick(self, at: int) -> int:
        """The field clock of the open battles, and 0 without any."""
        return self.game.field_tick(at) if self.game.awaits_outcomes else 0

    def lives(self) -> tuple[int, ...]:
        """By seat. Once life is merged, each player's share of the team's."""
        return boss.shown_lives(self.game, self.team_life)

    @property
    def team_life(self) -> int | None:
        """The merged life, from the boss round on, as of the last outcome."""
        fight = self.game.state.boss
        return fight.life if fight else None

    @property
    def seed(self) -> bytes:
        """Secret until the match has ended."""
        return self.game.seed

    @property
    def boss_round(self) -> int:
        return self.game.boss_round

    @property
    def leader_beaten(self) -> bool:
        """Whether the team has won, whatever becomes of the hidden round."""
        return self.game.state.leader_beaten

    @property
    def now(self) -> int:
        """The time of the last input that was applied."""
        return self.game.state.now

    @property
    def next_deadline(self) -> int | None:
        return self.game.state.deadline

    @property
    def phase(self) -> Phase:
        return self.game.state.phase

    @property
    def round(self) -> int:
        return self.game.state.round

    @property
    def finished(self) -> bool:
        return self.game.state.ending is not None

    @property
    def paused(self) -> bool:
        return self.game.state.paused_at is not None

    @property
    def timed(self) -> bool:
        """Whether a deadline or a battle is running."""
        state = self.game.state
        return state.paused_at is None and (state.deadline is not None or self.game.awaits_outcomes)

    @property
    def battles(self) -> BattleRound | None:
        """The phase's battles, for as long as an outcome is awaited."""
        return self.game.battles if self.game.awaits_outcomes else None

    @property
    def latest_battles(self) -> BattleRound | None:
        """The phase's battles, also once their outcomes are in."""
        return self.game.battles

    @property
    def battles_started_at(self) -> int:
        """Moved later by each pause."""
        return self.game.state.battles_started_at


def _check_setup(pack: Pack, setup: Setup) -> None:
    key = mode_id(setup.mode, setup.difficulty)
    require(key in pack.modes, Code.BAD_TARGET, f"the pack has no mode {key}")
    most = 1 if setup.mode is GameMode.SOLO else MAX_SEATS
    require(1 <= len(setup.seats) <= most, Code.LIMIT, f"a {setup.mode} match has from 1 to {most} players")
    for seat in setup.seats:
        check_loadout(pack, seat.loadout)


def _saved_state(saved: bytes) -> MatchState:
    state = msgspec.msgpack.decode(saved, type=MatchState)
    if msgspec.msgpack.encode(state) != saved:
        raise ValueError("the saved state has other fields than today's")
    return state


def _first_state(pack: Pack, setup: Setup, seed: bytes) -> MatchState:
    limits, mode = pack.match.limits, pack.modes[mode_id(setup.mode, setup.difficulty)]
    opening, bans, pool = briefing.draw_match(pack, setup, seed, revision=0)
    players = [
        Player(
            seat=index,
            loadout=in_key_order(seat.loadout),
            shop=Shop(Rng.stream(seed, f"shop:{index}"), upgrade_price=(*mode.level_prices, 0)[0]),
            hand=[None] * limits.hand,
            temp=[None] * limits.temp,
            deploy_cap=limits.deployed,
        )
        for index, seat in enumerate(setup.seats)
    ]
    return MatchState(
        players=players,
        pool=pool,
        opening=opening,
        drawn_bans=bans,
        pairing=Rng.stream(seed, "pairing").shuffled(range(len(players))),
        draft_rng=Rng.stream(seed, "drafts"),
        effect_rng=Rng.stream(seed, "effects"),
    )

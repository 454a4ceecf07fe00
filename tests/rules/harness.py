"""Drives a match by hand, with made-up battles, and checks the invariants after every step."""

import msgspec
import pytest

from rules.effects.context import Context
from rules.effects.installed import installed_registry
from rules.effects.registry import Handler, Registry
from rules.effects.source import EffectSource, SourceKind
from rules.invariants import Checker
from rules.match import band_draft, intents
from rules.match.inputs import Act, BossOutcome, Deadline, FieldOutcome
from rules.match.match import Match
from rules.match.private_views import private_view
from rules.match.public_views import public_view
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.player import board
from rules.rng import seed_from_number
from rules.state.events import Announce
from rules.state.loadout import Loadout
from rules.state.phases import Phase
from rules.state.player import PieceKind
from rules.state.setup import SeatSetup, Setup
from sim.grid import Facing
from sim.result import BattleResult, Counters, Ending, Leak, PlayerResult, UnitResult
from sim.spec import MAX_SEATS
from tests.rules.tiny import tiny_pack

rule = pytest.mark.rule

MOST_STEPS = 500
UNHURT = UnitResult(health=1000, charge=0, skill_running=0, damage=0)


def made_up_result(spec, leaks=0, coins=0, layers=None, kills=0, ends=None, boss_damage=(), life_lost=0):
    """`leaks` is a list of spawn indexes, or how many of the first. `ends` are unit results by uid."""
    kits, spawns = list(spec.kits), range(min(leaks, len(spec.spawns))) if isinstance(leaks, int) else leaks
    leaked = tuple(Leak(spawn, kits.index(spec.spawns[spawn].kit), 0) for spawn in spawns)
    by = (*boss_damage, 0, 0)[: len(spec.players)]
    players = tuple(
        PlayerResult(
            kills=kills,
            damage=0,
            coins=coins,
            layer_gains=tuple((layers or {}).get(bond, 0) for bond in player.layers),
            units=tuple((ends or {}).get(unit.uid, UNHURT) for unit in player.units),
        )
        for player in spec.players
    )
    counters = Counters(kills, len(spec.spawns), len(leaked), (0,) * MAX_SEATS, sum(by), by, life_lost)
    return BattleResult(600, Ending.CLEARED, int(not leaked), counters, leaked, players)


def _handler_calling(function):
    class Calling(Handler, frozen=True, kw_only=True):
        def run(self, context, event):
            function(context, event)

    return Calling


def registry_with(handlers):
    registry = Registry()
    registry.handlers |= installed_registry().handlers
    for key, handler in handlers.items():
        registry.register(key, handler if isinstance(handler, type) else _handler_calling(handler))
    return registry


def to_tile(piece, tile, facing=None):
    return intents.Move(piece.uid, intents.Destination("board", *tile), facing)


def to_hand(piece, index=None):
    return intents.Move(piece.uid, intents.Destination("hand", idx=index))


class Table:
    """A started match. Players are named P0 to P3, and one player alone plays solo unless `mode` says not.

    `handlers` are a registry, or extra effects by key: handler classes, or functions of context and event.
    `bands` are taken by seat in the draft; the other seats take the default, or else the first that is free.
    """

    def __init__(
        self, pack=None, players=1, *, mode=None, difficulty="NORMAL", seed=1, bots=(), bands=(), **options
    ):
        handlers, loadout = options.pop("handlers", None), options.pop("loadout", Loadout())
        seats = tuple(
            SeatSetup(player_id=f"p{seat}", name=f"P{seat}", is_bot=seat in bots, loadout=loadout)
            for seat in range(players)
        )
        mode = GameMode(mode or ("solo" if players == 1 else "coop"))
        setup = Setup(match_id="m", mode=mode, difficulty=Difficulty(difficulty), seats=seats, **options)
        registry = registry_with(handlers) if isinstance(handlers, dict) else handlers
        self.pack, self.bands = pack or tiny_pack(), dict(enumerate(bands))
        self.match = Match(self.pack, setup, seed_from_number(seed), registry)
        self.game, self.state = self.match.game, self.match.game.state
        self.players = self.state.players
        self.player = self.players[0]
        self.now = 0
        self.expects_errors = False  # of effect handlers
        self._checker = Checker(self.match)
        self.events = list(self.match.start().events)

    def check(self):
        faults = self._checker.check()
        assert not [fault for fault in faults if not (self.expects_errors and fault.startswith("effect"))]

    def apply(self, given):
        step = self.match.apply(self.now, given)
        assert step.error is None, step.error
        self.events += step.events
        self.check()
        return step

    def act(self, intent, seat=0):
        return self.apply(Act(seat, intent))

    def refusal(self, given, seat=0):
        """The code with which an intent or another input is refused, having changed nothing."""
        before = whole_state(self.match)
        step = self.match.apply(
            self.now, Act(seat, given) if isinstance(given, intents.BaseIntent) else given
        )
        assert step.error is not None, f"{given} was accepted"
        assert whole_state(self.match) == before
        return step.error.code

    def time_out(self):
        self.now = max(self.now, self.match.next_deadline)
        return self.apply(Deadline())

    def to(self, phase, round=None):
        """Plays on, buying nothing and winning every battle, until the phase is next met."""
        for _ in range(MOST_STEPS):
            if self.match.phase is phase and round in (None, self.match.round):
                return self
            self.step()
        raise AssertionError(f"the match never reached {phase}")

    def to_prep(self, round=1):
        return self.to(Phase.PREP, round)

    def step(self):
        """One input that brings the next phase nearer."""
        match, state = self.match, self.state
        if match.battles:
            self.end_boss_round() if match.battles.boss else self.fight()
        elif match.phase is Phase.BAND_DRAFT:
            seat, wanted = state.band_draft.picker, set(self.bands.values())
            free = [key for key in band_draft.free_bands(self.game) if key not in wanted]
            default = self.pack.match.default_band
            self.act(
                intents.PickBand(self.bands.get(seat) or (default if default in free else free[0])), seat
            )
        elif match.next_deadline is not None:
            self.time_out()
        elif match.phase is Phase.CARD_DRAFT:
            self.act(intents.PickChoice(len(state.card_draft.picks)), state.card_draft.picker)
        else:
            seat = next(player.seat for player in self.game.living() if not player.ready)
            self.act(intents.InfoReady() if match.phase is Phase.BRIEFING else intents.Ready(), seat)

    def fight(self, *plans):
        """Ends the open normal or unite fields. Their plans, in order, are `made_up_result` keywords."""
        fields = [field for field in self.match.battles.fields if field.battle_id not in self.state.results]
        for field, plan in zip(fields, (*plans, *[{}] * len(fields)), strict=False):
            self.apply(FieldOutcome(field.battle_id, made_up_result(field.spec, **plan)))

    def end_boss_round(self, *plans, won=True, tick=600):
        fields = self.match.battles.fields
        plans = zip(fields, (*plans, *[{}] * len(fields)), strict=False)
        self.apply(BossOutcome(tick, won, tuple(made_up_result(field.spec, **plan) for field, plan in plans)))

    def play_round(self, *plans):
        """From a prep through its combat. It stops at the unite if there is one, and else at settlement."""
        self.to(Phase.COMBAT).fight(*plans)
        self.time_out()
        return self

    def context(self, seat=0):
        """The helpers of an effect, to set a scene with."""
        return Context(self.game, self.players[seat], EffectSource(SourceKind.GLOBAL, ""), read_only=False)

    def give(self, key, tile=None, *, seat=0, facing=Facing.RIGHT, elite=False, items=()):
        """Grants an operator or an item, and returns it, or the elite that it completes."""
        context = self.context(seat)
        grant = context.grant_item if key in self.pack.items else context.grant_operator
        piece = grant(key, elite=elite, require_pool=False)
        for worn in items:
            assert context.equip_directly(self.give(worn, seat=seat), piece)
        if tile:
            board.move_to_tile(self.game, self.players[seat], piece.uid, tile, facing)
        self.check()
        return piece

    def fill(self, number, seat=0, key="pebble"):
        """With items that never merge."""
        return [self.give(key, seat=seat) for _ in range(number)]

    def stock_shop(self, key, slot=0, seat=0):
        kind = "item" if key in self.pack.items else "operator"
        assert self.context(seat).set_shop_slot(slot, PieceKind(kind), key)

    def buy(self, key, seat=0):
        """Puts it on display first."""
        self.stock_shop(key, seat=seat)
        return self.act(intents.Buy(0), seat)

    def spec(self, field=0):
        return self.match.battles.fields[field].spec

    def private(self, seat=0):
        return private_view(self.match, seat)

    def public(self, *live):
        return public_view(self.match, *live)

    def tickers(self):
        """The text of each so far, with the only seat that may see it."""
        announced = [event for event in self.events + self.game.events if isinstance(event, Announce)]
        return [(each.message.text, each.seat) for each in announced if hasattr(each.message, "text")]


def whole_state(match):
    """Everything in a match, to show that nothing changed."""
    return msgspec.msgpack.encode(match.game.state)

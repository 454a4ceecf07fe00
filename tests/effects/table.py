"""A real match, seen from one seat and standing in a prep, with short ways to set the scene."""

from functools import cache

import msgspec
from msgspec.structs import replace

from rules.match import intents
from rules.match.events import Announce, Phase
from rules.match.inputs import Act, Deadline, FieldOutcome, SeatSetup, Setup
from rules.match.match import Match
from rules.pack.load import load_pack
from rules.pack.roster import Band, Card, EffectUse, Family
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.player import bonds, cards, equipment, hand, pieces, shop, summons
from rules.player.loadout import Loadout
from rules.player.state import PieceKind
from rules.rng import seed_from_number
from sim.grid import Facing
from sim.result import BattleResult, Counters, Ending, Leak, PlayerResult, UnitResult

PLAIN_BANDS = [f"plain_{seat}" for seat in range(4)]


@cache
def quiet_pack(stage="crate_yard"):
    """The bundled pack with no bans, no card drafts, one stage, and bands that do nothing."""
    pack = load_pack(None)
    return replace(
        pack,
        modes={
            key: replace(mode, core_bans=0, addon_bans=0, inactive_bonds=(), card_rounds=())
            for key, mode in pack.modes.items()
        },
        mode_waves={key: replace(waves, stages=(stage,)) for key, waves in pack.mode_waves.items()},
        bands=pack.bands | {key: Band(name="Plain", text="", life=100) for key in PLAIN_BANDS},
    )


def effect(key, *on, **params):
    return msgspec.convert({"key": key, "on": on, "params": params}, EffectUse)


def _result(spec, leaks):
    parts = [
        PlayerResult(0, 0, 0, (0,) * len(player.layers), (UnitResult(1000, 0, 0, 0),) * len(player.units))
        for player in spec.players
    ]
    leaked = (Leak(0, list(spec.kits).index(spec.spawns[0].kit), 0),) * leaks
    counters = Counters(0, len(spec.spawns), leaks, (0,) * 4, 0, (0,) * len(parts), 0)
    return BattleResult(60, Ending.CLEARED, int(not leaks), counters, leaked, tuple(parts))


class Seat:
    def __init__(self, match, seat, heard):
        self.match, self.game, self.player, self.heard = match, match.game, match.player(seat), heard

    def seat(self, number):
        return Seat(self.match, number, self.heard)

    def _apply(self, given, at=0):
        step = self.match.apply(at, given)
        self.heard += [
            (event.seat, event.message.text) for event in step.events if isinstance(event, Announce)
        ]
        assert not self.game.effects.errors
        return step.error

    def refusal(self, intent):
        return self._apply(Act(self.player.seat, intent))

    def do(self, intent):
        assert self.refusal(intent) is None

    def reach_prep(self, leaks=0):
        """Every battle on the way ends with this many leaks."""
        while self.match.phase is not Phase.PREP:
            if battles := self.match.battles:
                for field in battles.fields:
                    assert not self._apply(FieldOutcome(field.battle_id, _result(field.spec, leaks)))
            else:
                assert not self._apply(Deadline(), self.match.next_deadline)

    def end_prep(self):
        for player in self.game.living():
            self.seat(player.seat).do(intents.Ready())

    def next_round(self, leaks=0):
        self.end_prep()
        self.reach_prep(leaks)

    def operator(self, key, elite=False):
        return pieces.acquire(self.game, self.player, PieceKind.OPERATOR, key, "grant", elite=elite)

    def item(self, key, elite=False):
        return pieces.acquire(self.game, self.player, PieceKind.ITEM, key, "grant", elite=elite)

    def place(self, piece, tile, facing=Facing.RIGHT):
        """Whatever the ground there is."""
        hand.lift(self.player, piece)
        hand.place(self.player, piece, tile, facing)
        if piece.kind is PieceKind.OPERATOR:
            summons.top_up(self.game, self.player, piece)
        return piece

    def deploy(self, key, tile, elite=False, facing=Facing.RIGHT):
        return self.place(self.operator(key, elite), tile, facing)

    def wear(self, piece, key, elite=False):
        item = self.item(key, elite)
        hand.lift(self.player, item)
        equipment.attach(item, piece)
        return item

    def use(self, key, target, elite=False):
        self.do(intents.Equip(self.item(key, elite).uid, target.uid))

    def pick(self, key):
        cards.apply_card(self.game, self.player, key, self.game.pack.cards[key])
        assert not self.game.effects.errors

    def run(self, *effects, lasting=()):
        """As a card with these effects would."""
        card = Card(name="Test", text="", family=Family.TACTIC, effects=effects, lasting=tuple(lasting))
        cards.apply_card(self.game, self.player, "windfall", card)
        assert not self.game.effects.errors

    def add_layers(self, bond, amount):
        bonds.add_layers(self.game, self.player, bond, amount, "effect")

    def stock(self, key):
        """Puts it in the shop's first slot."""
        kind = PieceKind.ITEM if key in self.game.pack.items else PieceKind.OPERATOR
        self.player.shop.slots[0] = slot = shop.new_slot(self.game, self.player, kind, key)
        return slot

    def price(self, key):
        return shop.prices(self.game, self.player, [self.stock(key)])[0]

    def buy(self, key):
        self.stock(key)
        self.do(intents.Buy(0))

    def held(self):
        """What is off the board, sorted, with a star for an elite."""
        return sorted(piece.id + "*" * piece.elite for piece in self.player.stored())

    def offered(self):
        return [[slot.id for slot in offer.slots] for offer in self.player.shop.offers]


def sit_down(band=PLAIN_BANDS[0], players=1, pack=None, seed=1, first_round=1, loadout=None):
    """Seat 0 in its first prep, which in round 1 comes with 4 funds."""
    seats = tuple(
        SeatSetup(player_id=f"p{seat}", name=f"Player {seat}", loadout=loadout or Loadout())
        for seat in range(players)
    )
    mode = GameMode.SOLO if players == 1 else GameMode.COOP
    setup = Setup(match_id="m", mode=mode, difficulty=Difficulty.NORMAL, seats=seats)
    match = Match(pack or quiet_pack(), setup, seed_from_number(seed))
    match.start()
    me = Seat(match, 0, [])
    for seat in range(players):
        me.seat(seat).do(intents.InfoReady())
    while match.phase is Phase.BAND_DRAFT:
        picker = match.game.state.band_draft.picker
        me.seat(picker).do(intents.PickBand(PLAIN_BANDS[picker] if picker else band))
    match.game.state.round = first_round - 1
    me.reach_prep()
    return me

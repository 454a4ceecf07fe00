"""A real match on the bundled content, seen from one seat and standing in a prep."""

from functools import cache

import msgspec
from msgspec.structs import replace

from rules.loading.load import load_pack
from rules.match import intents
from rules.match.inputs import Act
from rules.pack.roster import Band, Card, EffectUse, Family, Trait
from rules.player import cards, hand, summons
from rules.state.loadout import Loadout
from rules.state.phases import Phase
from rules.state.player import PieceKind
from sim.grid import Facing
from tests.rules.harness import Table

PLAIN_BANDS = [f"plain_{seat}" for seat in range(4)]


@cache
def quiet_pack(stage="meadow"):
    """No bans, no card drafts, bands that do nothing, and one stage: by default, open ground."""
    pack = load_pack(None)
    yard = pack.stages["crate_yard"]
    meadow = replace(yard, devices=(), tiles=tuple(row.replace("^", ".") for row in yard.tiles))
    return replace(
        pack,
        stages=pack.stages | {"meadow": meadow},
        modes={
            key: replace(mode, core_bans=0, addon_bans=0, inactive_bonds=(), card_rounds=())
            for key, mode in pack.modes.items()
        },
        mode_waves={key: replace(waves, stages=(stage,)) for key, waves in pack.mode_waves.items()},
        bands=pack.bands | {key: Band(name="Plain", text="", life=100) for key in PLAIN_BANDS},
    )


def effect(key, *on, **params):
    return msgspec.convert({"key": key, "on": on, "params": params}, EffectUse)


def with_traits(**traits):
    """The quiet pack, where these operators have these effects and no other operator or bond has any."""
    pack = quiet_pack()
    operators = {
        key: replace(operator, trait=Trait(text="", effects=tuple(traits.get(key, ()))))
        for key, operator in pack.operators.items()
    }
    return replace(
        pack, operators=operators, bonds={key: replace(b, effects=()) for key, b in pack.bonds.items()}
    )


class Seat:
    def __init__(self, table, number):
        self.table, self.game, self.number = table, table.game, number
        self.player, self.context = table.players[number], table.context(number)

    def seat(self, number):
        return Seat(self.table, number)

    def attempt(self, intent):
        """Returns the refusal, if there is one."""
        return self.table.match.apply(self.table.now, Act(self.number, intent)).error

    def do(self, intent):
        self.table.act(intent, self.number)

    def end_prep(self):
        self.table.to(Phase.COMBAT)

    def next_round(self, leaks=0):
        self.table.play_round({"leaks": leaks}).to(Phase.PREP)

    def operator(self, key, elite=False):
        return self.context.grant_operator(key, elite=elite, require_pool=False)

    def item(self, key, elite=False):
        return self.context.grant_item(key, elite=elite)

    def place(self, piece, tile, facing=Facing.RIGHT):
        """Past the rules of placing, so that a scene for the kernel alone is quick to set."""
        hand.remove(self.player, piece)
        hand.place(self.player, piece, tile, facing)
        if piece.kind is PieceKind.OPERATOR:
            summons.top_up(self.game, self.player, piece)
        return piece

    def deploy(self, key, tile, elite=False, facing=Facing.RIGHT):
        return self.place(self.operator(key, elite), tile, facing)

    def wear(self, piece, key, elite=False):
        assert self.context.equip_directly(self.item(key, elite), piece)

    def use(self, key, target, elite=False):
        self.do(intents.Equip(self.item(key, elite).uid, target.uid))

    def pick(self, key, card=None):
        cards.apply_card(self.game, self.player, key, card or self.game.pack.cards[key])
        self.table.check()

    def run(self, *effects, lasting=()):
        """As a card with these effects would."""
        self.pick(
            "windfall", Card(name="", text="", family=Family.TACTIC, effects=effects, lasting=tuple(lasting))
        )

    def price(self, key):
        self.table.stock_shop(key, seat=self.number)
        return self.table.private(self.number).shop.slots[0].price

    def buy(self, key):
        self.table.buy(key, self.number)

    def held(self):
        """What is off the board, sorted, with a star for an elite."""
        return sorted(piece.id + "*" * piece.elite for piece in self.player.stored())

    def offered(self):
        return [[slot.id for slot in offer.slots] for offer in self.player.shop.offers]


def sit_down(band=PLAIN_BANDS[0], players=1, pack=None, seed=1, first_round=1, loadout=None):
    """Seat 0 in its first prep, which in round 1 comes with 4 funds."""
    bands = [band, *PLAIN_BANDS[1:players]]
    table = Table(pack or quiet_pack(), players, seed=seed, bands=bands, loadout=loadout or Loadout())
    table.to(Phase.BATTLE_CHECK).state.round = first_round - 1
    return Seat(table.to(Phase.PREP), 0)

"""A guess at the funds and layers that match effects bring, from their handlers and numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rules.bots.abilities import BATTLE_SECONDS, frequency, gain_of
from rules.effects.builtin import actions, battle, bonds, economy, gifts, ground, pieces, rewards, timing
from rules.effects.builtin.bounties import OfferCards, RandomBounty
from rules.effects.builtin.measures import Measure
from rules.effects.builtin.selectors import listed
from rules.effects.builtin.sources import OWN
from rules.effects.installed import installed_registry
from rules.effects.registry import Handler
from rules.pack.roster import EffectUse, Hook
from sim.abilities import Ability, Effect

ACTIVE = "active"
BEST = "highest"
UNKNOWN_EFFECT_FUNDS = 0.5  # of a handler from another package

_ONCE = (Hook.GAIN, Hook.EQUIP, Hook.ART, Hook.CARD_PICK)
_TIMES_A_ROUND = {
    Hook.REFRESH: 2.5,
    Hook.BUY: 2.2,
    Hook.SOLD: 0.8,
    Hook.MERGE: 0.35,
    Hook.LEVEL_UP: 0.3,
    Hook.SPEND: 5,
    Hook.DESTROY: 0.05,
}
_TYPICAL = {
    Measure.ROUND: 9,
    Measure.SHOP_LEVEL: 4.5,
    Measure.FUNDS: 0.5,
    Measure.LIFE: 20,
    Measure.SPENT: 11,
    Measure.PURCHASES: 2.2,
    Measure.SALES: 1,
    Measure.REFRESHES: 2.5,
    Measure.DEPLOYED: 8,
    Measure.ELITES: 2,
    Measure.CLASSES: 5,
    Measure.TIERS: 4,
    Measure.ITEMS: 4,
    Measure.SUMMONS: 0.7,
    Measure.ACTIVE_BONDS: 4,
    Measure.HAND: 3,
    Measure.NEIGHBOURS: 1.8,
    Measure.ROW: 2.6,
    Measure.MEMBERS: 4,
    Measure.LAYERS: 40,
    Measure.LIFE_LOST: 0.7,
    Measure.MILESTONES: 6,
    Measure.SPENDING_MILESTONES: 2,
}
# Where layers go, by an effect's selector, and the share of them that can be counted on.
_SELECTORS = {"front": (BEST, 0.5), "random": (BEST, 0.6), "lowest": (BEST, 0.4)}


@dataclass
class EffectValue:
    funds: float = 0
    layers: dict[str, float] = field(default_factory=dict)  # by bond, or `OWN`, `ACTIVE` or `BEST`
    boost: float = 0  # share added to one unit's strength

    def add_layers(self, bond: str, amount: float) -> None:
        bond, share = _SELECTORS.get(bond, (bond, 1))
        self.layers[bond] = self.layers.get(bond, 0) + amount * share


@dataclass
class EffectValues:
    once: EffectValue = field(default_factory=EffectValue)
    each_round: EffectValue = field(default_factory=EffectValue)


def handlers_of(uses: Iterable[EffectUse], elite: bool = False) -> list[Handler]:
    return [installed_registry().bind(use, elite, Hook.EQUIP).handler for use in uses]


def values_of(
    uses: Iterable[EffectUse], abilities: Iterable[Ability] = (), elite: bool = False, personal: bool = False
) -> EffectValues:
    """A `personal` effect is a trait, which answers only to its own operator's sale and price."""
    found = EffectValues()
    _add_uses(found, tuple(uses), elite, personal)
    for ability in abilities:
        amount = ability.amount * frequency(ability) * BATTLE_SECONDS * 0.7
        if ability.effect is Effect.LAYERS:
            found.each_round.add_layers(ability.bond or OWN, amount)
        elif ability.effect is Effect.COINS:
            found.each_round.funds += amount
    return found


def _add_uses(found: EffectValues, uses: tuple[EffectUse, ...], elite: bool, personal: bool) -> None:
    for use, handler in zip(uses, handlers_of(uses, elite), strict=True):
        if isinstance(handler, timing.AddLasting):
            _add_uses(found, handler.effects, elite, personal=False)
        elif isinstance(handler, economy.PriceChange):
            found.each_round.funds += 0 if personal else 0.5
        elif isinstance(handler, battle.BattleBonus):
            found.each_round.boost += _amount(handler) * gain_of_one(handler.ability)
        else:
            _add_runs(found, use, handler, personal)


def gain_of_one(ability: Ability) -> float:
    return gain_of([Ability(effect=ability.effect, stat=ability.stat, mode=ability.mode, amount=1)]).overall


def _add_runs(found: EffectValues, use: EffectUse, handler: Handler, personal: bool) -> None:
    for hook in use.on or (Hook.EQUIP,):
        if use.rounds:
            _add_run(found.once, handler, len(use.rounds))
        elif hook in _ONCE or (personal and hook is Hook.SOLD):
            _add_run(found.once, handler, 1 / use.every)
        else:
            times = _TIMES_A_ROUND.get(hook, 1) / use.every
            _add_run(found.each_round, handler, min(times, use.per_round or times))


def _amount(handler: actions.Scaled) -> float:
    amount: float = handler.amount
    if isinstance(handler, actions.Action):
        amount = (
            (amount + max(amount, handler.up_to)) / 2 * handler.chance / 100 * (0.4 if handler.only else 1)
        )
    if handler.per:
        amount = min(amount * _TYPICAL.get(handler.per, 1) / handler.step, handler.most)
    return amount * (0.4 if handler.needs else 1)


def _add_run(found: EffectValue, handler: Handler, times: float) -> None:
    times *= _amount(handler) if isinstance(handler, actions.Scaled) else 1
    if isinstance(handler, bonds.Layers):
        for bond in listed(handler.bond):
            found.add_layers(bond, times)
    elif isinstance(handler, timing.RunTraits):
        found.add_layers(BEST, 2 * times)
    else:
        found.funds += times * _funds_a_run(handler)


def _funds_a_run(handler: Handler) -> float:
    match handler:
        case economy.Funds() | economy.FreeRefreshes():
            return 1
        case rewards.GrantOperator():
            return 5 if handler.elite else 1.8
        case rewards.OfferOperators() | pieces.Mimic() | pieces.Mutate():
            return 2.5
        case rewards.GrantItem() | rewards.OfferItems() | rewards.TakeFromShop():
            return 2
        case pieces.Promote() | pieces.CopyOperator():
            return 9
        case pieces.PromoteNextPurchase():
            return 5
        case ground.DeployCap():
            return 14
        case bonds.ExtraMembers():
            return 2
        case OfferCards() | RandomBounty():
            return 1.5
        case gifts.Transfer() | gifts.PassOn():
            return 0
        case _:
            return UNKNOWN_EFFECT_FUNDS

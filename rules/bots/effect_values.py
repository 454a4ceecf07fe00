"""A guess at the funds and layers that match effects bring, from their handlers and numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rules.bots.abilities import BATTLE_SECONDS, TYPICAL_LAYERS, firings, gain_of
from rules.effects.builtin import (
    actions,
    battle,
    bonds,
    economy,
    gifts,
    ground,
    pieces,
    rewards,
    sharing,
    timing,
    visitors,
)
from rules.effects.builtin.bounties import OfferCards, RandomBounty
from rules.effects.builtin.measures import Measure
from rules.effects.builtin.selectors import Whom, listed
from rules.effects.builtin.sources import OWN
from rules.effects.installed import installed_registry
from rules.effects.registry import Handler
from rules.pack.roster import EffectUse, Hook
from sim.abilities import Ability, Effect

ACTIVE = "active"
BEST = "highest"
GUEST_BOOST = 0.1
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
    Measure.COUNTER: 3,
    Measure.WORN_ELITES: 0.2,
    Measure.BOND_MATES: 3,
    Measure.TIER: 3,
    Measure.MEMBER_TIERS: 3,
}
_RECEIVERS = {
    Whom.FRONT: 0.7,
    Whom.BEHIND: 0.5,
    Whom.TWO_IN_FRONT: 1,
    Whom.BOARD: 7,
    Whom.HAND: 3,
    Whom.EACH_TIER: 4,
}
_ACTIVE_SECONDS = 0.7 * BATTLE_SECONDS
# Where layers go, by an effect's selector, and the share of them that can be counted on.
_SELECTORS = {"front": (BEST, 0.5), "random": (BEST, 0.6), "lowest": (BEST, 0.4)}


@dataclass
class EffectValue:
    funds: float = 0
    layers: dict[str, float] = field(default_factory=dict)  # by bond, or `OWN`, `ACTIVE` or `BEST`
    boost: float = 0  # share added to one unit's strength
    member_boosts: dict[str, float] = field(default_factory=dict)  # the same, for a bond's members only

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
    uses: Iterable[EffectUse],
    abilities: Iterable[Ability] = (),
    elite: bool = False,
    personal: bool = False,
    layers: int = TYPICAL_LAYERS,
) -> EffectValues:
    """A `personal` effect is a trait, which answers only to its own operator's sale and price."""
    found = EffectValues()
    _add_uses(found, tuple(uses), elite, personal, layers)
    for ability, rate in firings(abilities):
        amount = ability.amount * rate * _ACTIVE_SECONDS
        if ability.effect is Effect.LAYERS:
            found.each_round.add_layers(ability.bond or OWN, amount)
        elif ability.effect is Effect.COINS:
            found.each_round.funds += amount
    return found


def _add_uses(
    found: EffectValues, uses: tuple[EffectUse, ...], elite: bool, personal: bool, layers: int
) -> None:
    for use, handler in zip(uses, handlers_of(uses, elite), strict=True):
        if isinstance(handler, timing.AddLasting):
            _add_uses(found, handler.effects, elite, personal=False, layers=layers)
        elif isinstance(handler, economy.PriceChange):
            found.each_round.funds += 0 if personal else 0.5
        elif isinstance(handler, battle.BattleBonus):
            found.each_round.boost += _amount(handler) * gain_of_one(handler.ability)
        elif isinstance(handler, battle.ForOperators):
            _add_for_operators(found.each_round, handler, personal, layers)
        elif isinstance(handler, visitors.AddGuest):
            found.each_round.boost += GUEST_BOOST
        else:
            _add_runs(found, use, handler, personal)


def _add_for_operators(found: EffectValue, handler: battle.ForOperators, personal: bool, layers: int) -> None:
    """A boost that is not `personal` stands for the same on every operator."""
    times = _amount(handler) * (_RECEIVERS.get(handler.to, 1) if personal else 1)
    if isinstance(handler, battle.BattleLayers):
        gained = times * _ACTIVE_SECONDS * sum(rate for _, rate in firings(handler.abilities))
        for bond in listed(handler.bond):
            found.add_layers(bond, min(gained, handler.cap or gained))
    elif isinstance(handler, battle.RaiseTraitLayers):
        found.add_layers(BEST, times)
    elif isinstance(handler, battle.GiveAbilities | sharing.ShareItems):
        gain = (
            gain_of(handler.abilities, layers).overall if isinstance(handler, battle.GiveAbilities) else 0.05
        )
        if handler.member and not personal:
            found.member_boosts[handler.member] = found.member_boosts.get(handler.member, 0) + times * gain
        else:
            found.boost += times * gain * (0.5 if handler.member else 1)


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
    is_rare = handler.wearing or handler.fielded or handler.band
    return amount * (0.4 if handler.needs else 1) * (0.2 if is_rare else 1)


def _add_run(found: EffectValue, handler: Handler, times: float) -> None:
    times *= _amount(handler) if isinstance(handler, actions.Scaled) else 1
    if isinstance(handler, bonds.Layers):
        for bond in listed(handler.bond):
            if handler.whose is None or bond != OWN:
                found.add_layers(bond, times)
            else:
                found.add_layers(BEST, times * _RECEIVERS.get(handler.whose, 1) * 0.7)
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
        case gifts.Transfer() | gifts.PassOn() | timing.CountEvents() | timing.EndLasting() | battle.Devour():
            return 0
        case _:
            return UNKNOWN_EFFECT_FUNDS

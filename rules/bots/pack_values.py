"""What bots have worked out about a pack's bonds, traits and items. It holds nothing of any match."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rules.bots.abilities import TYPICAL_LAYERS, StrengthGain, gain_of
from rules.bots.effect_values import ACTIVE, EffectValues, handlers_of, values_of
from rules.effects.registry import Handler
from rules.pack.fighters import in_form
from rules.pack.roster import Bond, Counting, Grant, Receiver, form_in_force
from rules.pack.schema import Pack

MOST_MEMBERS = 16
SAMPLE_LAYERS = 100
NEXT_TIER_CREDIT = 0.4  # of a tier's worth, for being one member short of it
_SHARE_WITH_TAG = {None: 1, "ranged": 0.6, "melee": 0.4, "elite": 0.45}
_SHARE_OF_TEAM = {Receiver.OPERATORS: 1, Receiver.ENEMIES: 0.6, Receiver.SUMMONS: 0.06, Receiver.PLAYER: 0.12}


class Benefit(NamedTuple):
    """Of a bond at some number of members. Strength is in shares, at no layers and for each layer."""

    members: float = 0
    members_per_layer: float = 0
    team: float = 0
    team_per_layer: float = 0
    funds: float = 0  # a round
    layers_to_all: float = 0  # a round
    active: float = 0

    def towards(self, other: "Benefit", share: float) -> "Benefit":
        return Benefit(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))


def team_gain(grants: Iterable[Grant], layers: int = 0) -> float:
    """The share that these add to a whole line-up. Grants to a bond's members are left out."""
    return sum(
        gain_of(grant.abilities, layers, held_by_foe=grant.to is Receiver.ENEMIES).overall
        * _SHARE_OF_TEAM.get(grant.to, 0)
        * _SHARE_WITH_TAG.get(grant.tag, 0.2)
        for grant in grants
    )


def _at_tier(key: str, bond: Bond, tier: int) -> Benefit:
    grants = [grant for grant in bond.grants if 0 < grant.tier <= tier <= (grant.until_tier or tier)]
    rows = [ability for grant in grants if grant.to is Receiver.MEMBERS for ability in grant.abilities]
    uses = [use for use in bond.effects if use.tier <= tier]

    def shares(layers: int) -> tuple[float, float]:
        given = values_of(uses, layers=layers).each_round
        members = gain_of(rows, layers).overall + given.member_boosts.get(key, 0)
        return members, team_gain(grants, layers) + given.boost

    (members, team), (later_members, later_team) = shares(0), shares(SAMPLE_LAYERS)
    income = values_of(uses, rows).each_round
    return Benefit(
        members,
        (later_members - members) / SAMPLE_LAYERS,
        team,
        (later_team - team) / SAMPLE_LAYERS,
        income.funds + 0.5 * bool(bond.gain_repeats),
        income.layers.get(ACTIVE, 0) * tier,
        active=1,
    )


@lru_cache(maxsize=1024)
def benefits(pack: Pack, key: str, hopeful: bool) -> tuple[Benefit, ...]:
    """By number of members. A `hopeful` bot, with rounds still to play, counts on reaching the next tier."""
    bond = pack.bonds[key]
    tiers = [Benefit(), *(_at_tier(key, bond, tier + 1) for tier in range(len(bond.thresholds)))]
    counts = range(MOST_MEMBERS + 1)
    if bond.counting is Counting.AT_MOST:
        return tuple(tiers[sum(0 < count <= most for most in bond.thresholds)] for count in counts)
    exact = [tiers[sum(count >= least for least in bond.thresholds)] for count in counts]
    if hopeful:
        for count in reversed(counts[1:-1]):
            exact[count] = exact[count].towards(exact[count + 1], NEXT_TIER_CREDIT)
    return tuple(exact)


@lru_cache(maxsize=2048)
def trait_values(pack: Pack, key: str, elite: bool) -> EffectValues:
    trait = pack.operators[key].trait if key in pack.operators else None
    if trait is None:
        return EffectValues()
    form = form_in_force(trait, elite)
    return values_of(form.effects, in_form(form.abilities, elite), elite, personal=True)


class ItemFacts(NamedTuple):
    gain: StrengthGain
    effects: EffectValues
    handlers: list[Handler]
    kinds: frozenset[type[Handler]]

    def has(self, *kinds: type[Handler]) -> bool:
        return not self.kinds.isdisjoint(kinds)


@lru_cache(maxsize=2048)
def item_facts(pack: Pack, key: str, elite: bool) -> ItemFacts:
    item = form_in_force(pack.items[key], elite)
    rows = in_form(item.abilities, elite)
    handlers = handlers_of(item.effects, elite)
    return ItemFacts(
        gain_of(rows, TYPICAL_LAYERS),
        values_of(item.effects, rows, elite),
        handlers,
        frozenset(map(type, handlers)),
    )

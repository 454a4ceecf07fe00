"""Checks of operators, bonds, items, bands and cards, and of the effects that they attach."""

from collections.abc import Iterator, Sequence

from rules.effects.installed import installed_registry
from rules.effects.registry import BindingError
from rules.loading.check_settings import MOST_SLOTS
from rules.loading.draft import Draft, within
from rules.loading.shapes import shape_findings
from rules.pack.problems import Finding, Key, suggestion
from rules.pack.roster import MOST_BOUNTY_ENEMIES, Card, EffectUse, Family, Hook, ItemKind
from sim.grid import DeviceKind
from sim.kernel.limits import MAX_BONDS

_DEFAULT_HOOKS = {ItemKind.CONSUMABLE: Hook.EQUIP, ItemKind.ART: Hook.ART}


def roster_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    yield from _operator_findings(draft)
    yield from _bond_findings(draft)
    yield from _item_findings(draft)
    yield from _band_findings(draft)
    for name, card in pack.cards.items():
        yield from _card_findings(draft, ("cards", name), card)
    for name, candidate in pack.candidates.items():
        yield from draft.references(("candidates", name, "bonds"), candidate.bonds, "bonds")
    for name, slot in pack.custom_slots.items():
        yield from _tier_findings(draft, ("customSlots", name), slot.tier)
        if name in pack.operators:
            yield ("customSlots", name), "has the id of an operator"
    yield from _effect_findings(draft, ("effects",), pack.effects or ())


def _tier_findings(draft: Draft, key: Key, tier: int) -> Iterator[Finding]:
    match = draft.pack.match
    yield from within((*key, "tier"), tier, 1, (len(match.economy.prices) or None) if match else None)


def _operator_findings(draft: Draft) -> Iterator[Finding]:
    operators = draft.pack.operators
    for name, operator in operators.items():
        key = ("operators", name)
        yield from _tier_findings(draft, key, operator.tier)
        yield from draft.references((*key, "bonds"), operator.bonds, "bonds")
        yield from draft.reference((*key, "standIn"), operator.stand_in, "standIns")
        yield from within((*key, "copies"), operator.copies, 0)
        yield from within((*key, "mergeCount"), operator.merge_count, 2, MOST_SLOTS)
        if operator.trait:
            yield from _effect_findings(draft, (*key, "trait", "effects"), operator.trait.effects)
            if form := operator.trait.elite_form:
                yield from _effect_findings(draft, (*key, "trait", "eliteForm", "effects"), form.effects)
    if draft.sound("operators") and not any(one.tier == 1 and not one.hidden for one in operators.values()):
        yield ("operators",), "needs an operator of tier 1 for the first shop"


def _bond_findings(draft: Draft) -> Iterator[Finding]:
    if len(draft.pack.bonds) > MAX_BONDS:
        yield ("bonds",), f"has more than {MAX_BONDS} entries"
    for name, bond in draft.pack.bonds.items():
        key, thresholds = ("bonds", name), list(bond.thresholds)
        if not thresholds or thresholds != sorted(set(thresholds)) or thresholds[0] < 1:
            yield (*key, "thresholds"), "needs rising numbers of members, from 1 up"
        yield from within((*key, "harmony"), bond.harmony, 0)
        yield from _effect_findings(draft, (*key, "effects"), bond.effects)
        for index, grant in enumerate(bond.grants):
            yield from within((*key, "grants", index, "tier"), grant.tier, 0, len(thresholds) or None)


def _item_findings(draft: Draft) -> Iterator[Finding]:
    for name, item in draft.pack.items.items():
        key = ("items", name)
        yield from _tier_findings(draft, key, item.tier)
        yield from within((*key, "price"), item.price, 0)
        yield from within((*key, "stock"), item.stock, 0)
        yield from draft.reference((*key, "bond"), item.bond, "bonds")
        yield from _effect_findings(draft, (*key, "effects"), item.effects, _DEFAULT_HOOKS.get(item.kind))
        if form := item.elite_form:
            place = (*key, "eliteForm", "effects")
            yield from _effect_findings(draft, place, form.effects, _DEFAULT_HOOKS.get(item.kind))


def _band_findings(draft: Draft) -> Iterator[Finding]:
    for name, band in draft.pack.bands.items():
        key = ("bands", name)
        yield from within((*key, "life"), band.life, 1)
        yield from draft.references((*key, "bonds"), band.bonds, "bonds")
        yield from _effect_findings(draft, (*key, "effects"), band.effects)
        if band.coop_only and band.solo_only:
            yield (*key, "soloOnly"), "leaves no mode, together with coopOnly"


def _card_findings(draft: Draft, key: Key, card: Card) -> Iterator[Finding]:
    yield from _tier_findings(draft, key, card.tier)
    yield from within((*key, "weight"), card.weight, 1)
    yield from draft.references((*key, "bonds"), card.bonds, "bonds")
    yield from draft.references((*key, "stages"), card.stages, "stages")
    yield from draft.reference((*key, "item"), card.item, "items")
    yield from shape_findings(list(card.devices), tuple[DeviceKind, ...], (*key, "devices"))
    yield from _effect_findings(draft, (*key, "effects"), card.effects, Hook.CARD_PICK)
    yield from _effect_findings(draft, (*key, "lasting"), card.lasting)
    if card.bounty:
        yield from draft.reference((*key, "bounty", "enemy"), card.bounty.enemy, "enemies")
        yield from within((*key, "bounty", "count"), card.bounty.count, 1, MOST_BOUNTY_ENEMIES)
        yield from within((*key, "bounty", "coins"), card.bounty.coins, 0)
        yield from within((*key, "bounty", "battles"), card.bounty.battles, 1)
    elif card.family is Family.BOUNTY:
        yield (*key, "bounty"), "is missing"


def _effect_findings(
    draft: Draft, key: Key, uses: Sequence[EffectUse], default: Hook | None = None
) -> Iterator[Finding]:
    for index, use in enumerate(uses):
        place = (*key, index)
        yield from within((*place, "every"), use.every, 1)
        yield from within((*place, "perRound"), use.per_round, 0)
        handlers = installed_registry().handlers
        if use.key not in handlers:
            yield (*place, "key"), f"{use.key!r} is not a registered effect{suggestion(use.key, handlers)}"
            continue
        wrong = list(shape_findings(use.params, handlers[use.key], (*place, "params")))
        if use.elite_params and not wrong:
            wrong += shape_findings(use.params | use.elite_params, handlers[use.key], (*place, "eliteParams"))
        yield from wrong or ((place, cause) for cause in _handler_problems(draft, use, default))


def _handler_problems(draft: Draft, use: EffectUse, default: Hook | None) -> Iterator[str]:
    for elite in (False, True) if use.elite_params else (False,):
        try:
            problems = installed_registry().problems(draft.pack, use, elite, default)
        except BindingError as error:
            yield str(error)
        except Exception as error:  # a handler from any package may trip over a table that is broken
            if not draft.broken:
                yield f"the handler of {use.key!r} failed to check its params: {error!r}"
        else:
            if draft.tree.whole:  # an entry that is only broken is not also reported as absent
                yield from (text for text in problems if not any(name in text for name in draft.broken_ids))

"""The size and spread of the bundled player's side, and whether its texts agree with its numbers."""

import re
from collections import Counter

import msgspec
import pytest

from rules.loading.load import load_pack
from rules.pack.roster import Counting, Family, ItemKind, OperatorClass, SummonReach
from rules.pack.settings import TickerKind
from sim.abilities import Effect, Element, Mode, Status
from sim.kits import Casting, Charging, SkillKind

PACK = load_pack(None)
DRAWN = [operator for operator in PACK.operators.values() if not operator.hidden]
FIGHTERS = [*PACK.operators.values(), *PACK.candidates.values(), *PACK.stand_ins.values()]
SKILLS = [skill for operator in DRAWN for skill in operator.skills]
PARTS = [
    part
    for fighter in FIGHTERS
    for part in (*fighter.skills, *fighter.modules, fighter.talent, getattr(fighter, "trait", None))
    if part
]
GIVERS = [*PACK.bonds.values(), *PACK.bands.values(), *PACK.cards.values()]


def test_counts():
    items = PACK.items.values()
    assert len(DRAWN) >= 72
    assert (len(PACK.bonds), sum(bond.core for bond in PACK.bonds.values())) == (23, 8)
    assert sum(bool(item.elite_text) for item in items) >= 40
    assert sum(item.kind is ItemKind.ART for item in items) == 3
    assert len(PACK.bands) >= 20
    assert len(PACK.cards) >= 60
    assert [slot.tier for slot in PACK.custom_slots.values()] == [5, 5, 6, 6]
    assert (len(PACK.potentials), len(PACK.trainings), len(PACK.titles)) == (6, 4, 6)
    assert set(PACK.tickers) == set(TickerKind)


def test_every_class_has_every_tier_and_every_operator_is_complete():
    assert {(each.role, each.tier) for each in DRAWN} == {(r, t) for r in OperatorClass for t in range(1, 7)}
    for operator in DRAWN:
        assert 2 <= len(operator.skills) <= 3, operator.name
        assert 1 <= len(operator.modules) <= len(operator.skills), operator.name
        assert operator.trait.effects or operator.trait.abilities, operator.name
        assert operator.elite.health >= 130, operator.name


def test_every_bond_can_reach_its_top_tier_with_members_to_spare():
    members = Counter(bond for operator in DRAWN for bond in operator.bonds)
    for key, bond in PACK.bonds.items():
        if bond.counting is not Counting.ELITES:
            assert members[key] >= (8 if bond.core else 4), key
        if bond.core:
            assert len({operator.tier for operator in DRAWN if key in operator.bonds}) == 6, key


def test_operators_use_most_of_the_language():
    rows = [row for part in PARTS for row in part.abilities]
    assert {skill.kind for skill in SKILLS} == set(SkillKind)
    assert {skill.charging for skill in SKILLS} == set(Charging)
    assert {skill.casting for skill in SKILLS} == set(Casting)
    assert {row.element for row in rows} >= set(Element)
    assert len({row.status for row in rows} & set(Status)) >= 13
    assert len({row.effect for row in rows} & set(Effect)) >= 16
    assert {PACK.summons[key].reach for part in PARTS for key in getattr(part, "summons", ())} == set(
        SummonReach
    )


def shape(value):
    """With every figure, name and text left out."""
    if isinstance(value, dict):
        return [(key, shape(each)) for key, each in value.items() if key not in ("name", "text", "eliteText")]
    if isinstance(value, list | tuple):
        return [shape(each) for each in value]
    return value if isinstance(value, str | bool) else None


@pytest.mark.parametrize(
    "entries",
    [[operator.skills for operator in DRAWN], SKILLS, PACK.items.values(), GIVERS],
    ids=["operators", "skills", "items", "bonds, bands and cards"],
)
def test_no_two_differ_only_in_their_numbers(entries):
    seen = {}
    for entry in entries:
        twin = seen.setdefault(repr(shape(msgspec.to_builtins(entry))), entry)
        assert twin is entry


def test_every_draft_can_lay_out_six_different_cards():
    for mode in PACK.modes.values():
        for draft in mode.card_rounds:
            for family in draft.families:
                everywhere = [
                    card.tier
                    for card in PACK.cards.values()
                    if card.family is family and not (card.deck or card.bonds or card.devices or card.stages)
                ]
                supplies = [item.tier for item in PACK.items.values() if not item.hidden]
                tiers = supplies if family is Family.SUPPLY else everywhere
                assert sum(draft.tiers[0] <= tier <= draft.tiers[1] for tier in tiers) >= 6, (draft, family)


def row_figures(row):
    amounts = [amount for amount in (row.amount, row.elite_amount) if amount is not None]
    amounts = [100 - amount if row.mode is Mode.MULTIPLY else amount for amount in amounts]
    chance = row.chance % 100
    return [*amounts, row.per_layer, row.seconds, row.period, row.radius, row.threshold, row.cooldown, chance]


def figures(entry):
    """The numbers that its text has to mention."""
    rows = [
        *getattr(entry, "abilities", ()),
        *(row for g in getattr(entry, "grants", ()) for row in g.abilities),
    ]
    found = [number for row in rows for number in row_figures(row)]
    found += [getattr(entry, name, 0) for name in ("seconds", "ammunition", "charges")]
    for use in (*getattr(entry, "effects", ()), *getattr(entry, "lasting", ())):
        found += [value for value in (*use.params.values(), *use.elite_params.values()) if type(value) is int]
        found += [use.every, use.per_round]
    if bounty := getattr(entry, "bounty", None):
        found += [bounty.count, bounty.coins, bounty.battles]
    # These two are often said in words, or by saying nothing.
    return {abs(number) for number in found} - {0, 1}


def test_texts_give_the_numbers_of_their_rows():
    missing = {}
    for entry in (*PARTS, *PACK.items.values(), *PACK.summons.values(), *GIVERS):
        text = f"{entry.text} {getattr(entry, 'elite_text', '')}"
        if unsaid := figures(entry) - set(map(float, re.findall(r"\d+(?:\.\d+)?", text))):
            missing[text] = unsaid
    assert not missing

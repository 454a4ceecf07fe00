"""Recipes, read with a blackboard of our own."""

import msgspec
import pytest

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.entry import NO_RECIPE, Entry
from rules.importer.formulas import RecipeError, evaluate
from rules.importer.recipe_files import expanded, lines_of, recipes
from rules.importer.shorthand import Shorthand
from rules.importer.source import Source
from rules.pack.roster import Grant
from sim.check import ability_problems
from sim.kits import Attack
from tests.rules.importer.season import tables, write
from tests.sim.builders import ability

NUMBERS = {"atk": 0.25, "def": -0.5, "attack@s[1].x": 3.0}


@pytest.fixture
def entry(tmp_path):
    source = Source(write(tmp_path, tables()))
    return lambda recipe, numbers=NUMBERS, text="", key="one": Entry(
        source, "items", key, Blackboard(numbers), recipe, text
    )


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("atk%", 25),
        ("(1+def)%", 50),
        ("-attack@s[1].x*2-1", -7),
        ("min(atk,abs(def))", 0.25),
        ("gone|atk|9", 0.25),
        ("gone*2|1.5", 1.5),
    ],
)
def test_formulas(formula, value):
    assert evaluate(formula, Blackboard(NUMBERS).number) == value


@pytest.mark.parametrize(
    ("formula", "error"),
    [
        ("gone", MissingKeyError),
        ("1/(atk-atk)", MissingKeyError),
        ("atk**2", RecipeError),
        ("atk+", RecipeError),
        ("open(atk)", RecipeError),
    ],
)
def test_formulas_that_give_no_number(formula, error):
    with pytest.raises(error):
        evaluate(formula, Blackboard(NUMBERS).number)


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("attack *atk%", ability("modify", stat="attack", mode="multiply", amount=25)),
        (
            "ally.hit: stun >other seconds=2 chance=atk%",
            ability("status", status="stun", on="hit", by="ally", target="other", seconds=2, chance=25),
        ),
        (
            "interval(2): damage arts 5 basis=flat",
            ability("damage", on="interval", period=2, damage="arts", amount=5, basis="flat"),
        ),
        (
            "timer(t): mark m 1 >all_foes first=-stat(mass)",
            ability(
                "mark",
                on="timer",
                timer="t",
                name="m",
                amount=1,
                target="all_foes",
                first={"measure": "stat", "name": "mass", "lowest": True},
            ),
        ),
        (
            "hits +1 if other.health<=atk% or not flying per layers(b) by=2 step=3 group=g",
            ability(
                "modify",
                stat="hits",
                mode="flat",
                amount=1,
                group="g",
                requires=[
                    {"measure": "health", "of": "other", "below": 25.001},
                    {"measure": "flying", "below": 0.001, "either": True},
                ],
                scales=[{"measure": "layers", "name": "b", "by": 2, "step": 3}],
            ),
        ),
    ],
)
def test_a_line_is_one_of_the_packs_own_rows(entry, line, row):
    assert entry({}).shorthand.ability(line) == row


def test_an_attack_is_laid_over_another(entry):
    attack = entry({}).shorthand.attack("arts ranged hits=2 extend=2", Attack(range=("##", "@#"), splash=1))
    assert msgspec.to_builtins(attack) == {
        "damage": "arts",
        "ranged": True,
        "range": ("####", "@###"),
        "hits": 2,
        "splash": 1,
    }


def test_an_entry_is_exact_only_when_each_number_is_read_or_explained(entry):
    unread = entry({"rows": "use atk"})
    unread.abilities()
    assert unread.finish() == ("These of its numbers do nothing: def, attack@s[1].x.",)
    explained = entry({"rows": "use atk def", "unused": {"engine": "attack@s[1].x"}}, key="two")
    assert [row.amount for row in explained.abilities()] == [25, -50]
    assert explained.finish() == ()
    explained.source.coverage.miss("items", "three", "No such kind.")
    assert msgspec.to_builtins(explained.source.coverage.shares()["items"]) == {
        "total": 3,
        "exact": 1,
        "approximate": 1,
        "missing": 1,
    }
    assert set(explained.source.coverage.inexact()["items"]) == {"one", "three"}


def test_a_row_whose_key_is_gone_is_left_out_with_its_followers_and_said(entry):
    changed = entry(
        {
            "rows": [
                "hit: stun >other seconds=gone",
                "then bind >same",
                "? attack gone",
                "defence 0",
                "use atk",
            ]
        },
        {"atk": 1.0},
    )
    assert [row.stat for row in changed.abilities()] == ["attack"]
    assert changed.finish() == ("A part is left out, as the tables lack gone.",)


def test_a_number_that_the_kernel_would_refuse_costs_only_its_row(entry):
    odd = entry({"rows": ["hit: stun >other seconds=def", "use atk"]})
    assert len(odd.abilities()) == 1
    assert "seconds must be from 0" in odd.differs[0]


def test_with_no_recipe_the_common_keys_act(entry):
    unknown = entry(None, NUMBERS | {"base_attack_time": -0.2})
    assert {row.stat: row.amount for row in unknown.abilities()} == {"attack": 25, "interval": -0.2}
    assert unknown.finish() == (NO_RECIPE,)


def test_any_struct_can_be_built_from_formulas_and_rows(entry):
    grant = entry({}, text="From 4 up").build(
        Grant, {"tier": "=$1", "untilTier": "=attack@s[1].x*2", "rows": "use atk"}
    )
    assert (grant.tier, grant.until_tier, [row.amount for row in grant.abilities]) == (4, 6, [25])


def test_every_row_of_the_fighters_recipes_is_one_that_the_kernel_takes():
    shorthand = Shorthand(
        lambda formula: evaluate(formula, lambda key: 0.3 + sum(key.encode()) / 10_000), lambda key: ("@#",)
    )
    found = [each for kind in ("branches", "skills", "modules", "summons") for each in recipes(kind).values()]
    found += [
        each if isinstance(each, dict) else {"rows": each}
        for owner in recipes("operators").values()
        for key, each in owner.items()
        if key != "attack"
    ]
    rows = 0
    for recipe in found:
        shorthand.attack(recipe.get("attack", ""), Attack())
        for line in lines_of(recipe.get("boosts", ())):
            shorthand.boost(line, {})
        before = None
        for line in expanded([*lines_of(recipe.get("rows", ())), *lines_of(recipe.get("passives", ()))]):
            before = shorthand.ability(line.removeprefix("? "), before)
            # The numbers here are made up, so only their absence or their range may be at fault.
            assert [
                text
                for text in ability_problems(before)
                if not any(word in text for word in ("must be from", "an amount", "backwards", "at least"))
            ] == [], line
            rows += 1
    assert rows > 1000

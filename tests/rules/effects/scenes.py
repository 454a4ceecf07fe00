"""Preps on the tiny pack, where one operator or the band has the effects under test."""

from tests.rules.harness import Table
from tests.rules.tiny import bond, operator, tiny_pack


def use(key, *on, **params):
    return {"key": key, "on": on, "params": params}


def with_trait(*effects, **content):
    """`hero` has the trait. Each of `a` to `e` is alone in a bond of its own name, and of tier 1 to 5."""
    others = {key: operator(key, tier, [key]) for tier, key in enumerate("abcde", 1)}
    operators = (
        {"hero": operator("Hero", 2, ["steel"], list(effects))} | others | content.pop("operators", {})
    )
    return Table(tiny_pack(operators=operators, bonds=dict.fromkeys("abcde", bond(1)), **content)).to_prep()


def with_band(*effects, players=1, **content):
    pack = tiny_pack(bands={"plain": {"effects": effects}}, **content)
    return Table(pack, players, bands=["plain"]).to_prep()

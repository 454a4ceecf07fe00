"""A server keeps each seat's bonds between public views, and trusts the steps to say when to drop them."""

import pytest

from rules.loading.load import load_pack
from rules.match.public_views import public_view
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import seed_from_number
from rules.simulate import Table, bot_setup


@pytest.mark.parametrize("seed", [1, 2])
def test_a_view_from_kept_bonds_equals_a_fresh_one_throughout_a_match(kernel, seed):
    setup = bot_setup(GameMode.COOP, Difficulty.ABYSS, 4)
    table, kept = Table(load_pack(None), setup, seed_from_number(seed), kernel.engine), {}
    for _, step in table.steps():
        for seat in step.touched:
            kept.pop(seat, None)
        assert public_view(table.match, bonds=kept) == public_view(table.match)

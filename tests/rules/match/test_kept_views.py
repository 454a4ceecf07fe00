"""A server keeps parts of views from one step to the next. They must equal those that are built afresh."""

from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from rules.api import brief_view, load_pack, private_view, public_view, public_view_in_prep, seed_from_number
from rules.match.view_cache import ViewCache
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.player.bonds import bond_counts
from rules.simulate import Table, bot_setup


@contextmanager
def nothing_kept(match):
    kept = match.view_caches, match.coming_wave, match.game.counted_bonds
    match.view_caches, match.coming_wave, match.game.counted_bonds = [ViewCache() for _ in kept[0]], None, {}
    yield
    match.view_caches, match.coming_wave, match.game.counted_bonds = kept


def own_views(match, seats):
    return [(private_view(match, seat), brief_view(match, seat)) for seat in seats]


@pytest.mark.parametrize("pack", ["bundled", "official_pack"])
@pytest.mark.parametrize("seed", [1, 2])
def test_views_from_kept_parts_equal_fresh_ones_throughout_a_match(request, kernel, pack, seed):
    setup = bot_setup(GameMode.COOP, Difficulty.ABYSS, 4)
    table = Table(request.getfixturevalue(pack), setup, seed_from_number(seed), kernel.engine)
    match, public, own, carried_on = table.match, None, {}, 0
    for _, step in table.steps():
        public = public and step.touched and public_view_in_prep(public, match, step.touched)
        carried_on += bool(public)
        # A seat that the step did not touch is sent nothing, so its views must have stayed as they were.
        public = public or public_view(match)
        own |= dict(zip(step.touched, own_views(match, step.touched), strict=True))
        with nothing_kept(match):
            assert (public, list(own.values())) == (public_view(match), own_views(match, own))
    assert carried_on > 100


def test_a_copy_of_a_player_with_another_board_has_its_own_bonds(kernel):
    table = Table(
        load_pack(None), bot_setup(GameMode.SOLO, Difficulty.NORMAL, 1), seed_from_number(1), kernel.engine
    )
    game, player = table.match.game, table.match.player(0)
    next(step for step in table.steps() if player.board)
    own = dict(bond_counts(game, player))
    assert own
    assert bond_counts(game, replace(player, board=[], hand=[])) == {}
    assert bond_counts(game, player) == own

"""Every effect of the bundled pack changes some match: a busy prep goes differently with it taken out."""

import pytest
from msgspec.structs import replace

from rules.match import intents
from rules.match.specs import preview_spec
from rules.pack.roster import Counting, ItemKind
from rules.player import bonds, pieces
from rules.player.terrain import terrain
from tests.rules.effects.table import PLAIN_BANDS, effect, quiet_pack, sit_down, with_traits
from tests.rules.harness import to_tile

PACK = quiet_pack()
SUBJECT_TILE = (10, 5)
STAGE_WITH = {"crate": "crate_yard", "mound": "blight_quarry", "blower": "windworks"}


def uses_of(table, entry, field):
    return getattr(entry.trait if table == "operators" else entry, field, ())


CASES = [
    (table, key, field, index)
    for table in ("operators", "items", "bonds", "bands", "cards")
    for key, entry in getattr(PACK, table).items()
    for field in ("effects", "lasting")
    for index in range(len(uses_of(table, entry, field)))
]


def without(pack, table, key, field, index):
    entry = getattr(pack, table)[key]
    rest = {field: tuple(use for n, use in enumerate(uses_of(table, entry, field)) if n != index)}
    entry = (
        replace(entry, trait=replace(entry.trait, **rest)) if table == "operators" else replace(entry, **rest)
    )
    return replace(pack, **{table: getattr(pack, table) | {key: entry}})


def standing(me):
    """What a player has, leaving out the records that effects keep for themselves."""
    player, game = me.player, me.game
    return (
        (player.funds, player.pending_funds, player.shop.free_refreshes, player.deploy_cap),
        (player.layers.copy(), bonds.bond_counts(game, player), terrain(game, player), me.offered()),
        [(piece.id, piece.elite) for piece in player.pieces()],
        [slot and slot.id for slot in player.shop.slots],
        ([taken.name for taken in player.bounties], player.choice),
    )


def set_the_scene(me, table, key, crowded):
    """Every bond is active. The subject stands between two elites, or alone with an empty hand."""
    for bond, rule in PACK.bonds.items():
        if rule.counting is not Counting.AT_MOST:
            me.context.set_bond_bonus(bond, me.context.bond(bond).members + rule.thresholds[-1])
    if crowded:
        # Her trait runs on a gain and at a prep's end, and he brings summons.
        me.deploy("the_dowager", (10, 6), elite=True)
        me.deploy("cogswell", (10, 4), elite=True)
        me.do(to_tile(me.player.stored()[0], (10, 3)))
        me.operator("hearth")
    subject = me.deploy(key if table == "operators" else "brannock", SUBJECT_TILE)
    me.wear(subject, "tar_pot")
    return subject


def use_item(me, key, subject):
    item = me.item(key)
    if PACK.items[key].kind is ItemKind.ART:
        me.attempt(intents.CastArt(item.uid, *SUBJECT_TILE))
        yield
        if choice := me.player.choice:
            me.do(intents.PickChoice(0, choice.id))
        me.do(intents.Destroy(me.item(key).uid))
    else:
        me.attempt(intents.Equip(item.uid, subject.uid))
    yield


def busy_prep(me):
    me.player.funds += 60
    for _ in range(8):
        me.do(intents.Refresh())
        yield
    for key in ("adder", "padded_jack", "gaff", "gaff", "gaff"):
        me.buy(key)
        yield
    me.do(intents.LevelUp())
    for _ in range(5):
        me.do(intents.Sell(me.operator("ermine").uid))
    for bond in PACK.bonds:
        me.context.add_layers(bond, 250)
    yield


def play(me, table, key, crowded):
    """Yields what there is to see, after each thing that happens."""
    if table == "cards" and PACK.cards[key].devices:  # the scene needs open ground
        me.pick(key)
        yield standing(me)
        return
    subject = set_the_scene(me, table, key, crowded)
    if table == "cards":
        me.pick(key)
    steps = [*([use_item(me, key, subject)] if table == "items" else []), busy_prep(me)]
    yield from (standing(me) for step in steps for _ in step)
    yield [me.price(each) for each in (subject.id, "almanac", "moth", "cogswell", "metronome")]
    me.player.life = 12
    yield preview_spec(me.game, me.player).players
    for leaks in (0, 2):
        for piece in me.player.stored()[2 if crowded else 0 :]:
            pieces.discard(me.game, me.player, piece)
        me.next_round(leaks)
        yield standing(me)
    me.attempt(intents.Sell(subject.uid))
    yield standing(me)


@pytest.mark.parametrize(("table", "key", "field", "index"), CASES)
def test_effect_changes_a_match(table, key, field, index):
    entry = getattr(PACK, table)[key]
    pack = quiet_pack(STAGE_WITH[entry.devices[0]]) if getattr(entry, "devices", ()) else PACK
    rounds = uses_of(table, entry, field)[index].rounds
    band = key if table == "bands" else PLAIN_BANDS[0]
    players = 2 if getattr(entry, "coop_only", False) else 1

    def history(pack, crowded):
        me = sit_down(band, players, pack, first_round=rounds[0] if rounds else 1)
        return play(me, table, key, crowded)

    lesser = without(pack, table, key, field, index)
    assert any(
        ours != theirs
        for crowded in (False, True)
        for ours, theirs in zip(history(pack, crowded), history(lesser, crowded), strict=True)
    )


def test_the_same_pack_plays_the_same_match():
    first, second = (list(play(sit_down(pack=replace(PACK)), "items", "dog_tags", True)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("key", [key for key, card in PACK.cards.items() if card.bounty])
def test_bounty_card_adds_its_enemies(key):
    me, bounty = sit_down(), PACK.cards[key].bounty

    def spawned():
        return sum(spawn.kit == bounty.enemy for spawn in preview_spec(me.game, me.player).spawns)

    before = spawned()
    me.pick(key)
    assert spawned() == before + bounty.count
    assert PACK.enemies[bounty.enemy].name in PACK.cards[key].text


@pytest.mark.parametrize("key", [key for key, card in PACK.cards.items() if card.item])
def test_shop_card_gives_the_item_that_it_names(key):
    me, card = sit_down(), PACK.cards[key]
    me.pick(key)
    assert me.held() == [card.item]
    assert PACK.items[card.item].name in card.text


def test_special_bonds_and_the_lent_bond_change_the_count():
    me = sit_down()
    me.deploy("brannock", (10, 3))
    stranger = me.deploy("jolt", (10, 4))
    me.wear(stranger, "riveted_gorget")
    me.wear(stranger, "borrowed_face")
    assert me.context.bond("ironclad")[:2] == (2, 0)
    me.deploy("pennant", (10, 5))
    assert me.context.bond("ironclad")[:2] == (3, 1)


@pytest.mark.parametrize(("layers", "gained"), [(0, 2), (999, 3)])
def test_patron_repeats_gain_traits(layers, gained):
    me = sit_down(pack=with_traits(ptarmigan=[effect("layers", "gain", inactive=True)]))
    for key in ("farthing", "ramrod", "madame_lien"):
        me.operator(key)
    me.player.layers = {"patron": layers}
    me.operator("ptarmigan")
    assert me.player.layers["frostwardens"] == gained

"""Intents that mostly make sense, and an effect that makes players rich, so that random play goes deep."""

from msgspec.structs import replace

from rules.match import intents
from rules.pack.roster import EffectUse, Hook, ItemKind
from rules.player.terrain import legal_tiles
from rules.state.loadout import Entry, Growth, Loadout, Pick
from rules.state.phases import Phase
from rules.state.player import PieceKind
from sim.grid import Facing
from tests.rules.harness import to_hand, to_tile

OPERATOR, ITEM = PieceKind.OPERATOR, PieceKind.ITEM


def windfall(context, event):
    """An effect like any other, so a replay needs nothing but the inputs."""
    rng, pack = context.rng, context.pack
    summoners = [key for key, each in pack.operators.items() if any(s.summons for s in each.skills)]
    context.add_funds(rng.below(40))
    for _ in range(rng.below(5)):
        owned = [piece.id for piece in context.operators()]
        context.grant_operator(rng.pick(rng.pick([list(pack.operators), summoners, owned or summoners])))
    for _ in range(rng.below(5)):
        context.grant_item(rng.pick(list(pack.items)), elite=rng.chance(20), require_pool=rng.chance(80))
    for bond in context.active_bonds():
        context.add_layers(bond, rng.pick([0, 7, 60, 400]))
    if rng.chance(25):
        context.offer_cards([rng.pick(list(pack.cards)) for _ in range(2)])


def with_windfalls(pack):
    """They also come at settlement, when nobody can deal with them. A few layers open the hidden core."""
    use = EffectUse(key="windfall", on=(Hook.PREP_START, Hook.BATTLE_RESULT))
    boss = replace(pack.match.boss, hidden_layers=dict.fromkeys(pack.match.boss.hidden_layers, -1))
    return replace(pack, effects=(*pack.effects, use), match=replace(pack.match, boss=boss))


def random_loadout(pack, random):
    fighters = {key: each for key, each in pack.operators.items() if not each.hidden}
    candidates = random.sample(list(pack.candidates), len(pack.custom_slots))
    return Loadout(
        entries={
            key: Entry(skill=random.randrange(len(each.skills)), module=random.choice([0, "none"]))
            for key, each in fighters.items()
        },
        ops={random.choice(list(fighters)): Growth(potential=1, training=0)},
        not_owned=tuple(key for key, each in fighters.items() if each.stand_in and random.random() < 0.2),
        picks={slot: Pick(candidate=key) for slot, key in zip(pack.custom_slots, candidates, strict=True)},
    )


def likely_intent(game, player, random):
    state, pack = game.state, game.pack
    if random.random() < 0.04 or state.phase not in _BY_PHASE:
        on = random.random() < 0.5
        return random.choice(
            [intents.Emote(next(iter(pack.emotes))), intents.Autoplay(on), intents.Pause(on)]
        )
    return random.choice(_BY_PHASE[state.phase](game, player, random))


def _briefing(game, player, random):
    vote = game.state.vote
    return [
        intents.InfoReady(random.random() < 0.3),
        intents.SetLoadout(random_loadout(game.pack, random)),
        intents.Reroll(game.state.revision),
        intents.RerollVote(vote.id if vote else 0, random.random() < 0.8),
    ]


def _band_draft(game, player, random):
    band = random.choice(list(game.pack.bands))
    return [intents.PickBand(band), intents.SkipBand(), intents.FocusBand(random.choice([band, None]))]


def _prep(game, player, random):
    options = [
        *[intents.Buy(random.randrange(7))] * 2,
        intents.Refresh(),
        intents.LevelUp(),
        random.choice([intents.Freeze(), intents.Ready(not player.ready)]),
    ]
    if player.ready:
        options += [intents.Ready(False)] * 20
    if player.shop.offers:
        options += [intents.PickReward(random.randrange(3))] * 2
    if player.choice:
        options += [intents.PickChoice(random.randrange(3), player.choice.id)] * 4
    owned = player.pieces()
    for piece in random.sample(owned, min(len(owned), 6)):
        options += _for_piece(game, player, piece, random)
    return options


def _for_piece(game, player, piece, random):
    facing = random.choice(list(Facing))
    occupied = [each.tile for each in player.board] or [(9, 5)]
    in_hand = to_hand(piece, random.choice([None, *range(len(player.hand))]))
    if piece.kind is not ITEM:
        tiles = legal_tiles(game, player, piece) or occupied
        moves = [to_tile(piece, random.choice(each), facing) for each in (tiles, tiles, occupied)]
        return [*moves, random.choice([in_hand, intents.Sell(piece.uid)])]
    if game.pack.items[piece.id].kind is ItemKind.ART:
        use = intents.CastArt(piece.uid, *random.choice(occupied), facing)
    else:
        target = random.choice(player.operators() or [piece])
        use = intents.Equip(
            piece.uid, target.uid, random.choice([None, *(each.uid for each in target.items)])
        )
    return [use, use, use, random.choice([in_hand, intents.Destroy(piece.uid)])]


_BY_PHASE = {
    Phase.BRIEFING: _briefing,
    Phase.BAND_DRAFT: _band_draft,
    Phase.CARD_DRAFT: lambda game, player, random: [intents.PickChoice(random.randrange(6))],
    Phase.PREP: _prep,
}

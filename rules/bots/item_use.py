"""Items: what one is worth, who should carry it, and when to cast an art."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.bots import bounties
from rules.bots.pack_values import ItemFacts, item_facts
from rules.bots.squad import Squad
from rules.effects.builtin.bounties import OfferCards, RandomBounty
from rules.effects.builtin.gifts import Transfer
from rules.effects.builtin.ground import DeployCap
from rules.effects.builtin.pieces import CopyOperator, Mimic, Mutate, Promote
from rules.effects.events import ArtCast, Equipped
from rules.match import intents
from rules.pack.roster import ItemKind
from rules.player.equipment import arts_left
from rules.state.player import Piece, PieceKind

WORTH_A_REPLACEMENT = 0.5
LENT_BOND_FUNDS = 2.0


class Use(NamedTuple):
    value: float
    target: Piece
    replaced: Piece | None


def loose_items(squad: Squad) -> list[Piece]:
    player = squad.valuation.player
    return [piece for piece in (*player.temp, *player.hand) if piece and piece.kind is PieceKind.ITEM]


def _facts(squad: Squad, item: Piece) -> ItemFacts:
    return item_facts(squad.valuation.game.pack, item.id, item.elite)


def _value_on(squad: Squad, item: Piece, target: Piece) -> float:
    key = item.id, item.elite, target
    if key not in squad.item_values:
        squad.item_values[key] = _work_out_value_on(squad, item, target)
    return squad.item_values[key]


def _work_out_value_on(squad: Squad, item: Piece, target: Piece) -> float:
    facts, valuation = _facts(squad, item), squad.valuation
    rated = valuation.of_piece(target)
    if facts.has(Promote):
        return 0 if target.elite else squad.merge_gain(target.id)
    if facts.has(Mimic) and squad.copies[target.id] == valuation.roster.merge_count(target.id) - 1:
        return squad.merge_gain(target.id)
    income = facts.effects.each_round
    is_core = valuation.focus.core in rated.bonds
    boost = income.boost + sum([income.member_boosts.get(bond, 0) for bond in rated.bonds])
    added = (rated.worth.raised_by(facts.gain) + rated.total * boost) * (1.15 if is_core else 1)
    return (
        squad.strength_value(added)
        + squad.effect_funds(facts.effects.once, rated.bonds)
        + squad.effect_funds(income, rated.bonds, valuation.horizon - 0.5)
        + LENT_BOND_FUNDS * _lends_focus(squad, item, target)
    )


def _lends_focus(squad: Squad, item: Piece, target: Piece) -> bool:
    valuation = squad.valuation
    if not target.items:
        return False
    worn = [valuation.game.pack.items[each.id] for each in (item, *target.items)]
    own = valuation.roster.operators[target.id].bonds
    return any(each.lends_bonds for each in worn) and any(
        each.bond and each.bond in valuation.focus and each.bond not in own for each in worn
    )


def _spare_operators(squad: Squad, may_be_fielded: bool) -> list[Piece]:
    """Single normal copies below the top tier, the least useful first."""
    valuation = squad.valuation
    pieces = sorted(squad.bench, key=squad.keep_value) + (squad.weakest_first()[:1] if may_be_fielded else [])
    top = len(valuation.game.economy.prices)
    return [
        piece
        for piece in pieces
        if not piece.elite and squad.copies[piece.id] == 1 and valuation.roster.operators[piece.id].tier < top
    ]


def best_use(squad: Squad, item: Piece) -> Use | None:
    """Of equipment or a consumable."""
    game, facts = squad.valuation.game, _facts(squad, item)
    slots = game.limits.equipment
    if facts.has(Mutate, Transfer):
        free = [piece for piece in _spare_operators(squad, facts.has(Mutate)) if len(piece.items) < slots]
        value = 1 + facts.effects.each_round.funds * squad.valuation.rounds_left / 4
        return Use(value, free[0], None) if free and squad.valuation.rounds_left else None
    uses = []
    for target in (
        squad.team
        if facts.has(Promote, Mimic) or facts.effects.each_round.member_boosts or not facts.gain.overall
        else squad.likely_wearers(facts.gain)
    ):
        worn = [(_value_on(squad, each, target), each) for each in target.items if len(target.items) >= slots]
        lost, replaced = min(worn, key=lambda pair: pair[0], default=(0, None))
        uses.append(
            Use(_value_on(squad, item, target) - lost - WORTH_A_REPLACEMENT * bool(worn), target, replaced)
        )
    return max(uses, key=lambda use: use.value, default=None)


def item_value(squad: Squad, key: str) -> float:
    """Of gaining one more."""
    game, player = squad.valuation.game, squad.valuation.player
    item = Piece(0, PieceKind.ITEM, key)
    facts = _facts(squad, item)
    if game.pack.items[key].kind is ItemKind.ART:
        return facts.effects.once.funds if squad.valuation.rounds_left or facts.has(CopyOperator) else 0
    if facts.has(DeployCap) and (not squad.team or _objects(squad, Equipped(item, squad.team[0]))):
        return 0
    for target in squad.team:
        for twin in target.items:
            if twin.id == key and not twin.elite and game.pack.items[key].elite_text:
                elite = Piece(0, PieceKind.ITEM, key, elite=True)
                return _value_on(squad, elite, target) - _value_on(squad, twin, target)
    use = best_use(squad, item) if player.board or squad.team else None
    return use.value if use else 0


def _objects(squad: Squad, event: Equipped | ArtCast) -> bool:
    return squad.valuation.game.effects.objection(squad.valuation.player, event) is not None


def equipping(squad: Squad) -> Iterator[intents.Intent]:
    items = squad.valuation.game.pack.items
    for item in loose_items(squad):
        use = None if items[item.id].kind is ItemKind.ART else best_use(squad, item)
        if use and use.value > 0 and not _objects(squad, Equipped(item, use.target)):
            yield intents.Equip(item.uid, use.target.uid, use.replaced.uid if use.replaced else None)


def casting(squad: Squad) -> Iterator[intents.Intent]:
    game, player = squad.valuation.game, squad.valuation.player
    for item in loose_items(squad):
        if game.pack.items[item.id].kind is not ItemKind.ART or arts_left(game, player) <= 0:
            continue
        decks = [
            each.deck for each in _facts(squad, item).handlers if isinstance(each, OfferCards | RandomBounty)
        ]
        target = max(player.deployed(), key=lambda piece: _copy_value(squad, piece), default=None)
        is_safe = all(bounties.deck_value(squad, deck) > 0 for deck in decks)
        if target and target.tile and is_safe and not _objects(squad, ArtCast(item, target.tile, [target])):
            yield intents.CastArt(item.uid, *target.tile)


def _copy_value(squad: Squad, piece: Piece) -> float:
    merge = 0 if piece.elite else squad.merge_hope(piece.id, squad.copies[piece.id] + 1)
    return max(0, squad.gain(squad.valuation.of_piece(piece))) + merge + 2 * len(piece.items)

"""The card draft: one family's cards are laid out, and each player takes one."""

from rules.match import turns
from rules.pack.roster import Card, Family
from rules.pack.settings import CardRound
from rules.player import cards, stock
from rules.refusal import Code, require
from rules.state.game import Game
from rules.state.match import CardDraft
from rules.state.phases import Phase
from rules.state.player import Player


def current(game: Game) -> CardDraft:
    assert game.state.card_draft is not None
    return game.state.card_draft


def scheduled(game: Game) -> CardRound | None:
    return next((each for each in game.mode.card_rounds if each.round == game.state.round), None)


def _deck(game: Game, family: Family, schedule: CardRound) -> dict[str, Card]:
    lowest, highest = (1, len(game.economy.prices)) if family in schedule.any_tier else schedule.tiers
    tiers = range(lowest, highest + 1)
    deck = {
        key: card
        for key, card in game.pack.cards.items()
        if card.family is family and card.tier in tiers and not card.deck and cards.can_offer(game, card)
    }
    if family is Family.SUPPLY:
        for key in stock.items_in_stock(game, lambda item: item.tier in tiers):
            item = game.pack.items[key]
            deck[f"item:{key}"] = Card(
                name=item.name, text=item.text, family=family, tier=item.tier, item=key
            )
    return deck


def begin(game: Game, schedule: CardRound) -> bool:
    """False when no family has a card to offer."""
    rng = game.state.draft_rng
    decks = {family: _deck(game, family, schedule) for family in schedule.families}
    families = [family for family, deck in decks.items() if deck and schedule.families[family]]
    if not families:
        return False
    family = rng.weighted(families, [schedule.families[each] for each in families])
    deck, laid_out = decks[family], []
    weights: dict[str, int] = {}
    for _ in range(max(game.pack.match.draft_cards[game.setup.mode], len(game.living()))):
        # A card is repeated only once the whole deck is out.
        weights = weights or {key: card.weight for key, card in deck.items()}
        key = rng.weighted(list(weights), list(weights.values()))
        del weights[key]
        laid_out.append((key, deck[key]))
    game.enter(Phase.CARD_DRAFT)
    game.state.card_draft = CardDraft(turns.draw_order(game), family=family, cards=laid_out)
    turns.start_turn(game, current(game), game.timers.first_card)
    return True


def pick(game: Game, player: Player, index: int) -> None:
    draft = current(game)
    turns.require_turn(draft, player)
    require(0 <= index < len(draft.cards), Code.BAD_TARGET, "there is no such card")
    require(index not in draft.picks.values(), Code.TAKEN, "a teammate has taken that card")
    draft.picks[player.seat] = index
    draft.turn += 1
    cards.apply_card(game, player, *draft.cards[index])
    turns.start_turn(game, draft, game.timers.later_card)


def time_out(game: Game) -> None:
    draft = current(game)
    assert draft.picker is not None
    left = [index for index in range(len(draft.cards)) if index not in draft.picks.values()]
    pick(game, game.state.players[draft.picker], game.state.draft_rng.pick(left))


def drop_out(game: Game, player: Player) -> None:
    draft = current(game)
    turns.drop_out(game, draft, player, game.timers.later_card if draft.turn else game.timers.first_card)


def is_over(game: Game) -> bool:
    return current(game).picker is None

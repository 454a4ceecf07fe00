"""Choosing a band, and choosing among cards."""

from collections.abc import Iterator

from rules.bots.bounties import bounty_value
from rules.bots.effect_values import values_of
from rules.bots.focus import reserved_bonds
from rules.bots.item_use import item_value
from rules.bots.pack_values import team_gain
from rules.bots.squad import Squad
from rules.bots.valuation import FUNDS_PER_STRENGTH
from rules.match import band_draft, card_draft, intents
from rules.pack.roster import Card
from rules.rng import Rng
from rules.state.game import Game
from rules.state.player import Player

RESERVED_BAND_PERCENT = 25  # of its weight, when it is built around a teammate's bond


def band_weights(game: Game, player: Player) -> dict[str, int]:
    reserved, disabled = reserved_bonds(game, player), set(game.disabled_bonds)
    bands = {key: game.pack.bands[key] for key in band_draft.free_bands(game)}
    weights = {
        key: band.life * (RESERVED_BAND_PERCENT if reserved.intersection(band.bonds) else 100)
        for key, band in bands.items()
        if band.life > 0 and not disabled.intersection(band.bonds)
    }
    return weights or dict.fromkeys(bands, 1)


def pick_band(game: Game, player: Player, rng: Rng) -> intents.PickBand:
    weights = band_weights(game, player)
    return intents.PickBand(rng.weighted(list(weights), list(weights.values())))


def card_value(squad: Squad, card: Card) -> float:
    valuation = squad.valuation
    rows = [ability for grant in card.grants for ability in grant.abilities]
    effects = values_of((*card.effects, *card.lasting), rows)
    value = (
        (bounty_value(squad, card.bounty) if card.bounty else 0)
        + (item_value(squad, card.item) if card.item else 0)
        + FUNDS_PER_STRENGTH * (team_gain(card.grants) + effects.each_round.boost) / valuation.boost
        + squad.effect_funds(effects.once)
        + squad.effect_funds(effects.each_round, times=valuation.horizon)
    )
    return value * (len(valuation.game.living()) if card.team else 1)


def pick_card(squad: Squad) -> intents.PickChoice:
    draft = card_draft.current(squad.valuation.game)
    left = [index for index in range(len(draft.cards)) if index not in draft.picks.values()]
    return intents.PickChoice(max(left, key=lambda index: card_value(squad, draft.cards[index][1])))


def choosing(squad: Squad) -> Iterator[intents.Intent]:
    """Settles a private choice."""
    if choice := squad.valuation.player.choice:
        cards = squad.valuation.game.pack.cards
        values = [card_value(squad, cards[key]) for key in choice.cards]
        yield intents.PickChoice(values.index(max(values)), choice.id)

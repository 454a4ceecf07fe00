"""Choosing a band, and choosing among cards."""

from collections.abc import Iterator

from rules.bots.appraisal import FUNDS_PER_STRENGTH
from rules.bots.bounties import bounty_value
from rules.bots.catalogue import team_gain
from rules.bots.focus import reserved_bonds
from rules.bots.gear import item_value
from rules.bots.squad import Squad
from rules.bots.yields import yields_of
from rules.game import Game
from rules.match import band_draft, card_draft, intents
from rules.pack.roster import Card
from rules.player.state import Player
from rules.rng import Rng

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
    appraisal = squad.appraisal
    rows = [ability for grant in card.grants for ability in grant.abilities]
    yields = yields_of((*card.effects, *card.lasting), rows)
    value = (
        (bounty_value(squad, card.bounty) if card.bounty else 0)
        + (item_value(squad, card.item) if card.item else 0)
        + FUNDS_PER_STRENGTH * (team_gain(card.grants) + yields.each_round.boost) / appraisal.boost
        + squad.yield_value(yields.once)
        + squad.yield_value(yields.each_round, times=appraisal.horizon)
    )
    return value * (len(appraisal.game.living()) if card.team else 1)


def pick_card(squad: Squad) -> intents.PickChoice:
    draft = card_draft.current(squad.appraisal.game)
    left = [index for index in range(len(draft.cards)) if index not in draft.picks.values()]
    return intents.PickChoice(max(left, key=lambda index: card_value(squad, draft.cards[index][1])))


def choosing(squad: Squad) -> Iterator[intents.Intent]:
    """Settles a private choice."""
    if choice := squad.appraisal.player.choice:
        cards = squad.appraisal.game.pack.cards
        values = [card_value(squad, cards[key]) for key in choice.cards]
        yield intents.PickChoice(values.index(max(values)), choice.id)

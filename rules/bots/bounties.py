"""A bounty's expected payout, less the life that it is expected to cost."""

from statistics import fmean

from rules.bots.squad import Squad
from rules.bots.units import Threat, damage_rate
from rules.pack.roster import Bounty, Payout
from rules.waves import enemy_kits

SECONDS_UNDER_FIRE = 11  # that an extra enemy gets from a board which also has the wave to deal with
LIFE_FUNDS = 45  # the worth of all the life that a player has left


def kill_chance(squad: Squad, bounty: Bounty) -> float:
    valuation = squad.valuation
    game = valuation.game
    enemy = enemy_kits(game.pack, game.mode_id, game.state.round, [bounty.enemy])[bounty.enemy]
    threat = Threat.of([enemy])
    kits = [valuation.roster.kit(piece.id, piece.elite) for piece in squad.team]
    dealt = (
        SECONDS_UNDER_FIRE * valuation.boost * sum(damage_rate(kit, threat, valuation.boost) for kit in kits)
    )
    margin: float = (dealt / (enemy.stats.health * bounty.count**0.5)) ** 3
    return margin / (1 + margin)


def bounty_value(squad: Squad, bounty: Bounty) -> float:
    player, chance = squad.valuation.player, kill_chance(squad, bounty)
    if bounty.payout is Payout.KILL:
        payout = chance * bounty.coins * bounty.count
    else:
        clean_rounds = (player.tally.perfect_rounds + 1) / (player.rounds_passed + 1)
        payout = chance * min(1, clean_rounds) * bounty.coins
    harm = (1 - chance) * bounty.count * LIFE_FUNDS / max(1, player.life)
    return min(bounty.battles, squad.valuation.rounds_left) * payout - bounty.battles * harm


def deck_value(squad: Squad, deck: str) -> float:
    """Of an average card of it. One that is no bounty costs nothing."""
    cards = [card for card in squad.valuation.game.pack.cards.values() if card.deck == deck]
    return fmean([bounty_value(squad, card.bounty) if card.bounty else 1 for card in cards] or [0])

"""Applying a card, whether it came from a draft or from a private choice."""

from rules.pack.roster import Card
from rules.player import bonds, pieces
from rules.refusal import Code, RefusedError, require
from rules.state.effect_events import CardPick
from rules.state.game import Game
from rules.state.player import LastingEffect, PieceKind, Player, TakenBounty


def can_offer(game: Game, card: Card) -> bool:
    """Whether it could do anything in this match."""
    stage = game.state.opening.stage
    inactive_enemies = game.pack.mode_waves[game.mode_id].inactive_enemies
    return (
        (not card.bonds or any(bonds.can_be_fielded(game, bond) for bond in card.bonds))
        and (not card.stages or stage in card.stages)
        and (not card.devices or any(d.kind in card.devices for d in game.pack.stages[stage].opening_devices))
        and not (card.deck and card.bounty and card.bounty.enemy in inactive_enemies)
    )


def apply_card(game: Game, picker: Player, key: str, card: Card) -> None:
    teammates = [player for player in game.living() if player is not picker] if card.team else []
    for player in (picker, *teammates):
        game.touched.add(player.seat)
        if card.bounty:
            player.bounties.append(TakenBounty(card.name, card.bounty, card.bounty.battles))
        if card.item:
            pieces.acquire(game, player, PieceKind.ITEM, card.item, "grant", on_credit=True)
        if card.grants or card.lasting:
            name = f"{key}:{game.next_serial()}"
            player.lasting.append(
                LastingEffect(id=name, name=card.name, text=card.text, uses=card.lasting, grants=card.grants)
            )
        game.effects.fire(player, CardPick(key, card, picker.seat))


def resolve_choice(game: Game, player: Player, choice_id: int, index: int) -> None:
    choice = player.choice
    if choice is None or choice.id != choice_id:
        raise RefusedError(Code.BAD_TARGET, "you have no such choice")
    require(0 <= index < len(choice.cards), Code.BAD_TARGET, "there is no such card")
    player.choice = None
    apply_card(game, player, choice.cards[index], game.pack.cards[choice.cards[index]])

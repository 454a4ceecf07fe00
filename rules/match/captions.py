"""A match's inputs in words. An intent names slots and uids, so it is read against the state before it."""

from rules.match import intents
from rules.match.inputs import Act, Connection, Deadline, Input
from rules.match.match import Match
from rules.state.game import Game
from rules.state.player import Piece, Player, ShopSlot


def caption(match: Match, given: Input) -> str | None:
    """What the input's seat did, as in "bought Archer". Raises `LookupError` if the input names nothing."""
    game = match.game
    match given:
        case Act(seat, intent):
            player = game.state.players[seat]
            return _shopping(game, player, intent) or _handling(game, player, intent) or _other(game, intent)
        case Connection(connected=connected):
            return "reconnected" if connected else "lost the connection"
        case Deadline():
            return "a timer ran out"
    return None


def shop_names(match: Match, seat: int) -> list[str]:
    """What a player's shop offers, as the page names it."""
    player = match.player(seat)
    return [match.game.piece_name(player, Piece(0, slot.kind, slot.id)) for slot in player.shop.slots if slot]


def _shopping(game: Game, player: Player, intent: intents.Intent) -> str | None:
    def offered(slot: ShopSlot | None) -> str:
        return game.piece_name(player, Piece(0, slot.kind, slot.id)) if slot else "nothing"

    shop, draft = player.shop, game.state.card_draft
    match intent:
        case intents.Buy(slot):
            return f"bought {offered(shop.slots[slot])}"
        case intents.PickReward(index):
            return f"took {offered(shop.offers[0].slots[index])} as a reward"
        case intents.Refresh():
            return "refreshed the shop"
        case intents.Freeze():
            return "unfroze the shop" if shop.frozen else "froze the shop"
        case intents.LevelUp():
            return f"raised the shop to level {shop.level + 1}"
        case intents.PickChoice(index, None) if draft:
            return f"drafted the card {draft.cards[index][1].name}"
        case intents.PickChoice(index) if player.choice:
            return f"chose the card {game.pack.cards[player.choice.cards[index]].name}"
    return None


def _handling(game: Game, player: Player, intent: intents.Intent) -> str | None:
    def held(uid: int) -> str:
        piece = player.find(uid)
        return game.piece_name(player, piece) if piece else "nothing"

    match intent:
        case intents.Sell(uid):
            return f"sold {held(uid)}"
        case intents.Destroy(uid):
            return f"destroyed {held(uid)}"
        case intents.Move(uid, to) if to.area == "hand":
            return f"moved {held(uid)} to the hand"
        case intents.Move(uid, to, facing):
            return f"placed {held(uid)} on tile ({to.row}, {to.col})" + (
                f", facing {facing}" if facing else ""
            )
        case intents.Equip(item, target, replaced):
            instead = "" if replaced is None else f" in place of {held(replaced)}"
            return f"equipped {held(target)} with {held(item)}{instead}"
        case intents.CastArt(item, row, column, facing):
            return f"cast {held(item)} on tile ({row}, {column}), facing {facing}"
    return None


def _other(game: Game, intent: intents.Intent) -> str | None:
    match intent:
        case intents.Ready(ready) | intents.InfoReady(ready):
            return "was ready" if ready else "was no longer ready"
        case intents.SetLoadout():
            return "changed the loadout"
        case intents.Reroll():
            return "asked for another opening"
        case intents.RerollVote(agree=agree):
            return f"voted {'for' if agree else 'against'} another opening"
        case intents.PickBand(band):
            return f"took the band {game.pack.bands[band].name}"
        case intents.SkipBand():
            return "put off the choice of a band"
        case intents.FocusBand(band):
            return f"pointed at the band {game.pack.bands[band].name}" if band else "pointed at no band"
        case intents.Emote(emote):
            return f"said “{game.pack.emotes[emote].text}”"
        case intents.Autoplay(on):
            return "turned autoplay on" if on else "turned autoplay off"
        case intents.Pause(on):
            return "paused the battle" if on else "resumed the battle"
        case intents.Leave():
            return "left the match"
    return None

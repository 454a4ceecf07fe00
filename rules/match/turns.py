"""Taking turns, as both drafts do."""

from rules.refusal import Code, require
from rules.state.game import Game
from rules.state.match import TurnOrder
from rules.state.player import Player


def draw_order(game: Game) -> list[int]:
    order = game.state.draft_rng.shuffled([player.seat for player in game.living()])
    return sorted(order, key=lambda seat: game.setup.seats[seat].is_bot) if game.setup.bots_last else order


def require_turn(draft: TurnOrder, player: Player) -> None:
    require(draft.picker == player.seat, Code.NOT_YOUR_TURN, "it is not your turn")


def start_turn(game: Game, draft: TurnOrder, seconds: float) -> None:
    game.state.deadline = None
    if draft.picker is not None:
        game.allow_time(seconds)


def drop_out(game: Game, draft: TurnOrder, player: Player, seconds: float) -> bool:
    """Whether the player had yet to pick."""
    if player.seat not in draft.order[draft.turn :]:
        return False
    was_picking = draft.picker == player.seat
    draft.order.remove(player.seat)
    if was_picking:
        start_turn(game, draft, seconds)
    return True

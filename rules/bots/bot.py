"""One seat's automatic player."""

from collections.abc import Hashable

from rules.bots import drafts
from rules.bots.prep import Prep
from rules.bots.reactions import reaction
from rules.bots.thought import Thought
from rules.match import band_draft, card_draft, intents
from rules.match.intents import Intent
from rules.match.match import Match
from rules.rng import Rng
from rules.state.events import Event
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Player

# In one prep. Past the first it buys no more, and past the second it only clears the way to its ready.
MOST_SHOPPING_MOVES = 120
MOST_MOVES = 200


class Bot:
    """It reads only what a player in its seat could know, and changes the match only by its intents."""

    def __init__(self, seat: int, seed: bytes) -> None:
        self.seat = seat
        self._rng = Rng.stream(seed, f"bot:{seat}")
        self._prep: Prep | None = None
        self._tried: set[tuple[Hashable, Intent]] = set()  # this round, each with the position it was made in

    def next_move(self, match: Match) -> Intent | Thought | None:
        """None while it has nothing to do. A thought must be run before it is asked again."""
        game, player = match.game, match.player(self.seat)
        if not player.alive:
            return None
        match match.phase:
            case Phase.BRIEFING if not player.ready and game.state.vote is None:
                return intents.InfoReady()
            case Phase.BAND_DRAFT if band_draft.current(game).picker == self.seat:
                return drafts.pick_band(game, player, self._rng)
            case Phase.CARD_DRAFT if card_draft.current(game).picker == self.seat:
                return drafts.pick_card(self._prep_for(game, player).squad)
            case Phase.PREP if not player.ready:
                return self._prep_move(game, player)
        return None

    def react(self, match: Match, event: Event) -> Intent | None:
        """An emote, if this event of the last input calls for one."""
        return reaction(match.game, match.player(self.seat), event)

    def _prep_for(self, game: Game, player: Player) -> Prep:
        if self._prep is None or self._prep.round != game.state.round:
            self._prep = Prep(game, player, self._rng, self._prep)
            self._tried.clear()
        return self._prep

    def _prep_move(self, game: Game, player: Player) -> Intent | Thought | None:
        """Never the same move twice in one position: it was refused, or it leads in a circle."""
        prep, position, made = self._prep_for(game, player), _position(player), len(self._tried)
        for move in prep.moves(may_shop=made < MOST_SHOPPING_MOVES) if made < MOST_MOVES else prep.closing():
            if isinstance(move, Thought):
                return move
            if (position, move) not in self._tried:
                self._tried.add((position, move))
                return move
        return None if player.choice or any(player.temp) else intents.Ready()


def _position(player: Player) -> Hashable:
    return (
        player.funds,
        player.round_tally.refreshes,
        player.shop.level,
        player.shop.frozen,
        len(player.shop.offers),
        *[(piece.uid, piece.tile, piece.facing, len(piece.items)) for piece in player.board],
        *[piece and (piece.uid, len(piece.items)) for piece in (*player.hand, *player.temp)],
    )

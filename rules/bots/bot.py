"""One seat's automatic player."""

from collections.abc import Iterator

from rules.bots.thought import Thought
from rules.game import Game
from rules.match import band_draft, card_draft, intents
from rules.match.events import Event, Phase
from rules.match.intents import Intent
from rules.match.match import Match
from rules.player.state import PieceKind, Player
from rules.player.terrain import legal_tiles
from rules.rng import Rng


class Bot:
    def __init__(self, seat: int, seed: bytes) -> None:
        self.seat = seat
        self._rng = Rng.stream(seed, f"bot:{seat}")
        self._tried: set[tuple[int, Intent]] = set()

    def next_move(self, match: Match) -> Intent | Thought | None:
        """None while it has nothing to do."""
        game, player = match.game, match.player(self.seat)
        if not player.alive:
            return None
        match match.phase:
            case Phase.BRIEFING if not player.ready and game.state.vote is None:
                return intents.InfoReady()
            case Phase.BAND_DRAFT if band_draft.current(game).picker == self.seat:
                return intents.PickBand(self._rng.pick(band_draft.free_bands(game)))
            case Phase.CARD_DRAFT if (draft := card_draft.current(game)).picker == self.seat:
                return intents.PickChoice(min(set(range(len(draft.cards))) - set(draft.picks.values())))
            case Phase.PREP if not player.ready:
                for move in _prep_moves(game, player):
                    if (match.round, move) not in self._tried:
                        self._tried.add((match.round, move))
                        return move
                return None if any(player.temp) else intents.Ready()
        return None

    def react(self, match: Match, event: Event) -> Intent | None:
        return None


def _prep_moves(game: Game, player: Player) -> Iterator[Intent]:
    if player.choice:
        yield intents.PickChoice(0, player.choice.id)
    if player.shop.offers:
        yield intents.PickReward(0)
    for index, slot in enumerate(player.shop.slots):
        if slot and slot.kind is PieceKind.OPERATOR and not slot.sold and slot.price <= player.funds:
            yield intents.Buy(index)
    if player.funds >= player.shop.upgrade_price:
        yield intents.LevelUp()
    for piece in player.stored():
        if piece.kind is PieceKind.OPERATOR and len(player.deployed()) < player.deploy_cap:
            for row, column in legal_tiles(game, player, piece):
                if not player.at((row, column)):
                    yield intents.Move(piece.uid, intents.Destination("board", row, column))
    for piece in player.stored():
        if any(player.temp):
            yield (intents.Destroy if piece.kind is PieceKind.ITEM else intents.Sell)(piece.uid)

"""Emotes, for matches that have a human to see them. They draw on no random stream."""

from rules.match import intents
from rules.state.events import Announce, EmoteShown, Event, Gifted, Merged, PhaseChanged
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Player

MERGES_TO_CHEER = 3  # in one round
HEAVY_LEAK = 3
_REPLIES = {
    "greeting": "greeting",
    "thanks": "joy",
    "praise": "thanks",
    "joy": "praise",
    "sorry": "worry",
    "worry": "worry",
}


def reaction(game: Game, player: Player, event: Event) -> intents.Emote | None:
    if not (game.is_bot(player) and player.alive and game.humans()) or game.state.phase is Phase.RESULT:
        return None
    mood = _mood(game, player, event)
    emotes = [key for key, emote in game.pack.emotes.items() if emote.mood == mood] if mood else []
    if not emotes or game.too_soon(player.last_emote_at, game.timers.emote_gap):
        return None
    return intents.Emote(emotes[(game.state.round + player.seat) % len(emotes)])


def _speaks_for_the_bots(game: Game, player: Player) -> bool:
    """They take turns by round, so that nothing gets more than one answer."""
    bots = [each for each in game.living() if game.is_bot(each)]
    return bots[game.state.round % len(bots)] is player


def _mood(game: Game, player: Player, event: Event) -> str | None:
    match event:
        case Announce(EmoteShown(player_id=sender, id=key)):
            is_human = any(game.player_id(human.seat) == sender for human in game.humans())
            answers = is_human and _speaks_for_the_bots(game, player)
            return _REPLIES.get(game.pack.emotes[key].mood) if answers else None
        case Gifted(giver, receiver) if receiver == player.seat:
            return None if game.setup.seats[giver].is_bot else "thanks"
        case Merged(seat) if seat == player.seat and player.round_tally.merges == MERGES_TO_CHEER:
            return "joy"
        case PhaseChanged(Phase.SETTLE):
            return _after_battle(game, player)
    return None


def _after_battle(game: Game, player: Player) -> str | None:
    """One bot speaks: the one that leaked badly, the round's best, or one in praise of a human who was."""
    living = game.living()
    worst = max(filter(game.is_bot, living), key=lambda each: each.round_tally.leaks)
    if worst.round_tally.leaks >= HEAVY_LEAK:
        return "sorry" if worst is player else None
    best = max(living, key=lambda each: (each.round_tally.kills, each.round_tally.damage))
    if game.is_bot(best):
        return "joy" if best is player else None
    return "praise" if _speaks_for_the_bots(game, player) else None

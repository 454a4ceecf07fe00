"""Being there: connections, pausing and emotes."""

from rules.match import briefing
from rules.refusal import Code, require
from rules.state.events import Announce, EmoteShown, PauseChanged
from rules.state.game import Game
from rules.state.player import Player


def set_connected(game: Game, player: Player, connected: bool) -> None:
    player.connected = connected
    if not connected:
        briefing.cancel_vote(game)
        set_paused(game, False)


def pause(game: Game, on: bool) -> None:
    require(game.is_solo, Code.WRONG_PHASE, "only a solo match can be paused")
    require(game.awaits_outcomes or not on, Code.WRONG_PHASE, "no battle is running")
    set_paused(game, on)


def set_paused(game: Game, on: bool) -> None:
    """Only battles pause, and they have no deadline but their field clock."""
    state = game.state
    if on == (state.paused_at is not None):
        return
    if state.paused_at is not None:
        state.battles_started_at += state.now - state.paused_at
    state.paused_at = state.now if on else None
    game.events.append(PauseChanged(on))


def emote(game: Game, player: Player, key: str) -> None:
    require(key in game.pack.emotes, Code.BAD_MSG, "there is no such emote")
    require(not game.too_soon(player.last_emote_at, game.timers.emote_gap), Code.RATE, "wait a moment")
    player.last_emote_at = game.state.now
    game.events.append(Announce(EmoteShown(player_id=game.player_id(player.seat), id=key)))

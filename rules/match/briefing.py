"""The briefing: the opening draw, loadouts, and the vote to draw again."""

from rules.pack.schema import Pack, mode_id
from rules.refusal import Code, RefusedError, require
from rules.rng import Rng
from rules.state.events import Ticker
from rules.state.game import Game
from rules.state.loadout import Loadout, check_loadout, in_key_order
from rules.state.match import Vote
from rules.state.phases import Phase
from rules.state.player import Player
from rules.state.pool import Pool, banned_operators, draw_bans, full_pool
from rules.state.roster import roster_for
from rules.state.setup import Setup
from rules.waves import Opening, draw_opening


def draw_match(pack: Pack, setup: Setup, seed: bytes, revision: int) -> tuple[Opening, tuple[str, ...], Pool]:
    """Each revision has streams of its own, so drawing again moves no shop or draft."""
    key = mode_id(setup.mode, setup.difficulty)
    opening = draw_opening(pack, key, Rng.stream(seed, f"waves:{revision}"))
    bans = draw_bans(pack, pack.modes[key], Rng.stream(seed, f"setup:{revision}"))
    banned = banned_operators(pack, bans + pack.modes[key].inactive_bonds)
    return opening, bans, full_pool(pack, setup.mode, banned)


def begin(game: Game) -> None:
    game.enter(Phase.BRIEFING)
    for player in game.state.players:
        player.ready = game.is_bot(player)
        _stock_custom_slots(game, player)
    _allow(game, round(game.timers.briefing * 1000))


def _last_moment(game: Game) -> int:
    """When the briefing ends, however often the host asks for another opening. It began at time 0."""
    return round((game.timers.briefing + game.timers.briefing_extension) * 1000)


def _allow(game: Game, milliseconds: int) -> None:
    if not game.untimed:
        game.state.deadline = min(game.state.now + milliseconds, _last_moment(game))


def _stock_custom_slots(game: Game, player: Player) -> None:
    player.custom_stock = {
        key: game.economy.copies[slot.tier - 1]
        for key, slot in game.pack.custom_slots.items()
        if key in player.loadout.picks
    }


def confirm(game: Game, player: Player, ready: bool) -> None:
    require(game.state.vote is None, Code.VOTE_PENDING, "the team is voting on another opening")
    player.ready = ready


def set_loadout(game: Game, player: Player, loadout: Loadout) -> None:
    check_loadout(game.pack, loadout)
    player.loadout = in_key_order(loadout)
    game.rosters[player.seat] = roster_for(game.pack, player.loadout)
    _stock_custom_slots(game, player)


def request_reroll(game: Game, player: Player, revision: int) -> None:
    state = game.state
    require(player is game.host(), Code.NOT_HOST, "only the host can ask for another opening")
    require(state.vote is None, Code.VOTE_PENDING, "the team is already voting")
    require(revision == state.revision, Code.BAD_TARGET, "that opening has already been replaced")
    require(not game.too_soon(state.last_reroll_at, game.timers.reroll_gap), Code.RATE, "wait a moment")
    state.last_reroll_at = state.now
    state.vote = Vote(game.next_serial(), [], None if state.deadline is None else state.deadline - state.now)
    _allow(game, round(game.timers.reroll_vote * 1000))
    vote(game, player, state.vote.id, agree=True)


def awaited_voters(game: Game, ballot: Vote) -> list[Player]:
    return [player for player in game.humans() if player.connected and player.seat not in ballot.agreed]


def vote(game: Game, player: Player, vote_id: int, agree: bool) -> None:
    state, ballot = game.state, game.state.vote
    if ballot is None or ballot.id != vote_id or game.is_bot(player):
        raise RefusedError(Code.BAD_TARGET, "you have no such vote")
    if not agree:
        cancel_vote(game)
        return
    if player.seat not in ballot.agreed:
        ballot.agreed.append(player.seat)
    if not awaited_voters(game, ballot):
        state.opening, state.drawn_bans, state.pool = draw_match(
            game.pack, game.setup, game.seed, state.revision + 1
        )
        state.revision += 1
        state.vote = None
        begin(game)


def cancel_vote(game: Game) -> None:
    if ballot := game.state.vote:
        game.state.vote = None
        _allow(game, ballot.time_left or 0)


def time_out(game: Game) -> None:
    """A vote that runs out has failed, and the briefing goes on with the time that it had left."""
    if game.state.vote:
        cancel_vote(game)
        game.announce(Ticker(text="Not everyone voted in time, so the opening stays."))
        if game.state.now < _last_moment(game):
            return
    for player in game.state.players:
        player.ready = True


def is_over(game: Game) -> bool:
    return game.state.vote is None and all(player.ready for player in game.living())

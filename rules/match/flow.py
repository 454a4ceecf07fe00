"""The order of the phases: when each is over, what follows it, and how a match ends."""

from collections.abc import Callable
from typing import NamedTuple

from rules.match import band_draft, boss, briefing, card_draft, combat, prep, presence, settlement, unite
from rules.pack.settings import TickerKind
from rules.player import board
from rules.state.game import Game
from rules.state.phases import EndReason, Phase
from rules.state.player import Player


def _has_run_out(game: Game) -> bool:
    return game.state.deadline is None and not game.awaits_outcomes


class _PhaseRule(NamedTuple):
    move_on: Callable[[Game], None]
    is_over: Callable[[Game], bool] = _has_run_out
    time_out: Callable[[Game], None] | None = None


def finish(game: Game, reason: EndReason) -> None:
    """Once the leader is beaten, nothing that happens in the hidden round takes the victory back."""
    game.state.ending = EndReason.VICTORY if game.state.leader_beaten else reason
    game.state.paused_at = game.state.vote = None
    game.enter(Phase.RESULT)


def _after_band_draft(game: Game) -> None:
    game.enter(Phase.BATTLE_CHECK)
    game.wait(game.timers.battle_check)


def _after_round_start(game: Game) -> None:
    schedule = card_draft.scheduled(game)
    if not (schedule and card_draft.begin(game, schedule)):
        prep.begin(game)


def _after_prep(game: Game) -> None:
    prep.end(game)
    (boss.begin if game.in_boss_round else combat.begin)(game)


def _after_combat(game: Game) -> None:
    if not unite.begin(game):
        settlement.begin(game)


def _after_settlement(game: Game) -> None:
    if game.living():
        prep.start_round(game)
    else:
        finish(game, EndReason.ELIMINATED)


def _after_boss(game: Game) -> None:
    if boss.opens_hidden_core(game):
        game.announce(game.ticker(TickerKind.HIDDEN_CORE, None))
        prep.start_round(game)
    else:
        finish(game, EndReason.DEFEAT)


_PHASE_RULES = {
    Phase.BRIEFING: _PhaseRule(band_draft.begin, briefing.is_over, briefing.time_out),
    Phase.BAND_DRAFT: _PhaseRule(_after_band_draft, band_draft.is_over, band_draft.time_out),
    Phase.BATTLE_CHECK: _PhaseRule(prep.start_round),
    Phase.ROUND_START: _PhaseRule(_after_round_start),
    Phase.CARD_DRAFT: _PhaseRule(prep.begin, card_draft.is_over, card_draft.time_out),
    Phase.PREP: _PhaseRule(_after_prep, prep.is_over, prep.time_out),
    Phase.COMBAT: _PhaseRule(_after_combat),
    Phase.UNITE: _PhaseRule(settlement.begin),
    Phase.SETTLE: _PhaseRule(_after_settlement),
    Phase.FINAL_ASSAULT: _PhaseRule(_after_boss),
    Phase.HIDDEN_CORE: _PhaseRule(_after_boss),
}


def advance(game: Game) -> None:
    """Moves on for as long as the current phase has nothing to wait for."""
    while (rule := _PHASE_RULES.get(game.state.phase)) and rule.is_over(game):
        rule.move_on(game)


def time_out(game: Game) -> None:
    game.state.deadline = None
    game.touch_all()
    if action := _PHASE_RULES[game.state.phase].time_out:
        action(game)


def leave(game: Game, player: Player) -> None:
    """Counts as elimination. Operators already on a shared field fight on, and merged life stays merged."""
    state = game.state
    player.left, player.autoplay = True, False
    presence.set_connected(game, player, False)
    if player.alive:
        if state.phase is Phase.BAND_DRAFT:
            band_draft.drop_out(game, player)
        elif state.phase is Phase.CARD_DRAFT:
            card_draft.drop_out(game, player)
        combat.cut_field_of(game, player)
        settlement.eliminate(game, player)
    game.touch_all()
    if not game.humans():
        finish(game, EndReason.ABANDONED)
    elif not game.living():
        finish(game, EndReason.ELIMINATED)
    elif game.in_boss_round:
        _regroup(game)


def _regroup(game: Game) -> None:
    if fight := game.state.boss:
        boss.set_team_life(game, fight, fight.life)
    if game.battles is None:
        game.pair_up()
        for player in game.living():
            board.evict_illegal(game, player)

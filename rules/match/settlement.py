"""After the battles: life, coins, layers, bounties and elimination."""

from rules.match import combat, unite
from rules.pack.roster import Payout
from rules.pack.settings import TickerKind
from rules.player import bonds, pieces, shop
from rules.state.effect_events import BattleEnd
from rules.state.game import Game
from rules.state.losses import LifeLoss
from rules.state.phases import Phase
from rules.state.player import Player
from sim.result import Ending
from sim.spec import FieldKind


def begin(game: Game) -> None:
    state = game.state
    billed = {seat: len(result.leaked) for seat, result in state.own_results.items()}
    if state.unite and state.unite.result and game.battles:
        spec = game.battles.fields[0].spec
        billed = unite.survivors(state.unite, spec, state.unite.result)
        state.unite.charged = {seat: life_charge(game, billed[seat]) for seat in state.unite.leakers}
        for fielded, part in zip(spec.players, state.unite.result.players, strict=True):
            if state.players[fielded.seat].alive:
                state.players[fielded.seat].pending_funds += part.coins
    game.enter(Phase.SETTLE)
    # Everyone is charged before any effect runs, or a bounty that an effect adds would lose a battle.
    ends = {player: _charge(game, player, billed[player.seat]) for player in game.living()}
    for player, end in ends.items():
        gains, player.pending_layers = player.pending_layers, {}
        for bond, gain in gains.items():
            bonds.add_layers(game, player, bond, gain, "battle")
        game.effects.fire(player, end)
    for player in game.living():
        if player.life <= 0:
            eliminate(game, player)
            game.announce(game.ticker(TickerKind.ELIMINATED, player, amount=state.round))
        else:
            player.rounds_passed = state.round
    game.wait(game.timers.settle)


def life_charge(game: Game, enemies: int) -> int:
    return min(enemies, game.limits.life_loss_per_round)


def _charge(game: Game, player: Player, billed: int) -> BattleEnd:
    result = game.state.own_results[player.seat]
    [part], leaks, charge = result.players, len(result.leaked), life_charge(game, billed)
    lost = min(charge, player.life)
    player.count("leaks", leaks)
    player.count("perfect_rounds", int(not leaks))
    player.count("life_lost", lost)
    player.life -= lost
    if leaks:
        loss = LifeLoss(
            seat=player.seat,
            round=game.state.round,
            lost=lost,
            life=player.life,
            leaked=combat.leaked_by_enemy(game.own_specs[player.seat], result),
            timed_out=result.ending is Ending.TIME_LIMIT,
            after_unite=billed if game.state.unite else None,
        )
        game.state.losses.append(loss)
    pay_bounties(player, part.coins, perfect=not leaks)
    helped = game.state.unite is not None and player.seat in game.state.unite.helpers
    return BattleEnd(FieldKind.NORMAL, part, charge, not leaks, helped)


def pay_bounties(player: Player, kill_coins: int, perfect: bool) -> None:
    """Each bounty has also used up one of its battles."""
    player.pending_funds += kill_coins
    for taken in player.bounties:
        if perfect and taken.bounty.payout is Payout.PERFECT:
            player.pending_funds += taken.bounty.coins
        taken.battles_left -= 1
    player.bounties = [taken for taken in player.bounties if taken.battles_left > 0]


def eliminate(game: Game, player: Player) -> None:
    player.eliminated_round = game.state.round
    player.life = player.funds = player.pending_funds = 0
    player.choice, player.bounties, player.pending_layers = None, [], {}
    player.shop.offers.clear()
    shop.set_frozen(player, False)
    shop.close(player)
    pieces.return_all_to_pool(game, player)

"""A round's start, and its prep from opening to the last ready."""

from rules.pack.reading import of_round
from rules.player import board, bonds, cards, pieces, shop, summons
from rules.refusal import Code, require
from rules.state.effect_events import Income, PrepEnd, PrepStart, RoundStart
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Player, Tally


def start_round(game: Game) -> None:
    state = game.state
    state.round += 1
    state.unite, state.card_draft, state.own_results, game.own_specs = None, None, {}, {}
    game.enter(Phase.ROUND_START)
    if game.in_boss_round:
        game.pair_up()
    living = game.living()
    for player in living:
        player.ready, player.round_tally, player.round_counters = False, Tally(), {}
    # Every shop is rolled before any round-start effect runs, since one player's effect may reach a teammate.
    for player in living:
        income = Income(of_round(game.economy.income, state.round), player.pending_funds)
        player.pending_funds = 0
        game.effects.fire(player, income)
        player.funds += max(0, income.income) + max(0, income.pending)
        shop.open_round(game, player)
        board.evict_illegal(game, player)
        for operator in player.deployed():
            summons.top_up(game, player, operator)
    for player in living:
        game.effects.fire(player, RoundStart())
    game.wait(game.timers.round_start)


def begin(game: Game) -> None:
    game.enter(Phase.PREP)
    game.allow_time(of_round(game.mode.prep_seconds, game.state.round))
    for player in game.living():
        game.effects.fire(player, PrepStart())


def set_ready(game: Game, player: Player, ready: bool) -> None:
    if ready and not player.ready:
        require(player.choice is None, Code.CHOICE_PENDING, "make your choice first")
        require(
            not any(player.temp),
            Code.TEMP_NOT_EMPTY,
            "deal with your hand's overflow first",
        )
    player.ready = ready
    if not ready:
        for piece in filter(None, player.temp):
            piece.due = game.state.round
            player.piece_changes += 1
        for offer in player.shop.offers:
            offer.due = game.state.round


def time_out(game: Game) -> None:
    """Ready comes first, so that what a choice made now grants is kept for the next prep."""
    for player in game.living():
        player.ready = True
    for player in game.living():
        if choice := player.choice:
            cards.resolve_choice(game, player, choice.id, game.state.effect_rng.below(len(choice.cards)))


def is_over(game: Game) -> bool:
    for player in game.state.players:  # noqa: SIM110 - asked after every intent
        if not player.ready and player.alive:
            return False
    return True


def end(game: Game) -> None:
    living = game.living()
    steps = [_resolve_temp, _fire_prep_end]
    for step in reversed(steps) if game.pack.match.temp_lost_last else steps:
        for player in living:
            step(game, player)
    for player in living:
        player.shop.offers = [offer for offer in player.shop.offers if offer.due > game.state.round]
        shop.close(player)
        if not (player.band and game.pack.bands[player.band].keeps_funds):
            player.funds = 0
    if game.state.round == game.boss_round:
        game.state.activated_layers = sum(bonds.activated_layers(game, player) for player in living)


def _fire_prep_end(game: Game, player: Player) -> None:
    game.effects.fire(player, PrepEnd())


def _resolve_temp(game: Game, player: Player) -> None:
    """What the player has had a prep to deal with is lost: an operator at the sale price, with no effect."""
    for piece in [piece for piece in player.temp if piece and piece.due <= game.state.round]:
        if piece in player.operators():
            player.funds += game.economy.sale_price
        pieces.discard(game, player, piece)

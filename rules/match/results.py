"""The result of a match: each player's row, title, trophies and reward."""

from rules.match import views
from rules.match.match import Match
from rules.match.private_views import bond_views, fighters_of, piece_views
from rules.pack.settings import Title, TitleStat
from rules.player import bonds
from rules.state.game import Game
from rules.state.player import PieceKind, Player


def result_view(match: Match, seat: int | None = None) -> views.ResultView:
    """It reveals the seed, so it is for a match that has ended or been given up."""
    game, state = match.game, match.game.state
    titles = _titles(game)
    return views.ResultView(
        match_id=game.setup.match_id,
        player_id=None if seat is None else game.player_id(seat),
        victory=state.leader_beaten,
        reason=state.ending or views.EndReason.ERROR,
        rounds_passed=max(player.rounds_passed for player in state.players),
        hidden_reached=state.round > game.boss_round,
        hidden_cleared=any(player.rounds_passed > game.boss_round for player in state.players),
        team_lp=state.boss.life if state.boss else None,
        mode=game.setup.mode,
        difficulty=game.setup.difficulty,
        stage_id=state.opening.stage,
        boss_id=state.opening.leader,
        hidden_boss_id=state.opening.hidden_leader,
        seed=game.seed.hex(),
        duration_ms=state.now,
        players=tuple(_row(game, player, titles.get(player.seat)) for player in state.players),
        boss_hp=views.PoolView(hp=state.boss.pool_left, max=state.boss.pool) if state.boss else None,
        losses=tuple(game.state.losses),
    )


def _has_won(game: Game, player: Player) -> bool:
    """Whether the player was still in when the leader fell. Leaving afterwards takes nothing back."""
    return player.rounds_passed >= game.boss_round


def _last_bonds(game: Game, player: Player) -> tuple[views.BondView, ...]:
    if player.alive:
        return bond_views(game, player, bonds.bond_counts(game, player))
    board = [piece for piece in player.final_board if piece.kind is PieceKind.OPERATOR]
    counted = bonds.count_bonds(game.roster(player), board, (), player.bond_bonus, game.mode.inactive_bonds)
    return bond_views(game, player, counted)


def _activated_layers(game: Game, player: Player) -> int:
    return sum(bond.layers for bond in _last_bonds(game, player) if bond.tier)


def _titles(game: Game) -> dict[int, views.TitleView]:
    """In the pack's order, each title goes to the best of those who have none yet."""

    def score(title: Title, player: Player) -> int:
        is_layers = title.stat is TitleStat.ACTIVATED_LAYERS
        value: int = _activated_layers(game, player) if is_layers else getattr(player.tally, title.stat)
        return -value if title.lowest else value

    survivors = [player for player in game.state.players if player.alive or _has_won(game, player)]
    awarded: dict[int, views.TitleView] = {}
    for key, title in game.pack.titles.items():
        scores = {player.seat: score(title, player) for player in game.state.players}
        eligible = [
            player.seat
            for player in game.state.players
            if player.seat not in awarded
            and (player in survivors if title.lowest else scores[player.seat] > 0)
        ]
        if eligible:
            awarded[max(eligible, key=scores.__getitem__)] = views.TitleView(
                id=key, name=title.name, text=title.text
            )
    return awarded


def _row(game: Game, player: Player, title: views.TitleView | None) -> views.ResultRow:
    mode, passed = game.mode, player.rounds_passed
    lineup = player.board or player.final_board
    rewards = (0, *game.pack.rewards)
    trophies = (
        mode.hidden_trophies
        if passed > game.boss_round
        else mode.trophies[min(passed, len(mode.trophies) - 1)]
    )
    return views.ResultRow(
        player_id=game.player_id(player.seat),
        seat=player.seat,
        name=game.name(player),
        is_bot=game.is_bot(player),
        left=player.left,
        alive=player.alive,
        victory=_has_won(game, player),
        rounds_passed=passed,
        eliminated_round=player.eliminated_round,
        lp=player.life,
        band_id=player.band,
        lineup=piece_views(game, player, lineup),
        fighters=fighters_of(game, player, lineup),
        bonds=_last_bonds(game, player),
        stats=player.tally,
        activated_layers=_activated_layers(game, player),
        title=title,
        trophies=trophies,
        reward=rewards[min(passed, len(rewards) - 1)] * mode.reward_percent // 100,
    )

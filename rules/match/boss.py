"""The final assault and the hidden core: paired fields, one pool, and the team's merged life."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.match import combat, settlement, specs
from rules.match.inputs import BossOutcome
from rules.match.presence import set_paused
from rules.refusal import Code, RefusedError, require
from rules.state.battles import TICKS_PER_REAL_SECOND, BossTerms, Field
from rules.state.effect_events import BattleEnd
from rules.state.game import Game
from rules.state.losses import LifeLoss, TeamLoss
from rules.state.match import BossFight
from rules.state.phases import Phase
from rules.state.player import Player
from sim.result import BattleResult
from sim.spec import MAX_SEATS, FieldKind


def pool_size(game: Game) -> int:
    opening, rules = game.state.opening, game.pack.match.boss
    hidden = opening.hidden_leader if game.state.round > game.boss_round else None
    pool = game.pack.leaders[hidden or opening.leader].pool[game.setup.difficulty]
    if game.is_solo:
        return max(1, pool * rules.solo_pool_percent // 100)
    return max(1, pool * len(game.living()) // MAX_SEATS) if rules.pool_scales_with_players else pool


def field_pool(game: Game, players: Sequence[Player]) -> int:
    """A field's share of the pool, by which its leader changes phase."""
    return max(1, pool_size(game) * len(players) // len(game.living()))


def begin(game: Game) -> None:
    state, living = game.state, game.living()
    game.enter(Phase.FINAL_ASSAULT if state.round == game.boss_round else Phase.HIDDEN_CORE)
    if state.boss is None:
        for player in living:
            player.life_brought = player.life
    pool, life = pool_size(game), state.boss.life if state.boss else sum(player.life for player in living)
    state.boss = BossFight(life, pool, pool)
    fields = []
    for number, seats in enumerate(state.pairs):
        players, label = [state.players[seat] for seat in seats], f"b{number}"
        wave = specs.round_wave_for(game, players)
        seed = combat.battle_seed(game, label)
        spec = specs.build_spec(game, players, wave, seed, pool=field_pool(game, players))
        fields.append(combat.new_field(game, label, f"boss:{number}", spec))
    timers = game.timers
    overtime = timers.overtime_with_bot if any(map(game.is_bot, living)) else timers.overtime
    drain = game.pack.match.boss.overtime_drain
    terms = BossTerms(
        pool=pool, life=life, overtime_tick=round(overtime * TICKS_PER_REAL_SECOND), drain=drain
    )
    combat.open_battles(game, fields, terms)


def shares(total: int, weights: Sequence[int]) -> list[int]:
    """Whole shares in proportion, the remainder going to the largest fractions, then to the first."""
    whole = sum(weights) or 1
    parts = [total * weight // whole for weight in weights]
    by_fraction = sorted(range(len(weights)), key=lambda index: -(total * weights[index] % whole))
    for index in by_fraction[: total - sum(parts)]:
        parts[index] += 1
    return parts


def life_shares(game: Game, life: int) -> dict[int, int]:
    living = game.living()
    parts = shares(life, [player.life_brought for player in living])
    return {player.seat: part for player, part in zip(living, parts, strict=True)}


def shown_lives(game: Game, team_life: int | None) -> tuple[int, ...]:
    """By seat. While lives are merged, each player's share of the team's."""
    shares = {} if team_life is None else life_shares(game, team_life)
    return tuple([shares.get(player.seat, player.life) for player in game.state.players])


def set_team_life(game: Game, fight: BossFight, life: int) -> None:
    fight.life = life
    for seat, share in life_shares(game, life).items():
        game.state.players[seat].life = share
    game.touch_all()


def take_outcome(game: Game, outcome: BossOutcome) -> None:
    state, battles, fight = game.state, game.battles, game.state.boss
    if battles is None or battles.boss is None or fight is None or not game.awaits_outcomes:
        raise RefusedError(Code.WRONG_PHASE, "no boss round is open")
    require(len(outcome.results) == len(battles.fields), Code.BAD_MSG, "the outcome does not fit its battles")
    ends = list(zip(battles.fields, outcome.results, strict=True))
    for field, result in ends:
        combat.require_fit(field.spec, result)
        require(
            len(result.counters.by) >= len(field.seats), Code.BAD_MSG, "the outcome lacks a player's damage"
        )

    counters = [result.counters for result in outcome.results]
    before = [player.life for player in state.players]
    fight.pool_left = 0 if outcome.won else max(1, battles.boss.pool_left(counters))
    state.leader_beaten |= outcome.won
    set_team_life(game, fight, battles.boss.life_left(outcome.tick, counters))
    team = _final_loss(battles.boss, outcome.tick, ends)
    events: dict[Player, BattleEnd] = {}
    for field, result in ends:
        state.results[field.battle_id] = result
        combat.credit(game, field.spec, result)
        for seat, part, damage in zip(field.seats, result.players, result.counters.by, strict=False):
            player = state.players[seat]
            player.count("boss_damage", damage)
            if player.alive:
                lost = max(0, before[seat] - player.life)
                player.count("life_lost", lost)
                if team.leaks or fight.life < team.life:
                    leaked = combat.leaked_by_enemy(field.spec, result)
                    game.state.losses.append(
                        LifeLoss(
                            seat=seat,
                            round=state.round,
                            lost=lost,
                            life=player.life,
                            leaked=leaked,
                            team=team,
                        )
                    )
                player.rounds_passed += outcome.won
                settlement.pay_bounties(player, part.coins, bool(result.perfect))
                events[player] = BattleEnd(FieldKind.BOSS, part, lost, bool(result.perfect))
    for player, event in events.items():
        game.effects.fire(player, event)
    set_paused(game, False)
    game.wait(game.timers.after_combat)


def _final_loss(terms: BossTerms, tick: int, ends: Sequence[tuple[Field, BattleResult]]) -> TeamLoss:
    loss = terms.loss(tick, [result.counters for _, result in ends])
    to_leaks = sum(
        field.spec.kits[enemy].life_cost * count
        for field, result in ends
        for enemy, count in combat.leaked_by_enemy(field.spec, result).items()
    )
    return replace(loss, to_abilities=max(0, loss.to_enemies - to_leaks))


def opens_hidden_core(game: Game) -> bool:
    state, rules = game.state, game.pack.match.boss
    return (
        state.round == game.boss_round
        and state.leader_beaten
        and state.opening.hidden_leader is not None
        and state.activated_layers > rules.hidden_layers[game.setup.mode]
        and state.boss is not None
        and state.boss.life > rules.hidden_life
    )

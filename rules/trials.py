"""One simulated match, boiled down to how it went."""

from rules.invariants import Checker
from rules.match.inputs import BossOutcome, Input
from rules.match.match import Match
from rules.pack.schema import Pack
from rules.rng import seed_from_number
from rules.simulate import StalledError, Table
from rules.state.battles import TICKS_PER_REAL_SECOND
from rules.state.events import PhaseChanged, Step
from rules.state.phases import Phase
from rules.state.setup import Setup
from sim.engine import Engine
from sim.model import Model

MOST_FAULTS = 20  # kept of one match


class RoundTrace(Model, frozen=True, kw_only=True):
    round: int
    players: int  # who fought in it
    leaks: int  # on their own fields, before any unite
    life: int  # of the whole team, after it
    boss_seconds: float | None = None  # real seconds that a boss round lasted
    boss_share: float | None = None  # of the pool, dealt


class Trial(Model, frozen=True, kw_only=True):
    seed: int
    won: bool
    hidden_reached: bool
    hidden_cleared: bool
    rounds: tuple[RoundTrace, ...]
    digest: str  # of its final state
    faults: tuple[str, ...]


def run_trial(pack: Pack, setup: Setup, seed: int, engine: Engine, check: bool = False) -> Trial:
    """A match that stalls is always a fault; `check` also tests the invariants after every input."""
    table = Table(pack, setup, seed_from_number(seed), engine)
    match, state = table.match, table.match.game.state
    checker = Checker(match) if check else None
    rounds: list[RoundTrace] = []
    faults: dict[str, int] = {}  # each with the round in which it first showed
    try:
        for given, step in table.steps():
            if trace := _trace(match, given, step):
                rounds.append(trace)
            for fault in checker.check() if checker and len(faults) < MOST_FAULTS else ():
                faults.setdefault(fault, match.round)
    except StalledError as error:
        faults[str(error)] = match.round
    boss_round = match.game.boss_round
    return Trial(
        seed=seed,
        won=state.leader_beaten,
        hidden_reached=match.round > boss_round,
        hidden_cleared=any(player.rounds_passed > boss_round for player in state.players),
        rounds=tuple(rounds),
        digest=match.digest().hex(),
        faults=tuple(f"seed {seed}, round {number}: {fault}" for fault, number in faults.items()),
    )


def _trace(match: Match, given: Input, step: Step) -> RoundTrace | None:
    """Of the round that this input has settled, if it has."""
    state = match.game.state
    if isinstance(given, BossOutcome) and state.boss:
        return RoundTrace(
            round=match.round,
            players=sum(len(result.players) for result in given.results),
            leaks=sum(len(result.leaked) for result in given.results),
            life=state.boss.life,
            boss_seconds=given.tick / TICKS_PER_REAL_SECOND,
            boss_share=1 - state.boss.pool_left / state.boss.pool,
        )
    if PhaseChanged(Phase.SETTLE, match.round) not in step.events:
        return None
    return RoundTrace(
        round=match.round,
        players=len(state.own_results),
        leaks=sum(len(result.leaked) for result in state.own_results.values()),
        life=sum(player.life for player in state.players),
    )

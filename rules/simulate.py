"""Plays matches of bots in virtual time, with no server: for tools, tests and benchmarks."""

from collections.abc import Callable, Iterator

from rules.bots import Bot, BotTurns, Thought
from rules.match.inputs import Act, Deadline, Input
from rules.match.match import Match
from rules.pack.schema import Pack
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.run_battles import outcomes, run_round
from rules.state.battles import BattleRound, ms_until
from rules.state.events import Step
from rules.state.setup import SeatSetup, Setup
from sim.engine import Engine
from sim.start import starting_record

MOST_INPUTS = 50_000  # a four-bot match takes about 1,000

Watcher = Callable[[Match, Input, Step], None]


class StalledError(RuntimeError):
    pass


def bot_setup(mode: GameMode, difficulty: Difficulty, players: int, match_id: str = "simulated") -> Setup:
    seats = tuple(
        SeatSetup(player_id=f"bot-{n}", name=f"Bot {n}", is_bot=True) for n in range(1, players + 1)
    )
    return Setup(match_id=match_id, mode=mode, difficulty=difficulty, seats=seats)


def play(pack: Pack, setup: Setup, seed: bytes, engine: Engine, watch: Watcher | None = None) -> Match:
    """A whole match. `watch` is told of each input once it has been applied or refused."""
    table = Table(pack, setup, seed, engine)
    for given, step in table.steps():
        if watch:
            watch(table.match, given, step)
    return table.match


class Table:
    """A started match with a bot on every seat. Between two steps, a caller may give inputs of its own."""

    def __init__(self, pack: Pack, setup: Setup, seed: bytes, engine: Engine) -> None:
        self.match = Match(pack, setup, seed)
        self._turns = BotTurns(len(setup.seats), seed)
        self._engine = engine
        self._outcomes: tuple[BattleRound, list[tuple[int, Input]]] | None = None
        self.match.start()

    @property
    def bots(self) -> list[Bot]:
        return self._turns.bots

    @bots.setter
    def bots(self, bots: list[Bot]) -> None:
        self._turns.bots = bots

    def steps(self) -> Iterator[tuple[Input, Step]]:
        """Until the match ends. Raises StalledError if it cannot."""
        for _ in range(MOST_INPUTS):
            if self.match.finished:
                return
            at, given = self._next_input()
            yield given, self.match.apply(at, given)
        raise StalledError(f"the match has not ended after {MOST_INPUTS} inputs")

    def finish(self) -> Match:
        for _ in self.steps():
            pass
        return self.match

    def _next_input(self) -> tuple[int, Input]:
        match = self.match
        if match.battles:
            return self._next_outcome(match.battles)
        if act := self._next_act():
            return match.now, act
        if match.next_deadline is None:
            raise StalledError(f"nobody has a move in {match.phase} of round {match.round}")
        return match.next_deadline, Deadline()

    def _next_act(self) -> Act | None:
        for bot in self._turns.one_each():
            move = bot.next_move(self.match)
            if isinstance(move, Thought):
                move.run(self._engine)
                move = bot.next_move(self.match)
            if move is not None and not isinstance(move, Thought):
                return Act(bot.seat, move)
        return None

    def _next_outcome(self, battles: BattleRound) -> tuple[int, Input]:
        if self._outcomes is None or self._outcomes[0] is not battles:
            timelines = run_round(
                self._engine, battles, [starting_record(each.spec) for each in battles.fields]
            )
            end = self.match.battles_started_at + ms_until(max(each.result.tick for each in timelines))
            self._outcomes = battles, [(end, outcome) for outcome in outcomes(battles, timelines)]
        if not self._outcomes[1]:
            raise StalledError(f"the match refused an outcome of round {battles.round}")
        return self._outcomes[1].pop(0)

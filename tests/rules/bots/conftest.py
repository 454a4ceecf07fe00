import pytest

from rules.bots import Bot, Thought
from rules.rng import seed_from_number

MOST_MOVES = 300


class Driver:
    """Plays one seat of a harness table. Every move must be accepted."""

    def __init__(self, table, engine, seat=0):
        self.table, self.engine, self.seat = table, engine, seat
        self.bot = Bot(seat, seed_from_number(7))
        self.thoughts = []

    def next(self):
        while isinstance(move := self.bot.next_move(self.table.match), Thought):
            move.run(self.engine)
            self.thoughts.append(move)
        return move

    def prep(self):
        """Its moves, up to the ready, which is held back."""
        moves = []
        while type(move := self.next()).__name__ != "Ready":
            assert move is not None and len(moves) < MOST_MOVES
            self.table.act(move, self.seat)
            moves.append(move)
        return moves


@pytest.fixture
def driver(kernel):
    return lambda table, seat=0: Driver(table, kernel.engine, seat)

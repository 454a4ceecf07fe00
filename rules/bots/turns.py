"""The order in which a match's bots move."""

from collections.abc import Iterator

from rules.bots.bot import Bot


class BotTurns:
    """A bot for each seat. They take turns, so that none has first call on the shared pool."""

    def __init__(self, seats: int, seed: bytes) -> None:
        self.bots = [Bot(seat, seed) for seat in range(seats)]
        self._next = 0

    def one_each(self) -> Iterator[Bot]:
        """Where a caller stops early, the next call goes on."""
        for _ in self.bots:
            bot, self._next = self.bots[self._next], (self._next + 1) % len(self.bots)
            yield bot

"""Work that is too long for the event loop."""

from abc import ABC, abstractmethod

from sim.engine import Engine


class Thought(ABC):
    """It holds copies of all that it needs, so it may run on any thread while the match moves on."""

    @abstractmethod
    def run(self, engine: Engine) -> None: ...

"""Work that is too long for the event loop."""

from sim.engine import Engine


class Thought:
    """It holds copies of all that it needs, so it may run on any thread while the match moves on."""

    def run(self, engine: Engine) -> None:
        raise NotImplementedError

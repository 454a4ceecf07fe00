"""Virtual time and seeded chance, in the place of the machine's."""

import asyncio
import random
import selectors
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

FIRST_DATE = 1_800_000_000  # seconds since 1970


class World:
    def __init__(self, seed: int, trace: bool = False) -> None:
        self.random = random.Random(seed)
        self.seconds = 1000.0  # the server's monotonic clock
        self.slept = 0.0  # by which the clients' clocks are ahead of it
        self.date_offset = float(FIRST_DATE)
        self.faults: Counter[str] = Counter()
        self.job_seconds = self.random.choice((0.0002, 0.005, 0.2))
        self.loop = _VirtualLoop(self)
        self._trace = trace
        self._secrets = random.Random(f"secrets {seed}")

    def fault(self, kind: str) -> None:
        self.faults[kind] += 1
        self.trace(kind.upper())

    def trace(self, *words: object) -> None:
        if self._trace:
            print(f"{self.seconds:9.3f}", *(str(word)[:220] for word in words))

    @contextmanager
    def installed(self) -> Iterator[None]:
        replacements = {
            "time.monotonic": lambda: self.seconds,
            "time.time": lambda: self.seconds + self.date_offset,
            "time.time_ns": lambda: round((self.seconds + self.date_offset) * 1e9),
            "secrets.token_bytes": self._secrets.randbytes,
            "secrets.choice": self._secrets.choice,
            "random.uniform": self._secrets.uniform,
            "referee.client.battles.time": SimpleNamespace(monotonic=lambda: self.seconds + self.slept),
        }
        with ExitStack() as stack:
            for name, replacement in replacements.items():
                stack.enter_context(patch(name, replacement))
            stack.callback(self.loop.close)
            yield


class _SkippingSelector(selectors.SelectSelector):
    """Where a loop would sleep, the clock jumps."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self._world = world

    def select(self, timeout: float | None = None) -> list:
        if timeout is None:
            raise RuntimeError("everything waits, and nothing is due")
        self._world.seconds += timeout + 1e-6
        return []


class _VirtualLoop(asyncio.SelectorEventLoop):
    """Work for other threads is done in this one, a little later."""

    def __init__(self, world: World) -> None:
        super().__init__(_SkippingSelector(world))
        self._world = world

    def time(self) -> float:
        return self._world.seconds

    def call_soon_threadsafe(self, callback, *arguments, context=None):
        return self.call_soon(callback, *arguments, context=context)

    def run_in_executor(self, executor: object, work: Callable, *arguments: object) -> asyncio.Future:
        future = self.create_future()

        def run() -> None:
            if not future.cancelled():
                try:
                    future.set_result(work(*arguments))
                except Exception as error:
                    future.set_exception(error)

        self.call_later(self._world.random.random() * self._world.job_seconds, run)
        return future

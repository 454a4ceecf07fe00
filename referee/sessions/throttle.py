"""Limits on rates and on work, in real time."""

import asyncio
import heapq
import itertools
import time
from collections import OrderedDict
from collections.abc import Callable

SHARE_SECONDS = 0.002  # of deferred work in one turn of the event loop
SECONDS_PER_BYTE = 2e-7  # to decode the most awkward frame


class Bucket:
    """Allows `burst` events at once and `rate` a second in the long run."""

    __slots__ = ("_burst", "_filled", "_rate", "_tokens")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate = rate
        self._burst = burst
        self._tokens = burst
        self._filled = now

    def allows(self, now: float) -> bool:
        return self.take(now, 0)

    def take(self, now: float, weight: float = 1) -> bool:
        tokens = self._tokens + (now - self._filled) * self._rate
        self._filled = now
        if tokens > self._burst:
            tokens = self._burst
        self._tokens = tokens - weight if tokens >= 1 else tokens
        return tokens >= 1

    def owe(self, now: float, weight: float) -> float:
        """Takes the weight even if that leaves a debt. Returns the seconds until the debt is paid."""
        self.take(now, 0)
        self._tokens -= weight
        return -self._tokens / self._rate if self._tokens < 0 else 0


class Buckets:
    """A bucket for each key. Past `capacity` keys, the one used longest ago is forgotten."""

    def __init__(self, rate: float, burst: float, capacity: int = 20_000) -> None:
        self._rate = rate
        self._burst = burst
        self._capacity = capacity
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    def allows(self, key: str, now: float) -> bool:
        return key not in self._buckets or self._buckets[key].allows(now)

    def take(self, key: str, now: float) -> bool:
        return self.of(key, now).take(now)

    def of(self, key: str, now: float) -> Bucket:
        if key not in self._buckets:
            self._buckets[key] = Bucket(self._rate, self._burst, now)
            if len(self._buckets) > self._capacity:
                self._buckets.popitem(last=False)
        self._buckets.move_to_end(key)
        return self._buckets[key]


class DeferredWork:
    """Input that may be costly waits here. Addresses take turns, and together get half of the event loop.

    Within an address the lightest user goes first, as honest clients may share it with a costly one.
    """

    def __init__(self) -> None:
        self._queues: OrderedDict[str, list[tuple[float, int, Callable[[], None]]]] = OrderedDict()
        self._order = itertools.count()
        self._scheduled = False

    def add(self, address: str, work: Callable[[], None], size: int, debt: float = 0) -> None:
        """`size` is the bytes to read, and `debt` the seconds that their sender has used beyond its share."""
        entry = debt + size * SECONDS_PER_BYTE, next(self._order), work
        heapq.heappush(self._queues.setdefault(address, []), entry)
        if not self._scheduled:
            self._scheduled = True
            asyncio.get_running_loop().call_soon(self._run)

    def _run(self) -> None:
        if not self._queues:
            self._scheduled = False
            return
        began, cpu = time.perf_counter(), time.thread_time()
        try:
            while self._queues and time.perf_counter() - began < SHARE_SECONDS:
                address, queue = self._queues.popitem(last=False)
                *_, work = heapq.heappop(queue)
                if queue:
                    self._queues[address] = queue
                work()
        finally:
            asyncio.get_running_loop().call_later(time.thread_time() - cpu, self._run)

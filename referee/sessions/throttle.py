"""Rate limits, in real time."""

from collections import OrderedDict


class Bucket:
    """Allows `burst` events at once and `rate` a second in the long run."""

    __slots__ = ("_burst", "_filled", "_rate", "_tokens")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate = rate
        self._burst = burst
        self._tokens = burst
        self._filled = now

    def allows(self, now: float) -> bool:
        self._tokens = min(self._burst, self._tokens + (now - self._filled) * self._rate)
        self._filled = now
        return self._tokens >= 1

    def take(self, now: float, weight: float = 1) -> bool:
        allowed = self.allows(now)
        if allowed:
            self._tokens -= weight
        return allowed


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
        if key not in self._buckets:
            self._buckets[key] = Bucket(self._rate, self._burst, now)
            if len(self._buckets) > self._capacity:
                self._buckets.popitem(last=False)
        self._buckets.move_to_end(key)
        return self._buckets[key].take(now)

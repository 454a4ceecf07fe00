"""Random streams that replay identically on every platform and Python version."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import TypeVar

import msgspec

T = TypeVar("T")


def seed_commitment(seed: bytes) -> str:
    """Published when a match starts; anyone can check it against the seed revealed at the end."""
    return blake2b(seed, digest_size=32, person=b"commitment").hexdigest()


def seed_from_number(number: int) -> bytes:
    """A full-size seed for tools and tests. Guessable, so never for a real match."""
    return blake2b(str(number).encode(), digest_size=32).digest()


class Rng(msgspec.Struct):
    """Keyed BLAKE2b over a counter, so draws that players have seen say nothing about the next."""

    key: bytes
    draws: int = 0

    @classmethod
    def stream(cls, seed: bytes, name: str) -> "Rng":
        return cls(blake2b(name.encode(), digest_size=32, key=seed).digest())

    def below(self, bound: int) -> int:
        self.draws += 1
        block = blake2b(self.key + self.draws.to_bytes(8, "little"), digest_size=16).digest()
        return int.from_bytes(block, "little") % bound

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + self.below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return self.below(100) < percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def weighted(self, options: Sequence[T], weights: Sequence[int]) -> T:
        return self.weighted_many(options, weights, 1)[0]

    def weighted_many(self, options: Sequence[T], weights: Iterable[int], number: int) -> list[T]:
        """With replacement."""
        totals = list(accumulate(weights))
        return [options[bisect_right(totals, self.below(totals[-1]))] for _ in range(number)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        order = list(options)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order

"""The referee's own run of a battle, and the comparison of a report with it."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, zip_longest

import msgspec

from referee.protocol.battle import Claim, Discrepancy, Progress, Result, hex_digest
from sim.result import Checkpoint, Counters, Ending, Timeline
from sim.spec import MAX_SEATS, BattleSpec

MOST_DIFFERENCES = 12
NOTHING = Counters(killed=0, total=0, leaks=0, left=(), boss_dmg=0, by=(), life_lost=0)


class Checkpoints:
    """A timeline in little memory, as a server holds thousands. Most checkpoints share their counters."""

    __slots__ = ("_counters", "_digests", "end", "result", "ticks")

    def __init__(self, timeline: Timeline) -> None:
        points = timeline.checkpoints
        self.result = timeline.result
        self.end = timeline.result.tick
        self.ticks = array("q", [point.tick for point in points])
        self._digests = array("Q", [point.digest for point in points])
        self._counters = tuple([point.counters for point in points])

    def latest(self, tick: int) -> Checkpoint | None:
        """The last checkpoint at or before this tick."""
        index = bisect_right(self.ticks, tick) - 1
        return (
            None if index < 0 else Checkpoint(self.ticks[index], self._digests[index], self._counters[index])
        )

    def digest_at(self, tick: int) -> str | None:
        point = self.latest(tick)
        return hex_digest(point.digest) if point and point.tick == tick else None

    def holds(self, claim: Progress) -> bool:
        """Whether it tells one of the checkpoints as it is."""
        point = self.latest(claim.tick)
        return point is not None and point == Checkpoint(
            claim.tick, int(claim.digest, 16), claimed_counters(claim, point.counters)
        )


def opening_counters(spec: BattleSpec) -> Counters:
    """How a battle stands before its first checkpoint."""
    sources = [
        spawn.source for spawn in spec.spawns if spawn.kit in spec.kits and spec.kits[spawn.kit].counted
    ]
    left = tuple(map(sources.count, range(MAX_SEATS)))
    return Counters(0, len(sources), 0, left, 0, (0,) * len(spec.players), 0)


def past_cut(claim: Claim, cut: int) -> bool:
    """Progress at the cut itself counts as past it: it was made before the client knew to end there."""
    return claim.tick > cut or (claim.tick == cut and isinstance(claim, Progress))


def claimed_counters(claim: Claim, before: Counters) -> Counters:
    """The counters of a report. Those that it leaves out are as `before`."""
    if not isinstance(claim, Progress):
        return claim.result.counters
    return Counters(
        claim.killed,
        claim.total,
        claim.leaks,
        before.left if claim.left is None else claim.left,
        before.boss_dmg if claim.boss_dmg is None else claim.boss_dmg,
        before.by if claim.by is None else claim.by,
        before.life_lost if claim.life_lost is None else claim.life_lost,
    )


def compare(claim: Claim, checkpoints: Checkpoints) -> tuple[Discrepancy, ...]:
    """Where a report differs from the re-run. Nothing is said of a report past the tick of a cut."""
    if checkpoints.result.ending is Ending.CUT and past_cut(claim, checkpoints.end):
        return ()
    return tuple(islice(_discrepancies(claim, checkpoints), MOST_DIFFERENCES))


def _discrepancies(claim: Claim, checkpoints: Checkpoints) -> Iterator[Discrepancy]:
    point = checkpoints.latest(checkpoints.end if isinstance(claim, Result) else claim.tick)
    if point is None or point.tick != claim.tick:
        yield Discrepancy(field="tick", actual=point.tick if point else None, claimed=claim.tick)
    if point is None:
        return
    if isinstance(claim, Result):
        yield from unequal("", checkpoints.result, claim.result)
    elif point.tick == claim.tick:
        yield from unequal("", point.counters, claimed_counters(claim, point.counters))
    if claim.digest != hex_digest(point.digest):
        yield Discrepancy(field="digest", actual=hex_digest(point.digest), claimed=claim.digest)


def unequal(path: str, actual: object, claimed: object) -> Iterator[Discrepancy]:
    if actual == claimed:
        return
    block = claimed if actual is None else actual
    if isinstance(block, msgspec.Struct):
        for name, key in zip(block.__struct_fields__, block.__struct_encode_fields__, strict=True):
            inner = f"{path}.{key}" if path else key
            yield from unequal(inner, getattr(actual, name, None), getattr(claimed, name, None))
    elif isinstance(block, tuple):
        pairs = zip_longest(*(side if isinstance(side, tuple) else () for side in (actual, claimed)))
        for index, (ours, theirs) in enumerate(pairs):
            yield from unequal(f"{path}[{index}]", ours, theirs)
    else:
        ours, theirs = (int(side) if isinstance(side, int) else None for side in (actual, claimed))
        yield Discrepancy(field=path, actual=ours, claimed=theirs)

"""After a mismatch: find the first checkpoint that can be shown bad, and what was wrong there."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from referee.fields.actions import Testified
from referee.fields.desk import EVIDENCE_WAIT, NEVER, Desk
from referee.fields.runs import battle_at
from referee.fields.track import MOST_DIFFERENCES, Track
from referee.protocol.battle import Challenge, Claim, Discrepancy, Evidence
from sim.battle import Engine
from sim.evidence import differences
from sim.start import expand


class Finding(NamedTuple):
    tick: int
    evidence: tuple[Discrepancy, ...] = ()
    evidence_tick: int | None = None


def examine(engine: Engine, layout: bytes, state: bytes, evidence: Evidence) -> tuple[Discrepancy, ...]:
    """Where a client's live state differs from the referee's. Junk shows nothing."""
    ours = battle_at(engine, state, evidence.tick, cut=evidence.tick).live_state()
    try:
        found = differences(layout, ours, expand(evidence.state))
    except ValueError:
        return ()
    return tuple(
        Discrepancy(unit=each.unit, field=each.field, actual=each.ours, claimed=each.theirs)
        for each in found[:MOST_DIFFERENCES]
    )


class Inquiry:
    """Digests are chained, so a run stays bad once it is, and a bisection finds where it went wrong."""

    def __init__(
        self,
        desk: Desk,
        seat: int,
        claim: Claim,
        good_tick: int,
        state: bytes,
        track: Track,
        conclude: Callable[[Finding], None],
    ) -> None:
        self.seat = seat
        self.open = True
        self.deadline = NEVER
        self._desk = desk
        self._claim = claim
        self._state = state
        self._track = track
        self._conclude = conclude
        # Our last tick is no checkpoint of a client whose battle went on.
        self._suspects = [
            tick
            for tick in track.ticks
            if good_tick < tick < min(claim.tick, track.end) or tick == claim.tick
        ]
        self._cleared = 0  # suspects before this index are good
        self._bad = len(self._suspects)  # and those from this one on are not
        self._answers = 0
        self._asked: int | None = None
        self._exhibits: list[Testified] = []  # the earliest bad checkpoint, then the latest
        self._ask()

    def hear(self, evidence: Evidence) -> None:
        if self._asked is None or evidence.tick != self._suspects[self._asked]:
            return
        if evidence.digest != self._track.digest_at(evidence.tick):
            self._bad = self._asked
            exhibit = Testified(seat=self.seat, clock=self._desk.now.tick, evidence=evidence)
            self._exhibits = [exhibit, *self._exhibits[-1:]]
        else:
            self._cleared = self._asked + 1
        self._answers += 1
        self._ask()

    def stop_asking(self) -> None:
        self._asked, self.deadline = None, NEVER
        self._bad = self._cleared = 0
        if not self._exhibits:
            self.finish()
            return
        self._desk.run(self._examine, self.finish, self.finish)

    @property
    def asking(self) -> bool:
        return self._asked is not None

    def finish(self, finding: Finding | None = None) -> None:
        if not self.open:
            return
        self.open, self._asked = False, None
        for exhibit in self._exhibits:
            self._desk.log(exhibit)
        self._conclude(finding or Finding(self._first_bad))

    @property
    def _first_bad(self) -> int:
        return self._exhibits[0].evidence.tick if self._exhibits else self._claim.tick

    def _ask(self) -> None:
        if self._cleared >= self._bad:
            self.stop_asking()
            return
        # The latest first, in case it is the only answer. Then the earliest, as most cheats start there.
        order: Sequence[int] = (self._bad - 1, self._cleared, (self._cleared + self._bad) // 2)
        self._asked = order[min(self._answers, 2)]
        self.deadline = self._desk.now.seconds + EVIDENCE_WAIT
        self._desk.send(
            (self.seat,), Challenge(battle_id=self._claim.battle_id, tick=self._suspects[self._asked])
        )

    def _examine(self) -> Finding:
        """A change to the starting record shows in the digest before it shows in the live state."""
        kernel = self._desk.kernel
        for exhibit in self._exhibits:
            if found := examine(kernel.engine, kernel.layout, self._state, exhibit.evidence):
                return Finding(self._first_bad, found, exhibit.evidence.tick)
        return Finding(self._first_bad)

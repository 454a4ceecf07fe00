"""After a mismatch: find the first checkpoint that can be shown bad, and what was wrong there."""

from collections.abc import Callable
from typing import NamedTuple

from referee.authority.checkpoints import MOST_DIFFERENCES, Checkpoints
from referee.authority.context import EVIDENCE_WAIT, NEVER, RoundContext
from referee.protocol.battle import Challenge, Discrepancy, Evidence
from referee.record.battles import LoggedEvidence, LoggedReport
from sim.battle import Battle
from sim.engine import Engine
from sim.evidence import differences, unit_kits
from sim.spec import BattleSpec
from sim.start import expand

MOST_ARRIVALS = 8
_TELLING = ("presence", "health", "stats.")  # of a unit: these come before its timers and bookkeeping


class FirstDifference(NamedTuple):
    tick: int
    evidence: tuple[Discrepancy, ...] = ()
    evidence_tick: int | None = None


def examine(
    engine: Engine, layout: bytes, state: bytes, evidence: Evidence, spec: BattleSpec
) -> tuple[Discrepancy, ...]:
    """Where a client's live state differs from the referee's. Junk shows nothing."""
    battle = Battle(engine, expand(state))
    battle.play(evidence.tick)
    ours = battle.live_state()
    try:
        found = differences(layout, ours, expand(evidence.state))
    except ValueError:
        return ()
    found.sort(key=lambda each: each.unit is None or not each.field.startswith(_TELLING))
    names = _unit_names(spec, unit_kits(layout, ours))
    return tuple(
        Discrepancy(
            unit=None if each.unit is None else names.get(each.unit, f"unit {each.unit}"),
            field=each.field,
            actual=each.ours,
            claimed=each.theirs,
        )
        for each in found[:MOST_DIFFERENCES]
    )


def _unit_names(spec: BattleSpec, kits: dict[int, int]) -> dict[int, str]:
    """By slot: the players come first, then their units, then whatever the battle brought."""
    placed = [f"seat {player.seat}" for player in spec.players]
    placed += [unit.key for player in spec.players for unit in player.units]
    keys = dict(enumerate(spec.kits))
    named = {slot: keys[kit] for slot, kit in kits.items() if kit in keys} | dict(enumerate(placed))
    return {slot: f"{name} (unit {slot})" for slot, name in named.items()}


def _arrivals(spec: BattleSpec, checkpoints: Checkpoints, after: int) -> list[int]:
    """The first checkpoint at which each kind of enemy is there, for those that come after a tick."""
    first = {spawn.kit: spawn.tick for spawn in sorted(spec.spawns, key=lambda spawn: -spawn.tick)}
    ticks = [tick for tick in checkpoints.ticks if tick < checkpoints.end]
    seen = {next((tick for tick in ticks if tick > spawned), 0) for spawned in first.values()}
    return sorted(tick for tick in seen if tick > after)[:MOST_ARRIVALS]


class EvidenceRequest:
    """Asks a demoted client for its states. Digests are chained, so a bisection finds the first bad one."""

    def __init__(
        self,
        context: RoundContext,
        failed: LoggedReport,
        good_tick: int,
        spec: BattleSpec,
        state: bytes,
        checkpoints: Checkpoints,
        conclude: Callable[[FirstDifference], None],
    ) -> None:
        self.seat = failed.seat
        self.open = True
        self.deadline = NEVER
        self._context = context
        self._claim = claim = failed.report
        self._spec = spec
        self._state = state
        self._checkpoints = checkpoints
        self._conclude = conclude
        # Our last tick is no checkpoint of a client whose battle went on.
        self._suspects = [
            tick
            for tick in checkpoints.ticks
            if good_tick < tick < min(claim.tick, checkpoints.end) or tick == claim.tick
        ]
        self._cleared = 0  # suspects before this index are good
        self._bad = len(self._suspects)  # and those from this one on are not
        self._answered = 0
        self._asked: int | None = None  # a tick
        self._arrivals = _arrivals(spec, checkpoints, claim.tick)
        self._bad_answers: list[LoggedEvidence] = []  # the earliest bad checkpoint, then the latest
        self._ask()

    def hear(self, evidence: Evidence) -> None:
        if evidence.tick != self._asked:
            return
        logged = LoggedEvidence(seat=self.seat, clock=self._context.now.tick, evidence=evidence)
        if evidence.tick > self._claim.tick:
            self._bad_answers = [self._bad_answers[0], logged]
        elif evidence.digest != self._checkpoints.digest_at(evidence.tick):
            self._bad = self._suspects.index(evidence.tick)
            self._bad_answers = [logged, *self._bad_answers[-1:]]
        else:
            self._cleared = self._suspects.index(evidence.tick) + 1
        self._answered += 1
        self._ask()

    def stop_asking(self) -> None:
        self._arrivals = []
        self._weigh_answers()

    def _weigh_answers(self) -> None:
        self._asked, self.deadline = None, NEVER
        if not self._bad_answers:
            self.finish()
            return
        self._context.run(self._examine, self._examined, self.finish)

    def _examined(self, difference: FirstDifference) -> None:
        """An enemy that was altered shows in no state until it has come."""
        if self.open and self._arrivals and not difference.evidence:
            self._challenge(self._arrivals.pop(0))
        else:
            self.finish(difference)

    @property
    def asking(self) -> bool:
        return self._asked is not None

    def finish(self, difference: FirstDifference | None = None) -> None:
        if not self.open:
            return
        self.open, self._asked = False, None
        for logged in self._bad_answers:
            self._context.log(logged)
        self._conclude(difference or FirstDifference(self._first_bad))

    @property
    def _first_bad(self) -> int:
        return self._bad_answers[0].evidence.tick if self._bad_answers else self._claim.tick

    def _ask(self) -> None:
        if self._cleared >= self._bad:
            self._weigh_answers()
            return
        # The latest first, in case it is the only answer. Then the earliest, as most cheats start there.
        order = (self._bad - 1, self._cleared, (self._cleared + self._bad) // 2)
        self._challenge(self._suspects[order[min(self._answered, 2)]])

    def _challenge(self, tick: int) -> None:
        self._asked = tick
        self.deadline = self._context.now.seconds + EVIDENCE_WAIT
        self._context.send((self.seat,), Challenge(battle_id=self._claim.battle_id, tick=tick))

    def _examine(self) -> FirstDifference:
        """A change to the starting record shows in the digest before it shows in the live state."""
        kernel = self._context.kernel
        for logged in self._bad_answers:
            if found := examine(kernel.engine, kernel.layout, self._state, logged.evidence, self._spec):
                return FirstDifference(self._first_bad, found, logged.evidence.tick)
        return FirstDifference(self._first_bad)

"""The language of battle content: rows of trigger, condition, target and effect.

`sim.kernel.words` explains each word. Times are game seconds, distances are tiles and shares are percent.
"""

from enum import StrEnum, auto

from sim.grid import RangePicture
from sim.kernel.words import (
    Actor,
    Basis,
    Centre,
    DamageType,
    Effect,
    Element,
    Follows,
    Measure,
    Mode,
    Scaled,
    Stat,
    Status,
    Subject,
    Target,
    Trigger,
)
from sim.model import Model

__all__ = [
    "Ability",
    "Actor",
    "Basis",
    "Centre",
    "Condition",
    "DamageType",
    "Effect",
    "Element",
    "Follows",
    "Measure",
    "Mode",
    "Order",
    "Reading",
    "Requirement",
    "Scale",
    "Scaled",
    "Stat",
    "Status",
    "Subject",
    "Target",
    "Trigger",
]


class Condition(StrEnum):
    """The commonest requirements, as one word."""

    ALWAYS = auto()
    HEALTH_BELOW = auto()
    HEALTH_ABOVE = auto()
    OTHER_HEALTH_BELOW = auto()
    OTHER_HEALTH_ABOVE = auto()
    BLOCKING = auto()  # of an enemy: blocked
    NOT_BLOCKING = auto()
    OTHER_BLOCKED = auto()
    OTHER_FLYING = auto()
    OTHER_ELITE = auto()
    OTHER_HAS_STATUS = auto()  # `when_status`
    OTHER_IN_RANGE = auto()
    SKILL_RUNNING = auto()
    SKILL_IDLE = auto()
    ALONE = auto()  # no ally on the four neighbouring tiles
    NEIGHBOURS_AT_LEAST = auto()
    FOES_IN_RANGE_AT_LEAST = auto()
    LAYERS_AT_LEAST = auto()  # of `bond`
    AFTER_SECONDS = auto()  # since the holder's deployment
    PHASE_IS = auto()


class Reading(Model, frozen=True, kw_only=True):
    """One measure of one unit."""

    measure: Measure
    of: Subject = Subject.SELF
    name: str | None = None  # the stat, status, tag, mark, bond or the like that is measured


class Requirement(Reading, frozen=True, kw_only=True):
    """With neither bound, the measure must be above 0. Of a unit that is not there, it fails."""

    at_least: float | None = None
    below: float | None = None
    either: bool = False  # it is enough that this or the one before it holds


class Scale(Reading, frozen=True, kw_only=True):
    """Adds `by` for each unit, or each whole `step`, by which the measure is past `start`, up to `end`."""

    by: float
    changes: Scaled = Scaled.AMOUNT
    start: float = 0
    end: float | None = None
    step: float = 0


class Order(Reading, frozen=True, kw_only=True):
    """Targets are taken by this measure, highest first."""

    of: Subject = Subject.TARGET
    lowest: bool = False


class Ability(Model, frozen=True, kw_only=True, cache_hash=True):
    effect: Effect
    on: Trigger = Trigger.PASSIVE
    period: float = 0

    when: Condition = Condition.ALWAYS
    threshold: float = 0
    when_status: Status | None = None
    chance: int = 100
    every: int = 1  # fires on each nth trigger that meets the condition
    limit: int = 0  # times a battle; 0 is no limit
    cooldown: float = 0
    silenceable: bool = False

    target: Target = Target.SELF
    radius: float = 0
    count: int = 0  # most targets; 0 is all
    tag: str | None = None  # only targets that carry it

    amount: float = 0
    elite_amount: float | None = None  # content's note of the amount for an elite; battles ignore it
    per_layer: float = 0  # added to the amount for each live layer of `bond`
    bond: str | None = None
    seconds: float = 0
    stacks: int = 1  # how many times a timed `modify` adds up, or how many such timers a target can have
    stat: Stat | None = None
    mode: Mode = Mode.PERCENT
    basis: Basis = Basis.ATTACK
    damage: DamageType = DamageType.PHYSICAL
    status: Status | None = None
    element: Element | None = None
    kit: str | None = None

    # A stored pack's hash follows the order of keys, so later ones come last.
    by: Actor = Actor.SELF
    timer: str | None = None  # the one that `on = "timer"` answers
    follows: Follows = Follows.NOTHING
    requires: tuple[Requirement, ...] = ()
    around: Centre = Centre.SELF
    range: RangePicture | None = None  # instead of the holder's; a summon comes within it
    first: Order | None = None
    scales: tuple[Scale, ...] = ()
    times: int = 1  # that damage, healing or a strike is repeated
    name: str | None = None  # of a mark, a timer or a status to cleanse; shields of one name are one shield
    cap: float = 0  # of a mark; of a shield, as percent of the holder's maximum health
    delay: float = 0  # of a timer
    group: str | None = None  # of the modifiers of one group and stat, only the strongest holds
    until_skill_ends: bool = False  # the holder's, for a buff, mark or timer
    along_facing: bool = False  # of a push
    label: str | None = None  # by which a skill boosts it; rows that differ in it add up

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        """Its condition too."""
        if self.when is Condition.ALWAYS:
            return self.requires
        measure, bound = _CONDITIONS[self.when]
        bounds: dict[str, dict[str, float]] = {
            "yes": {},
            "no": {"below": 1},
            "below": {"below": self.threshold},
            "at_least": {"at_least": self.threshold},
            "is": {"at_least": self.threshold, "below": self.threshold + 0.001},
        }
        name = {Measure.STATUS: self.when_status, Measure.LAYERS: self.bond}.get(measure)
        subject = Subject.OTHER if self.when.startswith("other_") else Subject.SELF
        at_least, below = bounds[bound].get("at_least"), bounds[bound].get("below")
        own = Requirement(measure=measure, of=subject, name=name, at_least=at_least, below=below)
        return (own, *self.requires)

    @property
    def readings(self) -> tuple[Reading, ...]:
        return (*self.requirements, *self.scales, *([self.first] if self.first else ()))

    @property
    def is_aura(self) -> bool:
        """Of a passive: it keeps a buff alive on its targets. The others go into the holder's stats."""
        poisons = self.effect is Effect.STATUS and self.status is Status.POISON
        counts = self.effect in (Effect.MARK, Effect.COUNT)
        return self.target is not Target.SELF or poisons or counts or self.group is not None

    @property
    def is_about_opponent(self) -> bool:
        """Of a passive on the holder: it is asked anew in each blow."""
        return any(reading.of in OPPONENT for reading in self.readings)


OPPONENT = (Subject.OTHER, Subject.TARGET, Subject.BLOCKER)

_CONDITIONS = {
    Condition.HEALTH_BELOW: (Measure.HEALTH, "below"),
    Condition.HEALTH_ABOVE: (Measure.HEALTH, "at_least"),
    Condition.OTHER_HEALTH_BELOW: (Measure.HEALTH, "below"),
    Condition.OTHER_HEALTH_ABOVE: (Measure.HEALTH, "at_least"),
    Condition.BLOCKING: (Measure.BLOCKING, "yes"),
    Condition.NOT_BLOCKING: (Measure.BLOCKING, "no"),
    Condition.OTHER_BLOCKED: (Measure.BLOCKING, "yes"),
    Condition.OTHER_FLYING: (Measure.FLYING, "yes"),
    Condition.OTHER_ELITE: (Measure.ELITE, "yes"),
    Condition.OTHER_HAS_STATUS: (Measure.STATUS, "yes"),
    Condition.OTHER_IN_RANGE: (Measure.IN_RANGE, "yes"),
    Condition.SKILL_RUNNING: (Measure.SKILL_RUNNING, "yes"),
    Condition.SKILL_IDLE: (Measure.SKILL_RUNNING, "no"),
    Condition.ALONE: (Measure.NEIGHBOURS, "no"),
    Condition.NEIGHBOURS_AT_LEAST: (Measure.NEIGHBOURS, "at_least"),
    Condition.FOES_IN_RANGE_AT_LEAST: (Measure.FOES_IN_RANGE, "at_least"),
    Condition.LAYERS_AT_LEAST: (Measure.LAYERS, "at_least"),
    Condition.AFTER_SECONDS: (Measure.SECONDS, "at_least"),
    Condition.PHASE_IS: (Measure.PHASE, "is"),
}

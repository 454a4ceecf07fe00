"""The numbers that stand for names in the record: each enum of `words` numbered, and the kernel's own."""

from enum import EnumType, IntEnum, StrEnum
from typing import TYPE_CHECKING, Any, TypeVar

from sim.kernel import words

Member = TypeVar("Member")


class _Numbering(EnumType):
    """Gives an IntEnum the members of a StrEnum, counted from 0, after any that only the kernel has."""

    def __new__(
        cls, name: str, bases: tuple[type, ...], body: Any, of: type[StrEnum] | None = None, first: str = ""
    ) -> Any:
        for number, member in enumerate([*first.split(), *(of.__members__ if of else ())]):
            body[member] = number
        return super().__new__(cls, name, bases, body)

    if TYPE_CHECKING:

        def __getattr__(cls: type[Member], name: str) -> Member: ...


class Code(IntEnum, metaclass=_Numbering):
    pass


class FieldKind(Code, of=words.FieldKind): ...


class Facing(Code, of=words.Facing): ...


class Footing(Code, of=words.Footing): ...


class Terrain(Code, of=words.Terrain): ...


class DeviceKind(Code, of=words.DeviceKind): ...


class StepKind(Code, of=words.StepKind, first="EXIT"):
    """Every route closes with an EXIT to its end."""


class Trigger(Code, of=words.Trigger): ...


class Actor(Code, of=words.Actor): ...


class Follows(Code, of=words.Follows): ...


class Subject(Code, of=words.Subject): ...


class Measure(Code, of=words.Measure): ...


class Scaled(Code, of=words.Scaled): ...


class Target(Code, of=words.Target): ...


class Centre(Code, of=words.Centre): ...


class Effect(Code, of=words.Effect): ...


class Stat(Code, of=words.Stat): ...


class Mode(Code, of=words.Mode): ...


class Basis(Code, of=words.Basis): ...


class DamageType(Code, of=words.DamageType): ...


class Status(Code, of=words.Status): ...


class Element(Code, of=words.Element): ...


class Preference(Code, of=words.Preference): ...


class SkillKind(Code, of=words.SkillKind, first="NONE"): ...


class Charging(Code, of=words.Charging): ...


class Casting(Code, of=words.Casting): ...


class Rank(Code, of=words.Rank): ...


class Ending(IntEnum):
    RUNNING = 0
    CLEARED = 1  # no enemy is left or due
    TIME_LIMIT = 2
    CUT = 3  # stopped from outside: the boss round ended, or the player left


class Role(IntEnum):
    """A PLAYER holds that player's own abilities, off the map."""

    PLAYER = 0
    PLACED = 1
    SUMMON = 2
    ENEMY = 3


class Presence(IntEnum):
    GONE = 0
    STANDING = 1
    FALLING = 2  # out of health, until its fatal abilities have run
    REVIVING = 3
    HIDDEN = 4  # between two ends of a teleport
    DOWN = 5  # a placed unit that waits to return
    OFF_MAP = 6


class BuffKind(IntEnum):
    STAT = 0
    STATUS = 1
    SHIELD = 2
    WARD = 3
    GUARD = 4
    MARK = 5


class EventKind(IntEnum):
    DEPLOY = 0
    ATTACK = 1
    DAMAGE = 2
    HEAL = 3
    DODGE = 4
    CANCELLED = 5
    SKILL = 6
    STATUS = 7
    BURST = 8
    PUSH = 9
    FALL = 10
    REVIVE = 11
    LEAK = 12
    CRATE = 13
    PHASE = 14
    LAYERS = 15
    COINS = 16
    LIFE = 17

"""What a unit is made of. Operators, summons and enemies all use the same parts."""

from enum import StrEnum, auto

from sim.abilities import Ability, DamageType, Status
from sim.grid import RangePicture
from sim.model import Model


class Stats(Model, frozen=True, kw_only=True):
    health: int
    attack: int = 0
    defence: int = 0
    resist: int = 0
    interval: float = 1  # seconds between attacks at speed 100
    attack_speed: int = 100
    block: int = 0
    cost: int = 0
    redeploy: float = 70
    move_speed: float = 0
    mass: int = 0
    taunt: int = 0
    regeneration: int = 0


class Preference(StrEnum):
    NONE = auto()
    FLYING = auto()
    LOWEST_DEFENCE = auto()
    HIGHEST_DEFENCE = auto()
    LOWEST_HEALTH = auto()
    HIGHEST_HEALTH = auto()
    HIGHEST_ATTACK = auto()
    HEAVIEST = auto()


class Attack(Model, frozen=True, kw_only=True):
    damage: DamageType = DamageType.PHYSICAL
    ranged: bool = False  # fires shots, and can hit flyers
    range: RangePicture = ("@",)  # of operators and summons
    radius: float = 0  # of ranged enemies
    prefer: Preference = Preference.NONE
    targets: int = 1
    hits: int = 1
    splash: float = 0  # radius
    chain: int = 0  # further units that it jumps to


class SkillKind(StrEnum):
    TIMED = auto()
    AMMUNITION = auto()
    NEXT_ATTACK = auto()
    INSTANT = auto()
    ON_DEPLOY = auto()  # runs for `seconds` from each deployment
    PASSIVE = auto()


class Charging(StrEnum):
    TIME = auto()  # a point a second
    ATTACK = auto()
    HURT = auto()


class Casting(StrEnum):
    TARGET = auto()  # with a target in the skill's range
    HURT = auto()
    FULL = auto()


class Skill(Model, frozen=True, kw_only=True):
    """Its abilities work only while it runs, from its `skill_start` to its `skill_end`."""

    kind: SkillKind
    charging: Charging = Charging.TIME
    casting: Casting = Casting.TARGET
    cost: int = 0
    initial: int = 0
    seconds: float = 0
    ammunition: int = 0
    charges: int = 1
    attack: Attack | None = None  # replaces the unit's while the skill runs
    abilities: tuple[Ability, ...] = ()


class Rank(StrEnum):
    NORMAL = auto()
    ELITE = auto()
    LEADER = auto()  # never falls: damage to it counts against the pool
    PART = auto()  # of a leader


class Kit(Model, frozen=True, kw_only=True, cache_hash=True):
    stats: Stats
    attack: Attack = Attack()
    skill: Skill | None = None
    abilities: tuple[Ability, ...] = ()
    tags: tuple[str, ...] = ()
    immune: tuple[Status, ...] = ()
    flying: bool = False
    rank: Rank = Rank.NORMAL
    huge: bool = False  # 5 columns by 3 rows
    hits_to_kill: int = 0  # when set, every hit takes one, whatever its damage
    passes_damage: int = 0  # percent of the damage to a part that also counts against the pool
    life_cost: int = 1  # of a leak on a boss field
    counted: bool = True  # false: no kill, no leak, and the battle does not wait for it

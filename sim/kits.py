"""What a unit is made of. Operators, summons and enemies all use the same parts."""

from sim.abilities import Ability, DamageType, Order, Requirement, Status
from sim.grid import RangePicture
from sim.kernel.words import Casting, Charging, Preference, Rank, SkillKind
from sim.model import Model

__all__ = ["Attack", "Casting", "Charging", "Kit", "Preference", "Rank", "Skill", "SkillKind", "Stats"]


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
    only: tuple[Requirement, ...] = ()  # of its targets; for a healer, instead of being hurt
    first: Order | None = None  # instead of `prefer`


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
    least_block: int = 0  # of an enemy: only a unit that can block this many holds it

"""The numbers that stand for names in the record. Content's words are matched to them by name."""

from enum import IntEnum


class FieldKind(IntEnum):
    NORMAL = 0
    UNITE = 1
    BOSS = 2


class Ending(IntEnum):
    RUNNING = 0
    CLEARED = 1
    TIME_LIMIT = 2
    CUT = 3


class Facing(IntEnum):
    RIGHT = 0
    UP = 1
    LEFT = 2
    DOWN = 3


class Footing(IntEnum):
    NONE = 0
    LOW = 1
    HIGH = 2


class Terrain(IntEnum):
    PLAIN = 0
    MIRE = 1
    SMOG = 2
    WATER = 3
    INFECTION = 4


class DeviceKind(IntEnum):
    CRATE = 0
    PLATFORM = 1
    MOUND = 2
    RAFT = 3
    BLOWER = 4


class StepKind(IntEnum):
    """Every route closes with an EXIT to its end."""

    MOVE = 0
    PATROL = 1
    WAIT = 2
    DISAPPEAR = 3
    APPEAR = 4
    EXIT = 5


class Trigger(IntEnum):
    PASSIVE = 0
    BATTLE_START = 1
    DEPLOY = 2
    INTERVAL = 3
    ATTACK = 4
    HIT = 5
    HEAL = 6
    HURT = 7
    BLOCK = 8
    KILL = 9
    FATAL = 10
    DEATH = 11
    SKILL_START = 12
    SKILL_END = 13
    ALLY_SKILL = 14
    ALLY_DEATH = 15
    FOE_DEATH = 16


class Condition(IntEnum):
    """Those about the other unit come last."""

    ALWAYS = 0
    HEALTH_BELOW = 1
    HEALTH_ABOVE = 2
    BLOCKING = 3
    NOT_BLOCKING = 4
    SKILL_RUNNING = 5
    SKILL_IDLE = 6
    ALONE = 7
    NEIGHBOURS_AT_LEAST = 8
    FOES_IN_RANGE_AT_LEAST = 9
    LAYERS_AT_LEAST = 10
    AFTER_SECONDS = 11
    PHASE_IS = 12
    OTHER_HEALTH_BELOW = 13
    OTHER_HEALTH_ABOVE = 14
    OTHER_BLOCKED = 15
    OTHER_FLYING = 16
    OTHER_ELITE = 17
    OTHER_HAS_STATUS = 18
    OTHER_IN_RANGE = 19


class Target(IntEnum):
    """Groups of allies come last."""

    SELF = 0
    OTHER = 1
    OWNER = 2
    AROUND_OTHER = 3
    BLOCKED = 4
    FOES_IN_RANGE = 5
    FOES_NEAR = 6
    ALL_FOES = 7
    STRONGEST_FOES = 8
    RANDOM_FOES = 9
    ALLIES_IN_RANGE = 10
    ALLIES_NEAR = 11
    ALL_ALLIES = 12
    ALLY_IN_FRONT = 13


class Effect(IntEnum):
    """From SUMMON on they need no standing target, and from POINTS on they happen once."""

    MODIFY = 0
    DAMAGE = 1
    HEAL = 2
    SHIELD = 3
    STATUS = 4
    CLEANSE = 5
    ELEMENT = 6
    PUSH = 7
    PULL = 8
    EXECUTE = 9
    REVIVE = 10
    CHARGE = 11
    SUMMON = 12
    POINTS = 13
    LAYERS = 14
    COINS = 15
    PHASE = 16
    LIFE = 17


class Stat(IntEnum):
    """Whole numbers, then from MOVE_SPEED on thousandths."""

    HEALTH = 0
    ATTACK = 1
    DEFENCE = 2
    RESIST = 3
    ATTACK_SPEED = 4
    BLOCK = 5
    MASS = 6
    TAUNT = 7
    COST = 8
    REGENERATION = 9
    CHARGE_RATE = 10
    TARGETS = 11
    HITS = 12
    CHAIN = 13
    MOVE_SPEED = 14
    REDEPLOY = 15
    SPLASH = 16
    DAMAGE_DEALT = 17
    DAMAGE_TAKEN = 18
    PHYSICAL_TAKEN = 19
    ARTS_TAKEN = 20
    HEALING_TAKEN = 21
    IGNORE_DEFENCE = 22
    IGNORE_RESIST = 23
    DODGE = 24


class Mode(IntEnum):
    PERCENT = 0
    FLAT = 1
    MULTIPLY = 2


class Basis(IntEnum):
    ATTACK = 0
    DEFENCE = 1
    HEALTH = 2
    TARGET_HEALTH = 3
    EVENT = 4
    FLAT = 5


class DamageType(IntEnum):
    PHYSICAL = 0
    ARTS = 1
    TRUE = 2
    HEAL = 3
    NONE = 4


class Status(IntEnum):
    STUN = 0
    COLD = 1
    FREEZE = 2
    SLEEP = 3
    SLOW = 4
    BIND = 5
    FRAGILE = 6
    SILENCE = 7
    DISARM = 8
    POISON = 9
    STEALTH = 10
    REVEALED = 11
    INVULNERABLE = 12
    UNBLOCKABLE = 13


class Element(IntEnum):
    NEURAL = 0
    BURN = 1
    EROSION = 2
    DECAY = 3


class Preference(IntEnum):
    NONE = 0
    FLYING = 1
    LOWEST_DEFENCE = 2
    HIGHEST_DEFENCE = 3
    LOWEST_HEALTH = 4
    HIGHEST_HEALTH = 5
    HIGHEST_ATTACK = 6
    HEAVIEST = 7


class SkillKind(IntEnum):
    """The first three have nothing to charge."""

    NONE = 0
    PASSIVE = 1
    ON_DEPLOY = 2
    TIMED = 3
    AMMUNITION = 4
    NEXT_ATTACK = 5
    INSTANT = 6


class Charging(IntEnum):
    TIME = 0
    ATTACK = 1
    HURT = 2


class Casting(IntEnum):
    TARGET = 0
    HURT = 1
    FULL = 2


class Rank(IntEnum):
    NORMAL = 0
    ELITE = 1
    LEADER = 2
    PART = 3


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

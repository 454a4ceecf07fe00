"""The language of battle content: rows of trigger, condition, target and effect.

"Holder" is the unit that has the ability. "Other" is the event's counterpart: the unit struck, the
attacker, the victim. Allies and foes are seen from the holder, so enemies use the same words.
Times are game seconds, distances are tiles and shares are percent.
"""

from enum import StrEnum, auto

from sim.model import Model


class Trigger(StrEnum):
    PASSIVE = auto()  # lasts while the condition does; for `modify` and `status` only
    BATTLE_START = auto()
    DEPLOY = auto()  # also a redeployment, or an enemy's spawn
    INTERVAL = auto()  # every `period` seconds
    ATTACK = auto()  # once an attack; other is its first target
    HIT = auto()  # once for each foe that an attack strikes
    HEAL = auto()  # once for each ally that a healing attack reaches
    HURT = auto()  # struck by an attack; other is the attacker
    BLOCK = auto()  # a block begins, for both units
    KILL = auto()
    FATAL = auto()  # about to fall, while `revive` can still save it
    DEATH = auto()  # other is the killer
    SKILL_START = auto()
    SKILL_END = auto()
    ALLY_SKILL = auto()  # other has cast its skill
    ALLY_DEATH = auto()
    FOE_DEATH = auto()


class Condition(StrEnum):
    ALWAYS = auto()
    HEALTH_BELOW = auto()  # a leader's health is its field's share of the pool, less that field's damage
    HEALTH_ABOVE = auto()
    OTHER_HEALTH_BELOW = auto()
    OTHER_HEALTH_ABOVE = auto()
    BLOCKING = auto()  # of an enemy: blocked
    NOT_BLOCKING = auto()
    OTHER_BLOCKED = auto()
    OTHER_FLYING = auto()
    OTHER_ELITE = auto()  # any rank above normal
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


class Target(StrEnum):
    SELF = auto()
    OTHER = auto()
    AROUND_OTHER = auto()  # other and its side within `radius` of it
    BLOCKED = auto()  # what the holder blocks, or its blocker
    FOES_IN_RANGE = auto()  # in targeting order
    FOES_NEAR = auto()  # within `radius`
    ALL_FOES = auto()
    STRONGEST_FOES = auto()  # anywhere, highest attack first
    RANDOM_FOES = auto()
    ALLIES_IN_RANGE = auto()  # lowest share of health first, the holder included
    ALLIES_NEAR = auto()  # within `radius`, the holder left out
    ALL_ALLIES = auto()  # lowest share of health first
    ALLY_IN_FRONT = auto()
    OWNER = auto()  # of a summon


class Effect(StrEnum):
    MODIFY = auto()  # `stat` by `amount`, as `mode` says, for `seconds`; 0 seconds is until it falls
    DAMAGE = auto()  # `amount` of `basis`, as `damage`
    HEAL = auto()  # `amount` of `basis`
    SHIELD = auto()  # `amount` of `basis`, for `seconds`
    STATUS = auto()  # `status` for `seconds`; `amount` is the strength of those that have one
    CLEANSE = auto()  # ends harmful statuses
    ELEMENT = auto()  # fills the `element` gauge by `amount` of `basis`
    PUSH = auto()  # with force `amount`
    PULL = auto()
    EXECUTE = auto()  # kills outright; leaders and their parts are spared
    REVIVE = auto()  # on `fatal`: back at `amount` percent health after `seconds`
    SUMMON = auto()  # `amount` units of `kit` at the target, for `seconds`; on `death`, a split
    CHARGE = auto()  # `amount` skill points
    POINTS = auto()  # `amount` deployment points
    LAYERS = auto()  # `amount` layers of `bond`
    COINS = auto()
    PHASE = auto()  # the holder enters phase `amount`; all start in 0
    LIFE = auto()  # the team loses `amount` life points; boss fields only


class Stat(StrEnum):
    HEALTH = auto()
    ATTACK = auto()
    DEFENCE = auto()
    RESIST = auto()
    ATTACK_SPEED = auto()  # from 100
    BLOCK = auto()
    MOVE_SPEED = auto()
    MASS = auto()
    TAUNT = auto()
    COST = auto()
    REDEPLOY = auto()
    CHARGE_RATE = auto()  # from 100
    REGENERATION = auto()  # health a second
    TARGETS = auto()
    HITS = auto()
    SPLASH = auto()
    CHAIN = auto()
    DAMAGE_DEALT = auto()  # this and the next four are multipliers, from 100
    DAMAGE_TAKEN = auto()
    PHYSICAL_TAKEN = auto()
    ARTS_TAKEN = auto()
    HEALING_TAKEN = auto()
    IGNORE_DEFENCE = auto()  # percent of the target's
    IGNORE_RESIST = auto()
    DODGE = auto()  # percent chance against physical and arts attacks


class Mode(StrEnum):
    """Where an amount goes in (base + flat) * (1 + sum of percentages) * product of multipliers."""

    PERCENT = auto()
    FLAT = auto()
    MULTIPLY = auto()  # 110 is times 1.1


class Basis(StrEnum):
    """What an amount is a percentage of."""

    ATTACK = auto()
    DEFENCE = auto()
    HEALTH = auto()  # the holder's maximum
    TARGET_HEALTH = auto()  # the target's maximum; of a leader, its kit's and not the pool
    EVENT = auto()  # the damage or healing that set off the trigger
    FLAT = auto()  # the amount itself


class DamageType(StrEnum):
    PHYSICAL = auto()
    ARTS = auto()
    TRUE = auto()
    HEAL = auto()  # attacks only: a medic's
    NONE = auto()  # attacks only: the unit does not attack


class Status(StrEnum):
    STUN = auto()
    COLD = auto()  # a second one freezes
    FREEZE = auto()
    SLEEP = auto()
    SLOW = auto()  # by `amount` percent
    BIND = auto()
    FRAGILE = auto()  # takes `amount` percent more
    SILENCE = auto()
    DISARM = auto()
    POISON = auto()  # `amount` of `basis` a second, as `damage`
    STEALTH = auto()
    REVEALED = auto()
    INVULNERABLE = auto()
    UNBLOCKABLE = auto()


class Element(StrEnum):
    NEURAL = auto()  # bursts into true damage and a stun
    BURN = auto()  # into arts damage and lowered resist
    EROSION = auto()  # into physical damage and lowered defence
    DECAY = auto()  # into poison and silence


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
    stacks: int = 1  # how many times a timed `modify` adds up
    stat: Stat | None = None
    mode: Mode = Mode.PERCENT
    basis: Basis = Basis.ATTACK
    damage: DamageType = DamageType.PHYSICAL
    status: Status | None = None
    element: Element | None = None
    kit: str | None = None

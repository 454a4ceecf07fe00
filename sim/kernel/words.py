"""The words that packs and specs use. The kernel numbers them in order, and relies on that order.

"Holder" is the unit that has an ability, "actor" the one that a trigger happened to, and "other" the actor's
counterpart. Allies and foes are seen from the holder, so enemies use the same words.
"""

from enum import StrEnum, auto


class FieldKind(StrEnum):
    NORMAL = auto()
    UNITE = auto()
    BOSS = auto()


class Facing(StrEnum):
    RIGHT = auto()
    UP = auto()
    LEFT = auto()
    DOWN = auto()


class Footing(StrEnum):
    """Who may be placed on a tile."""

    NONE = auto()
    LOW = auto()  # anyone
    HIGH = auto()  # ranged operators


class Terrain(StrEnum):
    PLAIN = auto()
    MIRE = auto()
    SMOG = auto()
    WATER = auto()
    INFECTION = auto()


class DeviceKind(StrEnum):
    CRATE = auto()  # walkers go round it, or break it; nobody stands on it
    PLATFORM = auto()  # stops walkers; high ground
    MOUND = auto()  # stops walkers; nobody stands on it
    RAFT = auto()  # makes deep water low ground
    BLOWER = auto()  # a wind along its facing
    STORM = auto()  # that wind, over the whole map
    BUSH = auto()  # makes its tile smog
    SEAL = auto()  # nobody stands on it
    TURRET = auto()  # a seal, for the summon that its stage puts there


class StepKind(StrEnum):
    MOVE = auto()
    PATROL = auto()  # a move; a route's run of these repeats for ever
    WAIT = auto()
    DISAPPEAR = auto()
    APPEAR = auto()


class Trigger(StrEnum):
    PASSIVE = auto()  # lasts while its conditions do
    BATTLE_START = auto()
    DEPLOY = auto()  # also a redeployment, or an enemy's spawn
    INTERVAL = auto()  # every `period` seconds
    ATTACK = auto()  # once an attack, before it; other is its first target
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
    ATTACK_END = auto()  # once an attack, after it; the amount is its number of targets
    DEALT = auto()  # any damage, by an attack or an ability
    TAKEN = auto()
    DODGE = auto()  # other is the attacker
    HEALED = auto()  # any healing but regeneration; other is the healer
    OVERHEAL = auto()  # the amount is the healing that was not needed
    STATUS = auto()  # it gains one that it did not have
    ELEMENT = auto()  # one of its gauges is added to
    BURST = auto()  # one of its gauges bursts
    AMMUNITION = auto()  # it has spent a round
    GUARD_BROKEN = auto()
    PULL = auto()  # it has pulled other; the amount is in hundredths of a tile
    COLLIDE = auto()  # it has pushed other against a wall
    SHOVED = auto()  # other has pushed or pulled it; the amount is in hundredths of a tile
    LAYERS = auto()  # it has gained its player layers
    TIMER = auto()  # its timer `timer` is due; other is the unit that it was set on


class Actor(StrEnum):
    """Whose trigger an ability answers."""

    SELF = auto()
    SIDE = auto()  # the holder's or an ally's
    ANYONE = auto()
    ALLY = auto()
    FOE = auto()
    SQUAD = auto()  # as SIDE, and also while a placed holder is down


class Follows(StrEnum):
    """What the last ability before it that follows nothing must have done."""

    NOTHING = auto()
    FIRED = auto()
    MISSED = auto()


class Subject(StrEnum):
    """The unit that is measured. From TARGET on, a requirement is asked of each target."""

    SELF = auto()
    ACTOR = auto()
    OWNER = auto()  # of a summon
    PREVIOUS = auto()  # the placed unit that was deployed last before the holder
    OTHER = auto()
    TARGET = auto()
    BLOCKER = auto()  # of the target


class Measure(StrEnum):
    """A number about a unit. Yes is 1 and no is 0."""

    # The trigger. `name` is a damage type, a status, an element or a bond.
    AMOUNT = auto()
    EVENT_DAMAGE = auto()
    EVENT_STATUS = auto()
    EVENT_ELEMENT = auto()
    EVENT_BOND = auto()
    ROLL = auto()  # a fresh draw from 0 to 100
    # The unit and the holder.
    IS_SELF = auto()
    IS_OTHER = auto()
    IS_OWN = auto()  # the holder's summon
    IS_FOE = auto()
    ENGAGED = auto()  # it blocks the holder, or the holder blocks it
    DISTANCE = auto()
    AHEAD = auto()  # tiles along the holder's facing
    ASIDE = auto()  # tiles to either side of it
    IN_RANGE = auto()
    IN_OWN_RANGE = auto()  # the holder's without its skill
    HEALTH_LEAD = auto()  # its share of health, less the holder's
    MARK = auto()  # `name`, as given by the holder, its owner or its summons
    # Its surroundings.
    NEIGHBOURS = auto()  # allies on the four tiles beside it
    FOES_IN_RANGE = auto()
    LOW_NEIGHBOURS = auto()  # tiles of low ground among those four
    LOW_IN_RANGE = auto()
    ON_GROUND = auto()  # it neither flies nor stands on high ground
    BLOCKING = auto()  # how many it blocks; of an enemy, whether it is blocked
    POINTS = auto()  # its player's
    LAYERS = auto()  # its player's, of the bond `name`
    # Its skill.
    SKILL_RUNNING = auto()
    SKILL_SECONDS = auto()  # that a timed skill has run
    CHARGES = auto()  # casts stored, with the fraction of the next
    CHARGING = auto()  # its skill charges as `name` says
    AMMUNITION = auto()  # left
    # Itself.
    HEALTH = auto()  # percent; a leader's is its field's share of the pool, less that field's damage
    HEALTH_POINTS = auto()
    SHIELD = auto()
    STAT = auto()
    STATUS = auto()
    AFFLICTED = auto()  # it has a status that hinders it
    HELPLESS = auto()  # stunned, frozen, asleep or levitated
    TERRAIN = auto()  # it stands on `name`
    TAG = auto()
    ANY_MARK = auto()  # `name`, whoever gave it
    GAUGE = auto()  # percent of the fullest
    BURST = auto()  # the gauge `name` rests after a burst
    FLYING = auto()
    ELITE = auto()  # any rank above normal
    RANGED = auto()
    SECONDS = auto()  # since its deployment
    PHASE = auto()


class Scaled(StrEnum):
    """The number of an ability that a measure adds to."""

    AMOUNT = auto()
    SECONDS = auto()
    CHANCE = auto()
    COUNT = auto()
    TIMES = auto()
    RADIUS = auto()
    CAP = auto()  # of a mark
    DELAY = auto()


class Target(StrEnum):
    """Single units come first, and groups of allies last."""

    SELF = auto()
    OTHER = auto()
    ACTOR = auto()
    OWNER = auto()  # of a summon
    SAME = auto()  # as the ability that it follows reached
    SUMMONS = auto()  # the holder's
    AROUND_OTHER = auto()  # other and its side within `radius` of it
    BLOCKED = auto()  # what the holder blocks, or its blocker
    FOES_IN_RANGE = auto()  # in targeting order
    FOES_NEAR = auto()  # within `radius`
    ALL_FOES = auto()
    STRONGEST_FOES = auto()  # anywhere, highest attack first
    RANDOM_FOES = auto()
    ALLIES_IN_RANGE = auto()  # lowest share of health first, the holder included
    ALLIES_NEAR = auto()  # within `radius`; around itself, the holder is left out
    ALL_ALLIES = auto()  # lowest share of health first
    ALLY_IN_FRONT = auto()


class Centre(StrEnum):
    """Where a target's radius or range, or a push or pull, is measured from."""

    SELF = auto()
    OTHER = auto()
    ACTOR = auto()
    PLACE = auto()  # where the timer was set
    SUMMONS = auto()  # any of the holder's
    FAMILY = auto()  # the holder, or any of its summons


class Effect(StrEnum):
    """From SUMMON on they need no standing target, and from POINTS on they happen once."""

    MODIFY = auto()  # `stat` by `amount`, as `mode` says, for `seconds`; 0 seconds is until it falls
    STATUS = auto()  # `status` for `seconds`; `amount` is the strength of those that have one
    SHIELD = auto()  # `amount` of `basis`, for `seconds`
    WARD = auto()  # a shield against elements
    GUARD = auto()  # cancels that many hits; with `damage` weakness, only physical and arts ones
    MARK = auto()  # sets the counter `name` to `amount`; with a `cap`, or below 0, adds to it
    UNMARK = auto()
    DAMAGE = auto()  # `amount` of `basis`, as `damage`
    HEAL = auto()  # `amount` of `basis`
    LOSE = auto()  # health that nothing reduces
    ELEMENT = auto()  # fills the `element` gauge by `amount` of `basis`
    SOOTHE = auto()  # empties each gauge by that much
    CLEANSE = auto()  # ends the status `name`, or else all harmful statuses
    CONVERT = auto()  # passive: its physical and arts damage is dealt as `damage`
    PUSH = auto()  # with force `amount`
    PULL = auto()
    FETCH = auto()  # puts an enemy on the holder's tile
    MOVE = auto()  # puts the holder beside the target; with itself as the target, back on its own tile
    DASH = auto()  # an enemy goes `amount` tiles along its route at once, past any blocker
    STRIKE = auto()  # one more attack
    EXECUTE = auto()  # kills outright; leaders and their parts are spared
    WITHDRAW = auto()  # takes it off the map, which is neither a fall nor a leak; leaders are spared
    REVIVE = auto()  # on `fatal`: back at `amount` percent health after `seconds`
    SWAP_HEALTH = auto()  # its share with the holder's
    CHARGE = auto()  # `amount` skill points
    RELOAD = auto()  # `amount` rounds of a running skill
    CAST = auto()  # starts its skill afresh, at no cost
    END_SKILL = auto()
    DEPLOY = auto()  # a placed unit is deployed afresh where it stands, and keeps its charge
    SUMMON = auto()  # `amount` units of `kit` at the target, for `seconds`; on `death`, a split
    REDEPLOY = auto()  # a placed unit that is down returns at once, at no cost
    TIMER = auto()  # sets the timer `name`: due after `delay`, then each `period` for `seconds`
    POINTS = auto()  # `amount` deployment points
    LAYERS = auto()  # `amount` layers of `bond`
    COINS = auto()
    PHASE = auto()  # the holder enters phase `amount`; all start in 0
    COUNT = auto()  # sets the holder's mark `name` to the number of targets
    BALANCE = auto()  # evens out the targets' shares of health
    LIFE = auto()  # the team loses `amount` life points; boss fields only


class Stat(StrEnum):
    """The kernel holds whole numbers, then from MOVE_SPEED on thousandths."""

    HEALTH = auto()
    ATTACK = auto()
    DEFENCE = auto()
    RESIST = auto()
    ATTACK_SPEED = auto()  # from 100
    BLOCK = auto()
    MASS = auto()
    TAUNT = auto()
    COST = auto()
    REGENERATION = auto()  # health a second
    CHARGE_RATE = auto()  # from 100
    TARGETS = auto()
    HITS = auto()
    CHAIN = auto()
    MOVE_SPEED = auto()
    REDEPLOY = auto()
    SPLASH = auto()
    DAMAGE_DEALT = auto()  # this and the next four are multipliers, from 100
    DAMAGE_TAKEN = auto()
    PHYSICAL_TAKEN = auto()
    ARTS_TAKEN = auto()
    HEALING_TAKEN = auto()
    IGNORE_DEFENCE = auto()  # percent of the target's
    IGNORE_RESIST = auto()
    DODGE = auto()  # percent chance against physical and arts attacks
    PHYSICAL_DODGE = auto()
    ARTS_DODGE = auto()
    MISS = auto()  # percent chance of its own physical and arts attacks
    PIERCE_DEFENCE = auto()  # points of the target's
    PIERCE_RESIST = auto()
    DAMAGE_CUT = auto()  # points off each hit that it takes
    FORCE = auto()  # added to its pushes and pulls
    INTERVAL = auto()  # seconds between attacks at speed 100
    AMMUNITION = auto()
    SKILL_COST = auto()
    SPLASH_DAMAGE = auto()  # percent, from the battle's rules
    CHAIN_DAMAGE = auto()
    ATTACK_SCALE = auto()  # of its attacks alone; this and the rest are multipliers, from 100
    HEALING_DEALT = auto()
    ELEMENT_DEALT = auto()  # to gauges
    ELEMENT_TAKEN = auto()
    ELEMENTAL_TAKEN = auto()  # damage of that type
    LINGERING_TAKEN = auto()  # damage by poison and timers
    STATUS_TIME = auto()  # of the statuses that hinder it


class Mode(StrEnum):
    """Where an amount goes in (base + flat) * (1 + sum of percentages) * product of multipliers."""

    PERCENT = auto()
    FLAT = auto()
    MULTIPLY = auto()  # 110 is times 1.1
    SET = auto()  # replaces the base; of several, the highest
    SHARE = auto()  # flat, as a percentage of `basis`


class Basis(StrEnum):
    """What an amount is a percentage of."""

    ATTACK = auto()
    DEFENCE = auto()
    HEALTH = auto()  # the holder's maximum
    TARGET_HEALTH = auto()  # the target's maximum; of a leader, its kit's and not the pool
    EVENT = auto()  # the damage or healing that set off the trigger
    FLAT = auto()  # the amount itself
    EVENT_SPLIT = auto()  # as `event`, divided among the targets; for damage, healing and losses


class DamageType(StrEnum):
    PHYSICAL = auto()
    ARTS = auto()
    TRUE = auto()
    ELEMENTAL = auto()  # like true damage, with a multiplier of its own
    WEAKNESS = auto()  # physical or arts, whichever the target resists less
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
    SLUGGISH = auto()  # all but stopped, on top of any slow
    LEVITATE = auto()  # stunned, and counts as a flyer
    FEAR = auto()  # an enemy backs away, and cannot be blocked
    TREMBLE = auto()  # cannot attack while it blocks or is blocked
    PARALYSIS = auto()  # its next attack fails, which ends it
    CAMOUFLAGE = auto()  # as stealth, but cannot be revealed
    UNTARGETABLE = auto()
    UNHEALABLE = auto()  # by others
    UNDYING = auto()  # keeps 1 health
    UNSHAKABLE = auto()  # nothing hinders it
    UNERRING = auto()  # its attacks cannot be dodged
    GUARDED = auto()  # shown while it has a guard
    FLIGHT = auto()  # a walker counts as a flyer, and keeps to a walker's way
    ADAPTED = auto()  # terrain neither harms nor helps it
    INTANGIBLE = auto()  # takes no physical damage
    WOUNDED = auto()  # does nothing itself, and ends when it is healed


class Element(StrEnum):
    NEURAL = auto()  # bursts into true damage and a stun
    BURN = auto()  # into arts damage and lowered resist
    EROSION = auto()  # into physical damage and lowered defence
    DECAY = auto()  # into poison and silence


class Preference(StrEnum):
    NONE = auto()
    FLYING = auto()
    LOWEST_DEFENCE = auto()
    HIGHEST_DEFENCE = auto()
    LOWEST_HEALTH = auto()
    HIGHEST_HEALTH = auto()
    HIGHEST_ATTACK = auto()
    HEAVIEST = auto()


class SkillKind(StrEnum):
    """The first two have nothing to charge."""

    PASSIVE = auto()
    ON_DEPLOY = auto()  # runs for `seconds` from each deployment
    TIMED = auto()
    AMMUNITION = auto()
    NEXT_ATTACK = auto()
    INSTANT = auto()


class Charging(StrEnum):
    TIME = auto()  # a point a second
    ATTACK = auto()
    HURT = auto()


class Casting(StrEnum):
    TARGET = auto()  # with a target in the skill's range
    HURT = auto()
    FULL = auto()


class Rank(StrEnum):
    NORMAL = auto()
    ELITE = auto()
    LEADER = auto()  # never falls: damage to it counts against the pool
    PART = auto()  # of a leader

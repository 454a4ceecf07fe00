"""The player's side of a pack: operators, bonds, items, bands and cards.

An entry's `differs` tells players where it does not play as its text says.
"""

from enum import StrEnum, auto
from typing import Any

from sim.abilities import Ability, Effect, Stat
from sim.grid import RangePicture
from sim.kits import Attack, Kit, Skill, Stats
from sim.model import Model


class Hook(StrEnum):
    INCOME = auto()
    ROUND_START = auto()
    PREP_START = auto()
    PREP_END = auto()
    GAIN = auto()
    SOLD = auto()
    REFRESH = auto()
    PRICE = auto()
    BUY = auto()
    MERGE = auto()
    LEVEL_UP = auto()
    SPEND = auto()
    BATTLE_START = auto()
    BATTLE_RESULT = auto()
    CARD_PICK = auto()
    EQUIP = auto()
    ART = auto()
    DESTROY = auto()
    LAYERS = auto()


class EffectUse(Model, frozen=True, kw_only=True):
    """A registered handler, attached with the content's own numbers."""

    key: str
    on: tuple[Hook, ...] = ()  # when the handler's `run` is called; its own hook methods need no entry
    params: dict[str, Any] = {}
    elite_params: dict[str, Any] = {}  # laid over `params` for an elite operator or item
    tier: int = 0  # of a bond: works from this tier up, so 0 is active or not
    from_hand: bool = False  # of a trait: also works from the hand
    rounds: tuple[int, ...] = ()  # only in these; empty is all
    every: int = 1  # only on each nth call
    per_round: int = 0  # most times a round; 0 is no limit


class Receiver(StrEnum):
    OPERATORS = auto()
    MEMBERS = auto()  # of the bond that grants it
    SUMMONS = auto()
    ENEMIES = auto()
    PLAYER = auto()  # once, held off the map


class Grant(Model, frozen=True, kw_only=True):
    """Battle abilities handed to a group of units."""

    to: Receiver = Receiver.OPERATORS
    tag: str | None = None  # only units that carry it: a class, a bond, "melee", "ranged" or "elite"
    tier: int = 1  # of a bond: from this tier up
    until_tier: int = 0  # of a bond: up to this tier; 0 is all above
    abilities: tuple[Ability, ...]


class OperatorClass(StrEnum):
    VANGUARD = auto()
    GUARD = auto()
    DEFENDER = auto()
    SNIPER = auto()
    CASTER = auto()
    MEDIC = auto()
    SUPPORTER = auto()
    SPECIALIST = auto()


class Placement(StrEnum):
    LOW = auto()
    ANY = auto()


class StatBonus(Model, frozen=True, kw_only=True):
    """Added to the base stats."""

    health: int = 0
    attack: int = 0
    defence: int = 0
    resist: int = 0
    attack_speed: int = 0
    block: int = 0
    cost: int = 0
    redeploy: int = 0


class StatScale(Model, frozen=True, kw_only=True):
    """Percent of the base stats."""

    health: int = 100
    attack: int = 100
    defence: int = 100


class Boost(Model, frozen=True, kw_only=True):
    """How a running skill changes the fighter's other abilities."""

    label: str
    effect: Effect | None = None  # only those with this effect
    stat: Stat | None = None
    amount_percent: float = 100  # 0 stops them
    seconds_percent: float = 100
    chance_percent: float = 100  # this and `chance` leave alone what is certain
    more_targets: int = 0
    amount: float | None = None
    seconds: float | None = None
    chance: int | None = None
    range: RangePicture | None = None


class OperatorSkill(Skill, frozen=True, kw_only=True):
    name: str
    text: str
    summons: dict[str, int] = {}  # placeable summons that it brings, with their number
    passives: tuple[Ability, ...] = ()  # work whether or not it runs
    boosts: tuple[Boost, ...] = ()
    differs: tuple[str, ...] = ()


class Talent(Model, frozen=True, kw_only=True):
    name: str
    text: str
    abilities: tuple[Ability, ...] = ()
    summons: dict[str, int] = {}
    slot: int = 0  # in a list of talents, the last of each slot whose potential is met holds
    potential: int = 1
    differs: tuple[str, ...] = ()


class Module(Talent, frozen=True, kw_only=True):
    """Only an elite uses it."""

    bonus: StatBonus = StatBonus()
    talents: tuple[Talent, ...] = ()  # come after the fighter's own
    range: RangePicture | None = None  # instead of the fighter's own
    missing: bool = False  # an import found its name, and none of its numbers


class Potential(Model, frozen=True, kw_only=True):
    text: str
    bonus: StatBonus = StatBonus()  # on top of the levels before it


class Form(Model, frozen=True, kw_only=True):
    """An elite that is no percentage of its base. Its skills are in the order of the base's."""

    id: str = ""  # for stat sheets
    stats: Stats
    attack: Attack
    skills: tuple[OperatorSkill, ...]
    talents: tuple[Talent, ...] = ()


class Fighter(Model, frozen=True, kw_only=True):
    """What fights on the field: an operator, a stand-in or a custom slot's candidate.

    Its elite form is `eliteForm`, or else has its stats scaled by `elite`; it has each
    ability's `eliteAmount`, and a module.
    The first skill and the first module are the defaults.
    """

    name: str
    role: OperatorClass
    placement: Placement = Placement.LOW
    stats: Stats
    elite: StatScale = StatScale()
    attack: Attack
    skills: tuple[OperatorSkill, ...]
    talent: Talent | None = None
    modules: tuple[Module, ...] = ()
    talents: tuple[Talent, ...] = ()  # besides `talent`
    elite_form: Form | None = None
    potentials: tuple[Potential, ...] = ()  # instead of the pack's
    tags: tuple[str, ...] = ()
    differs: tuple[str, ...] = ()


class EliteForm(Model, frozen=True, kw_only=True):
    """What an elite trait or item does, where it differs from the normal one by more than amounts."""

    effects: tuple[EffectUse, ...] = ()
    abilities: tuple[Ability, ...] = ()


class Trait(Model, frozen=True, kw_only=True):
    """What an operator does for the match, as opposed to one battle."""

    text: str
    elite_text: str = ""
    elite_form: EliteForm | None = None
    effects: tuple[EffectUse, ...] = ()
    abilities: tuple[Ability, ...] = ()
    differs: tuple[str, ...] = ()


class Operator(Fighter, frozen=True, kw_only=True):
    tier: int
    bonds: tuple[str, ...]
    trait: Trait | None = None
    stand_in: str | None = None  # fights in its place for a player who does not own it
    copies: int | None = None  # in a solo pool, where it differs from its tier's
    merge_count: int | None = None
    hidden: bool = False  # never drawn: only effects grant it


class Candidate(Fighter, frozen=True, kw_only=True):
    bonds: tuple[str, ...]
    prototype: bool = False  # fixed skill and module, and no potential or training
    slot_modules: dict[str, tuple[Module, ...]] = {}  # instead of `modules`, in a slot of that tier


class CustomSlot(Model, frozen=True, kw_only=True):
    tier: int
    scale: StatScale = StatScale()  # of the candidate that fills it


class SummonReach(StrEnum):
    ANYWHERE = auto()
    OWNER_RANGE = auto()
    ADJACENT = auto()


class Summon(Kit, frozen=True, kw_only=True):
    """Placed by the player, or called by a `summon` ability."""

    name: str
    text: str = ""
    placement: Placement = Placement.LOW
    reach: SummonReach = SummonReach.ANYWHERE
    elite: StatScale = StatScale()
    elite_kit: Kit | None = None  # of an elite's summon, instead of scaling
    differs: tuple[str, ...] = ()


class Counting(StrEnum):
    BOARD = auto()  # distinct members on the board
    BOARD_AND_HAND = auto()
    ELITES = auto()  # every elite on the board is a member
    AT_MOST = auto()  # active while the board has from one member up to the threshold


class Bond(Model, frozen=True, kw_only=True):
    name: str
    text: str
    core: bool = False
    thresholds: tuple[int, ...]
    counting: Counting = Counting.BOARD
    bannable: bool = True
    harmony: int = 0  # while active, added to each core bond that has a member on the board
    upper_tiers_count_copies: bool = False  # above the first tier, duplicates count too
    joins_cores: bool = False  # while active, its members get what each active core bond grants
    gain_repeats: tuple[tuple[int, int], ...] = ()  # while active: (layers, times that gain traits run)
    grants: tuple[Grant, ...] = ()  # their abilities name this bond unless they name another
    effects: tuple[EffectUse, ...] = ()
    differs: tuple[str, ...] = ()


class ItemKind(StrEnum):
    EQUIPMENT = auto()
    CONSUMABLE = auto()  # used up when equipped
    ART = auto()  # cast on a tile


class Item(Model, frozen=True, kw_only=True):
    name: str
    text: str
    elite_text: str = ""  # an item with none has no elite form, and never merges
    kind: ItemKind = ItemKind.EQUIPMENT
    tier: int
    price: int
    stock: int | None = None  # where it differs from its tier's
    hidden: bool = False  # never drawn: only effects and cards grant it
    abilities: tuple[Ability, ...] = ()
    effects: tuple[EffectUse, ...] = ()
    bond: str | None = None  # which its wearer joins, if it also wears an item that `lends_bonds`
    lends_bonds: bool = False
    elite_form: EliteForm | None = None
    range: tuple[str, ...] = ("@",)  # of an art
    differs: tuple[str, ...] = ()


def form_in_force(entry: Trait | Item, elite: bool) -> Trait | Item | EliteForm:
    """What holds the effects and abilities of this form."""
    return entry.elite_form if elite and entry.elite_form else entry


class Band(Model, frozen=True, kw_only=True):
    name: str
    text: str
    life: int
    coop_only: bool = False
    solo_only: bool = False
    keeps_funds: bool = False
    bonds: tuple[str, ...] = ()  # that it is built around
    grants: tuple[Grant, ...] = ()
    effects: tuple[EffectUse, ...] = ()
    differs: tuple[str, ...] = ()


class Family(StrEnum):
    BOUNTY = auto()
    SUPPLY = auto()  # items of the round's tiers, drawn from the item list
    SHOP = auto()  # item cards of the pack
    TACTIC = auto()


class Payout(StrEnum):
    KILL = auto()  # for each enemy, to whoever kills it
    PERFECT = auto()  # once, if its owner's own field leaks nothing


MOST_BOUNTY_ENEMIES = 20  # of one bounty


class Bounty(Model, frozen=True, kw_only=True):
    enemy: str
    count: int = 1
    coins: int
    payout: Payout = Payout.KILL
    battles: int = 1


class Card(Model, frozen=True, kw_only=True):
    name: str
    text: str
    family: Family
    tier: int = 1
    weight: int = 10
    deck: str | None = None  # never drafted: effects draw it by this name
    team: bool = False  # applies to every living teammate too
    bonds: tuple[str, ...] = ()  # offered only while one of them is live
    stages: tuple[str, ...] = ()  # offered only on these
    devices: tuple[str, ...] = ()  # offered only where the stage shows a device of one of these kinds
    bounty: Bounty | None = None
    item: str | None = None
    grants: tuple[Grant, ...] = ()  # for the rest of the match
    effects: tuple[EffectUse, ...] = ()  # run once, when it is picked
    lasting: tuple[EffectUse, ...] = ()  # on their hooks, for the rest of the match
    differs: tuple[str, ...] = ()


class Training(Model, frozen=True, kw_only=True):
    name: str
    scale: StatScale = StatScale()  # a multiplier of its own

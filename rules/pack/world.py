"""The enemy's side of a pack: stages, round templates, enemies, wave entries and leaders.

Times are game seconds unless a field says otherwise.
"""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta

from sim.abilities import Ability
from sim.grid import Device, Tile, TileMap
from sim.kits import Kit
from sim.model import Model

Count = Annotated[int, Meta(ge=1, le=100)]
Weight = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Factor = Annotated[float, Meta(ge=0.001)]
Amount = Annotated[float, Meta(ge=0)]
Seconds = Annotated[float, Meta(ge=0, le=3600)]
Percent = Annotated[int, Meta(ge=1, le=1000)]
Steps = Annotated[tuple[Annotated[int, Meta(ge=0, le=30)], ...], Meta(min_length=1)]
Percents = Annotated[tuple[Percent, ...], Meta(min_length=1)]
Ids = Annotated[tuple[str, ...], Meta(min_length=1)]


class Difficulty(StrEnum):
    FUNNY = "FUNNY"
    NORMAL = "NORMAL"
    HARD = "HARD"
    ABYSS = "ABYSS"


class EnemyType(StrEnum):
    SPECIAL = "SPECIAL"
    FLY = "FLY"
    TIMES = "TIMES"
    ELEMENT = "ELEMENT"
    DOT = "DOT"
    INVISIBLE = "INVISIBLE"
    REFLECTION = "REFLECTION"


class StageDevice(Device, frozen=True, kw_only=True):
    alias: str = ""  # by which effects switch it on and off
    hidden: bool = False
    summon: str | None = None  # fights on its tile for the player whose board it stands by


class Stage(Model, frozen=True, kw_only=True):
    name: str
    tiles: TileMap
    devices: tuple[StageDevice, ...] = ()
    weight: Weight = 50
    text: str = ""
    abilities: tuple[Ability, ...] = ()  # held by every unit on it

    @property
    def opening_devices(self) -> tuple[Device, ...]:
        """Those that stand on the map until an effect changes it."""
        shown = (device for device in self.devices if not device.hidden)
        return tuple(Device(kind=device.kind, tile=device.tile, facing=device.facing) for device in shown)


class Enemy(Kit, frozen=True, kw_only=True):
    name: str
    text: str = ""
    type: EnemyType = EnemyType.SPECIAL
    power: Amount | None = None  # for the count rule, where it does not follow from the stats
    effectiveness: Factor = 1  # below 1, it is more dangerous than its stats, and fewer come
    differs: tuple[str, ...] = ()

    @property
    def offspring(self) -> tuple[str, ...]:
        """The enemies that it can split into or summon."""
        abilities = self.abilities + (self.skill.abilities if self.skill else ())
        return tuple(dict.fromkeys(ability.kit for ability in abilities if ability.kit))


class Slot(StrEnum):
    """A placeholder in a template, filled from the round's pick."""

    NORMAL = auto()
    ELITE = auto()
    SPECIAL = auto()
    OFFSPRING = auto()  # unite templates only
    FLYING_NORMAL = auto()
    FLYING_ELITE = auto()
    FLYING_SPECIAL = auto()
    FLYING_OFFSPRING = auto()

    @property
    def flying(self) -> bool:
        return self.startswith("flying_")

    @property
    def walking(self) -> "Slot":
        return Slot(self.removeprefix("flying_"))

    def moving(self, flying: bool) -> "Slot":
        return Slot(f"flying_{self.walking}") if flying else self.walking


class SpawnAction(Model, frozen=True, kw_only=True):
    """Has either a slot or an enemy."""

    slot: Slot | None = None
    enemy: str | None = None
    count: Count = 1
    delay: Seconds = 0
    interval: Seconds = 1
    route: str


class Template(Model, frozen=True, kw_only=True):
    actions: Annotated[tuple[SpawnAction, ...], Meta(min_length=1)]


class WaveEntry(Model, frozen=True, kw_only=True):
    """The enemies that a round can be made of."""

    type: EnemyType
    first_half: bool
    weight: Weight = 10
    special: str
    normal: Ids
    elite: Ids


class Leader(Model, frozen=True, kw_only=True):
    enemy: str
    hidden: bool = False
    weight: Weight = 1
    pool: dict[Difficulty, Positive]
    single_template: str
    pair_template: str
    differs: tuple[str, ...] = ()


class Schedule(Model, frozen=True, kw_only=True):
    length: Count  # rounds; the first half is the lower half, rounded down
    types_drawn: Weight
    rounds: dict[EnemyType, Weight]  # that each type gets when it is drawn
    filler: EnemyType  # of all the other rounds


class PowerWeights(Model, frozen=True, kw_only=True):
    health: Amount
    attack: Amount
    defence: Amount
    resist: Amount


class SlotWorth(Model, frozen=True, kw_only=True):
    power: Amount
    effectiveness: Factor = 1


class CountRule(Model, frozen=True, kw_only=True):
    fewest: Count  # enemies from one action
    most: Count
    weights: PowerWeights
    slots: dict[Slot, SlotWorth]


class UniteRules(Model, frozen=True, kw_only=True):
    single_template: str
    pair_template: str
    spacing: Seconds  # between one owner's enemies
    longest_spacing: Seconds  # from an owner's first to their last


class PreviewRules(Model, frozen=True, kw_only=True):
    pen: tuple[Tile, Tile]  # its lowest and highest corner
    models: Count
    row_shift: int  # from a gate to its part of the pen
    boss_row_shift: int


class BountyHost(StrEnum):
    """The action that a bounty joins in a template with no normal slot of its movement class."""

    FOLLOWABLE = auto()  # the first whose route suits it: any for a flyer, a walker's for a walker
    FIRST = auto()


class WaveRules(Model, frozen=True, kw_only=True):
    schedule: Schedule
    counts: CountRule
    shortest_step_percent: Annotated[int, Meta(ge=0, le=100)]  # of an action's window
    attack_step_percent: Percent
    health_step_percent: Percent
    unite: UniteRules
    preview: PreviewRules
    bounty_host: BountyHost = BountyHost.FOLLOWABLE
    scales_hits: bool = False  # an enemy's `hits_to_kill` is scaled as health is
    spared_enemies: tuple[str, ...] = ()  # their health takes no step that attack does not, and no percent


class Scaling(Model, frozen=True, kw_only=True):
    """Each list goes by round, and its last value repeats."""

    base_percent: Percent = 100
    attack_steps: Steps = (0,)
    health_steps: Steps = (0,)
    health_percents: Percents = (100,)  # on top of the steps
    speed_percents: Percents = (100,)


class ModeWaves(Model, frozen=True, kw_only=True):
    """What one mode meets."""

    stages: Ids
    templates: Ids  # of the rounds before the boss round
    combat_seconds: tuple[Annotated[int, Meta(ge=1, le=1800)], ...]  # their limits, in real seconds
    inactive_enemies: tuple[str, ...] = ()  # never a round's special enemy
    scaling: Scaling = Scaling()
    leader_percent: Percent = 100  # of the attack and defence of leaders and their parts

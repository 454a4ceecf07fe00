"""The enemy's side of a pack: stages, round templates, enemies, wave entries and leaders."""

from enum import StrEnum

from sim.grid import Device, Tile, TileMap
from sim.kits import Kit
from sim.model import Model
from sim.spec import Route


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


class Stage(Model, frozen=True, kw_only=True):
    name: str
    tiles: TileMap
    devices: tuple[StageDevice, ...] = ()
    weight: int = 50


class Enemy(Kit, frozen=True, kw_only=True):
    name: str
    text: str = ""
    type: EnemyType = EnemyType.SPECIAL


class SpawnAction(Model, frozen=True, kw_only=True):
    enemy: str  # an enemy, or a placeholder for the round's pick
    count: int = 1
    delay: float = 0
    interval: float = 1
    route: Route


class Template(Model, frozen=True, kw_only=True):
    actions: tuple[SpawnAction, ...]


class WaveEntry(Model, frozen=True, kw_only=True):
    """Keyed by its special enemy."""

    type: EnemyType
    first_half: bool
    weight: int = 10
    normal: tuple[str, ...]
    elite: tuple[str, ...]


class Leader(Model, frozen=True, kw_only=True):
    enemy: str
    hidden: bool = False
    weight: int = 1
    pool: dict[Difficulty, int]
    single_template: str
    pair_template: str


class WaveRules(Model, frozen=True, kw_only=True):
    upper_gate: Tile
    lower_gate: Tile
    goal: Tile


class ModeWaves(Model, frozen=True, kw_only=True):
    """What one mode meets."""

    stages: tuple[str, ...]
    templates: tuple[str, ...]  # of the rounds before the boss round
    combat_seconds: tuple[int, ...]  # their limits, in real seconds
    inactive_entries: tuple[str, ...] = ()

"""Everything that decides a battle. Tiles are map coordinates."""

from enum import StrEnum, auto

from sim.abilities import Ability
from sim.grid import Device, Facing, Tile, TileMap
from sim.kits import Kit
from sim.model import Model

TICKS_PER_SECOND = 30  # of game time
PLAY_SPEED = 2  # game seconds in a real second
MAX_SEATS = 4


class FieldKind(StrEnum):
    NORMAL = auto()
    UNITE = auto()
    BOSS = auto()


class BattleRules(Model, frozen=True, kw_only=True):
    """The numbers of combat that belong to no single unit."""

    layer_cap: int


class StepKind(StrEnum):
    MOVE = auto()
    PATROL = auto()  # a move; a route's run of these repeats for ever
    WAIT = auto()
    DISAPPEAR = auto()
    APPEAR = auto()


class RouteStep(Model, frozen=True, kw_only=True):
    kind: StepKind = StepKind.MOVE
    tile: Tile | None = None
    seconds: float = 0


class Route(Model, frozen=True, kw_only=True):
    start: Tile
    end: Tile
    steps: tuple[RouteStep, ...] = ()
    diagonal: bool = True


class Spawn(Model, frozen=True, kw_only=True):
    tick: int
    kit: str
    route: int
    source: int = 0  # the seat that is billed if it, or its offspring, gets through
    coins: int = 0  # paid to the player who kills it


class Carried(Model, frozen=True, kw_only=True):
    """The state in which a helper's operator enters a unite field."""

    health: int  # thousandths of its maximum; 0 is down
    charge: int  # as the result reported it
    skill_running: bool = False


class UnitSpec(Model, frozen=True, kw_only=True):
    uid: int
    key: str  # what the unit is, for viewers
    kit: Kit
    tile: Tile
    facing: Facing = Facing.RIGHT
    owner: int | None = None  # of a placed summon: its operator's uid
    elite: bool = False  # for viewers
    carried: Carried | None = None


class PlayerSpec(Model, frozen=True, kw_only=True):
    seat: int
    units: tuple[UnitSpec, ...]
    layers: dict[str, int] = {}  # every bond that an ability of this player names
    abilities: tuple[Ability, ...] = ()  # the player's own: held off the map, with no stats


class BattleSpec(Model, frozen=True, kw_only=True):
    kind: FieldKind
    seed: int  # 32 bits
    rules: BattleRules
    tiles: TileMap
    devices: tuple[Device, ...] = ()
    players: tuple[PlayerSpec, ...]  # one or two; layers are gained on normal fields only
    kits: dict[str, Kit]  # of enemies, and of whatever an ability can summon
    routes: tuple[Route, ...]
    spawns: tuple[Spawn, ...]
    time_limit: int = 0  # ticks; boss fields have none
    pool: int = 0  # the boss pool's full size, by which leaders judge their phases

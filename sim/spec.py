"""Everything that decides a battle. Tiles are map coordinates."""

from typing import Annotated

from msgspec import Meta

from sim.abilities import Ability
from sim.grid import Device, Facing, Tile, TileMap
from sim.kernel.limits import MAX_SEATS, SECOND
from sim.kernel.words import FieldKind, StepKind
from sim.kits import Kit
from sim.model import Model

__all__ = [
    "FARTHEST_OFFSET",
    "MAX_SEATS",
    "PLAY_SPEED",
    "TICKS_PER_SECOND",
    "BattleRules",
    "BattleSpec",
    "Carried",
    "FieldKind",
    "PlayerSpec",
    "Route",
    "RouteStep",
    "Spawn",
    "StepKind",
    "UnitSpec",
]

TICKS_PER_SECOND = SECOND  # of game time
PLAY_SPEED = 2  # game seconds in a real second

FARTHEST_OFFSET = 0.49  # tiles, which is still on the tile

Offset = Annotated[float, Meta(ge=-FARTHEST_OFFSET, le=FARTHEST_OFFSET)]
Whole = Annotated[int, Meta(ge=0, le=100_000_000)]
Amount = Annotated[float, Meta(ge=0, le=1000)]
Positive = Annotated[float, Meta(ge=0.02, le=1000)]


class BattleRules(Model, frozen=True, kw_only=True, cache_hash=True):
    """The numbers of combat that belong to no single unit."""

    layer_cap: Whole
    leader_hit_limit: Whole  # a single hit on a leader of this much or more is cancelled; 0 is no limit
    minimum_damage: Amount  # percent of a physical or arts hit that always gets through

    points_start: Whole
    points_per_second: Amount
    points_cap: Whole

    move_scale: Amount  # tiles a second at move speed 1
    block_radius: Amount
    shot_speed: Positive  # tiles a second
    slowest_attack: Annotated[int, Meta(ge=1, le=10_000)]  # attack speed
    fastest_attack: Annotated[int, Meta(ge=1, le=10_000)]
    splash_damage: Amount  # percent
    chain_radius: Amount
    chain_damage: Amount  # percent of the jump before
    search_period: Positive  # seconds until a unit that found no target looks again
    aura_period: Positive  # seconds between checks of passive abilities
    recast_gap: Positive  # seconds between two casts of a skill
    summon_reach: Annotated[int, Meta(ge=0, le=20)]  # tiles from the target

    cold_attack_speed: Whole  # lost
    freeze_resist: Whole  # lost
    push_distance: Amount  # for each point of force + 1 - mass
    push_limit: Amount
    pull_gap: Amount  # a pull stops this far from the puller

    gauge_size: Whole
    gauge_rest: Amount  # seconds
    burst_seconds: Amount  # of the lowered resist and defence, the poison and the silence
    neural_damage: Whole
    neural_stun: Amount
    burn_damage: Whole
    burn_resist: Whole
    erosion_damage: Whole
    erosion_defence: Whole
    decay_damage: Whole  # a second

    crate_health: Whole
    crate_least_damage: Annotated[int, Meta(ge=1, le=100_000_000)]  # so that every walker gets through
    mire_slow: Amount  # percent
    mire_attack_speed: Whole  # lost
    water_slow: Amount
    water_attack_speed: Whole
    water_damage: Whole  # a second
    infection_damage: Whole
    infection_attack: Amount  # percent gained
    infection_attack_speed: Whole  # gained
    wind_reach: Annotated[int, Meta(ge=0, le=20)]  # tiles
    wind_attack: Amount  # percent that an operator gains facing with the wind, and loses against it
    wind_speed: Amount  # likewise for a walker's speed

    sluggish_slow: Amount = 80  # percent
    enemies_taunt: bool = False  # operators take the enemy with the highest taunt before the foremost
    summons_count_apart: bool = False  # the damage of those called in battle, from their owner's


class RouteStep(Model, frozen=True, kw_only=True):
    kind: StepKind = StepKind.MOVE
    tile: Tile | None = None
    seconds: float = 0
    offset: tuple[Offset, Offset] = (0, 0)  # of a move, in rows and columns from the middle of its tile


class Route(Model, frozen=True, kw_only=True):
    start: Tile
    end: Tile
    steps: tuple[RouteStep, ...] = ()
    diagonal: bool = True
    scatter: Annotated[float, Meta(ge=0, le=FARTHEST_OFFSET)] = (
        0  # enemies start up to this far each way from the tile's middle
    )
    on_foot: bool = False  # flyers go round walls as walkers do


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
    pool: int = 0  # this field's share of the boss pool, by which leaders judge their phases

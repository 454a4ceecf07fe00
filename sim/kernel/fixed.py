"""The part of the state that never changes: a spec in integers. `sim.spec` says what each number means."""

from typing import Annotated

from sim.kernel import limits
from sim.kernel.codes import (
    Actor,
    Basis,
    Casting,
    Centre,
    Charging,
    DamageType,
    DeviceKind,
    Effect,
    Element,
    Facing,
    FieldKind,
    Follows,
    Footing,
    Measure,
    Mode,
    Preference,
    Rank,
    Scaled,
    SkillKind,
    Stat,
    Status,
    StepKind,
    Subject,
    Target,
    Terrain,
    Trigger,
)
from sim.kernel.records import Array, Length, Millis, Record, Table, Ticks


class Rules(Record):
    layer_cap: int
    leader_hit_limit: int
    minimum_damage: Millis
    points_start: Millis
    points_per_second: Millis
    points_cap: Millis
    move_scale: Length
    block_radius: Length
    shot_speed: Length
    slowest_attack: int
    fastest_attack: int
    splash_damage: Millis
    chain_radius: Length
    chain_damage: Millis
    search_period: Ticks
    aura_period: Ticks
    recast_gap: Ticks
    summon_reach: int
    cold_attack_speed: Millis
    freeze_resist: Millis
    push_distance: Length
    push_limit: Length
    pull_gap: Length
    gauge_size: int
    gauge_rest: Ticks
    burst_seconds: Ticks
    neural_damage: int
    neural_stun: Ticks
    burn_damage: int
    burn_resist: Millis
    erosion_damage: int
    erosion_defence: Millis
    decay_damage: int
    crate_health: int
    crate_least_damage: int
    mire_slow: Millis
    mire_attack_speed: Millis
    water_slow: Millis
    water_attack_speed: Millis
    water_damage: int
    infection_damage: int
    infection_attack: Millis
    infection_attack_speed: Millis
    wind_reach: int
    wind_attack: Millis
    wind_speed: Millis
    sluggish_slow: Millis
    enemies_taunt: bool
    summons_count_apart: bool


class GroundRow(Record):
    """A kind of tile."""

    walkable: bool
    footing: Footing
    terrain: Terrain


class DeviceRow(Record):
    kind: DeviceKind
    tile: int
    facing: Facing


class StripRow(Record):
    """A run of tiles in a range that faces right."""

    row: int
    first_column: int
    last_column: int


class Reach(Record):
    first_strip: int
    strips: int


class ReadingRow(Record):
    """A requirement holds from `low` to just under `high`. A scale counts between the two."""

    measure: Measure
    subject: Subject
    low: Millis
    high: Millis
    either: bool
    changes: Scaled
    by: int  # hundredths of the changed number's unit; of an order, 1 for the lowest first and -1 if not
    step: Millis
    code: int  # what its name stands for


class Readings(Record):
    """Rows of the readings table, in this order."""

    gates: int  # requirements asked once
    sieves: int  # requirements asked of each target
    scales: int
    ordered: bool
    first: int


class AbilityRow(Record):
    effect: Effect
    on: Trigger
    by: Actor
    follows: Follows
    target: Target
    around: Centre
    stat: Stat
    mode: Mode
    amount: Millis
    per_layer: Millis
    seconds: Ticks
    status: Status
    basis: Basis
    damage: DamageType
    radius: Length
    count: int
    times: int
    period: Ticks
    delay: Ticks
    cooldown: Ticks
    limit: int
    cap: Millis
    element: Element
    silenceable: bool
    chance: int
    every: int
    stacks: int
    in_skill: bool
    until_skill_ends: bool
    along_facing: bool
    is_followed: bool
    about_other: bool  # a gate is
    ends_one: bool  # a cleanse of `status` alone
    reaches_flyers: bool
    name: int  # this and the next two are hashes, or 0
    timer: int
    group: int
    readings: Readings
    reach: Reach
    tag: int  # one bit, or 0
    bond: int
    kit: int


class AttackRow(Record):
    damage: DamageType
    ranged: bool
    radius: Length
    prefer: Preference
    targets: int
    hits: int
    splash: Millis
    chain: int


class SkillRow(Record):
    kind: SkillKind
    charging: Charging
    casting: Casting
    initial: int
    seconds: Ticks
    charges: int


class KitRow(Record):
    first_holding: int  # its triggered abilities, then its passive ones
    tags: int  # bits
    reach: Reach
    skill_reach: Reach
    aim: Readings
    skill_aim: Readings
    triggered: int
    passive: int
    first_interval: int  # its `interval` abilities lie from this place up to the next
    interval_end: int
    constant: int  # bits of its passives: those on itself that always hold
    asked: int  # the others on itself
    auras: int
    watched: int  # those on itself that can change without a refresh
    triggers: int  # bits: those that it has an ability for
    overhears: int  # bits: those of other units that it has an ability for
    versus: int  # bits: stats that depend on the opponent
    restless: bool  # a watched one asks about more than its health and blocks
    scaled: bool  # a watched one has an amount that follows a measure
    reads_marks: bool  # a passive on itself does
    converts: bool
    lends: bool  # an ability gives something until its skill ends
    base: Annotated[Array[int], Stat]
    attack: AttackRow
    skill_attack: AttackRow
    skill: SkillRow
    immune: int  # bits
    flying: bool
    rank: Rank
    huge: bool
    hits_to_kill: int
    passes_damage: Millis
    life_cost: int
    counted: bool
    least_block: int


class StepRow(Record):
    kind: StepKind
    tile: int
    wait: Ticks
    back: int  # a patrol's last step leads this many steps back
    across: Length  # this and the next are from the middle of the tile
    up: Length
    on_foot: bool


class RouteRow(Record):
    start: int
    first_step: int
    diagonal: bool
    scatter: Length


class SpawnRow(Record):
    delay: Ticks  # after the spawn before it
    skip: int  # its index in the spec, less its index here
    kit: int
    route: int
    source: int
    coins: int


class PlacementRow(Record):
    player: int
    kit: int
    tile: int
    facing: Facing
    owner: int  # a placement
    is_summon: bool
    carried: bool
    health: int
    charge: int
    skill_running: bool


class PlayerLayers(Record):
    """One player's layers of one bond."""

    layers: int
    place: int  # in the player's layer gains; NONE if it is not among the player's bonds


class BondRow(Record):
    players: Annotated[Array[PlayerLayers], limits.MAX_PLAYERS]


class PlayerRow(Record):
    seat: int
    kit: int
    bonds: int


class Fixed(Record):
    kind: FieldKind
    seed: int
    time_limit: Ticks
    pool: int
    rules: Rules
    grounds: Annotated[Table[GroundRow], 32]
    tiles: Annotated[Table[int], limits.TILES]  # grounds, bottom row first
    devices: Annotated[Table[DeviceRow], limits.MAX_DEVICES]
    routes: Annotated[Table[RouteRow], limits.MAX_ROUTES]
    steps: Annotated[Table[StepRow], limits.MAX_STEPS]
    spawns: Annotated[Table[SpawnRow], limits.MAX_SPAWNS]  # in order of time
    players: Annotated[Table[PlayerRow], limits.MAX_PLAYERS]
    bonds: Annotated[Table[BondRow], limits.MAX_BONDS]
    placements: Annotated[Table[PlacementRow], limits.MAX_PLAYERS * limits.MAX_PLACED]
    strips: Annotated[Table[StripRow], limits.MAX_STRIPS]
    kits: Annotated[Table[KitRow], limits.MAX_KITS]  # the spec's kits first, in their order
    holdings: Annotated[Table[int], limits.MAX_HOLDINGS]  # abilities
    abilities: Annotated[Table[AbilityRow], limits.MAX_ABILITIES]
    readings: Annotated[Table[ReadingRow], limits.MAX_READINGS]

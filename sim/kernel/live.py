"""The part of the state that changes and is digested. A name ending in `_at` is a due tick."""

from typing import Annotated

from sim.kernel import limits
from sim.kernel.codes import (
    BuffKind,
    DamageType,
    Element,
    Ending,
    Facing,
    Mode,
    Presence,
    Role,
    Stat,
    Terrain,
)
from sim.kernel.records import Array, Length, Millis, Note, Record, Table

Slots = Annotated[Table[int], limits.MAX_UNITS]  # rows of the unit table


class Counters(Record):
    killed: int
    total: int
    leaks: int
    left: Annotated[Array[int], limits.MAX_SEATS]
    boss_dmg: int
    by: Annotated[Table[int], limits.MAX_PLAYERS]
    life_lost: int


class Leak(Record):
    spawn: int
    kit: int
    offspring: bool


class UnitResult(Record):
    health: int
    charge: int
    skill_running: bool
    damage: int


class SummonResult(Record):
    kit: int
    damage: int


class PlayerResult(Record):
    kills: int
    damage: int
    coins: int
    layer_gains: Annotated[Table[int], limits.MAX_BONDS]
    units: Annotated[Table[UnitResult], limits.MAX_PLACED]
    summons: Annotated[Table[SummonResult], limits.MAX_SUMMON_KINDS]


class Report(Record):
    """Has the shape of `sim.result.BattleResult`."""

    # A client may hear of a cut only after it reported that tick, so a cut must not change a digest.
    ending: Annotated[Ending, Note.UNDIGESTED]
    tick: int
    perfect: bool
    counters: Counters
    leaked: Annotated[Table[Leak], limits.MAX_LEAKS]
    players: Annotated[Table[PlayerResult], limits.MAX_PLAYERS]


class Walk(Record):
    """An enemy's place on its route: a straight stretch towards `waypoint`."""

    step: int
    diagonal: bool
    resume_at: int
    waypoint: int  # NONE while the next is to be chosen
    at_crate: bool  # the waypoint is one
    from_x: Length
    from_y: Length
    heading_x: int  # a vector of length 1 << HEADING_BITS
    heading_y: int
    length: Length
    travelled: Length
    beyond: Length  # from the waypoint to the end of the route


class Unit(Record):
    presence: Presence
    health: int
    x: Length
    y: Length
    tile: int
    statuses: int  # bits
    review_at: int  # the earliest of the timers below
    attack_at: int
    cast_at: int
    pace: Length  # a tick
    blocker: int
    holding: int  # enemies that it blocks
    bit: int  # in the cells' masks; 0 for enemies and players
    attacks_unsighted: bool  # its targets are not found by those masks
    casts_unsighted: bool
    flying: bool
    huge: bool
    slot: int
    role: Role
    kit: int
    walk: Walk
    stats: Annotated[Array[int], Stat]

    id: int  # never reused, unlike its slot
    player: int
    place: int  # among its player's placed units; an enemy's index in the spec's spawns
    order: int  # rises with each deployment
    facing: Facing
    owner: int
    credit: int  # the placed unit or player that its damage counts for; NONE for enemies
    attacker: int  # who felled it
    last_blow: int
    felled_by_skill: bool
    source: int
    coins: int
    offspring: bool
    deployed_tick: int
    held_until: int  # shots refer to its slot until then

    expiry_at: int  # of its first buff to run out
    interval_at: int
    poll_at: int
    skill_end_at: int
    revive_at: int
    change_at: int  # a placed unit returns, or a summoned one leaves

    attack_carry: int  # thousandths of a tick
    charge: int  # as of `charged_tick`
    charged_tick: int
    recast_at: int
    skill_running: bool
    provoked: bool  # struck while its skill was ready
    ammunition: int
    phase: int
    passives: int  # bits: those whose condition holds
    stirred: bool  # its health or its blocks may have changed since they were last asked about
    scaled: int  # a checksum of their amounts
    modified: int  # bits: the stats that differ from their base
    first_buff: int
    first_tally: int
    tally_room: int
    fragile: Millis
    terrain: Terrain
    wind: int  # 1 with it, -1 against it
    gauges: Annotated[Array[int], Element]
    gauge_rest_at: Annotated[Array[int], Element]


class Buff(Record):
    """A modifier, status, shield or mark. A unit's buffs are a linked list, and so are the free rows."""

    unit: int
    following: int
    key: int  # the ability that gave it; below zero, an element's burst; of a mark, the giver's id
    kind: BuffKind
    code: int  # the stat, the status or the name
    mode: Mode
    amount: int
    stacks: int
    until: int
    damage: DamageType  # of poison
    credit: int
    group: int
    lender: int  # the unit with whose skill it ends


class Tally(Record):
    """How far one unit has got with one triggered ability."""

    seen: int
    fired: int
    ready_at: int
    interval_at: int


class Blow(Record):
    """Damage or healing, as strong as its source was when it let go."""

    source: int
    damage: DamageType
    power: int
    dealt: Millis
    ignore_defence: Millis
    ignore_resist: Millis
    pierce: Millis  # points of the defence or resist that its type meets
    lingering: bool
    skilled: bool


class Shot(Record):
    land_at: int
    fired_tick: int
    target: int
    ranged: bool
    hits: int
    splash: Length
    splash_damage: Millis
    chain: int
    chain_damage: Millis
    blow: Blow


class Timer(Record):
    """Sets off its holder's `timer` abilities, even once the holder has fallen."""

    due_at: int
    left: int  # times
    period: int
    holder: int
    name: int
    other: int
    x: Length
    y: Length
    amount: int
    skilled: bool
    lender: int


class Crate(Record):
    tile: int
    health: int


class Live(Record):
    report: Report
    random: int
    created: int
    deployments: int
    spawned: int
    spawn_at: int
    unsettled: int  # counted enemies that are alive or due
    active_ticks: int  # those with an enemy on the field
    landing_at: int  # of the next shot
    timer_at: int  # of the next timer
    free_buff: int
    bits_taken: int
    with_room: int  # bits: defenders that can block one more
    points: Annotated[Array[int], limits.MAX_PLAYERS]  # thousandths
    crates: Annotated[Table[Crate], limits.MAX_DEVICES]
    defenders: Slots  # players, placed units and summons
    enemies: Slots  # oldest first
    units: Annotated[Table[Unit], limits.MAX_UNITS]  # players, then placed units, then the rest
    buffs: Annotated[Table[Buff], limits.MAX_BUFFS]
    tallies: Annotated[Table[Tally], limits.MAX_TALLIES]
    shots: Annotated[Table[Shot], limits.MAX_SHOTS]
    timers: Annotated[Table[Timer], limits.MAX_TIMERS]

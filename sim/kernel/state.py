"""The whole state, and its undigested parts: working space, and what viewers read."""

from typing import Annotated

from sim.kernel import limits
from sim.kernel.codes import DamageType, EventKind, Facing, Footing, Presence, Role, Stat, Terrain, Trigger
from sim.kernel.fixed import Fixed
from sim.kernel.live import Blow, Live, Shot, Slots
from sim.kernel.records import Array, Millis, Record, Table


class Cell(Record):
    """A tile as it is now. The masks hold the bits of defenders."""

    watchers: int  # it is in their range
    skill_watchers: int  # it is in the range of their skill
    guards: int  # near enough that they might block here
    walkable: bool
    crate: bool
    occupied: bool
    footing: Footing
    terrain: Terrain
    wind_x: int
    wind_y: int


class Flow(Record):
    """The ways from every tile to one destination."""

    destination: int
    diagonal: bool
    distance: Annotated[Array[int], limits.TILES]  # NONE where there is no way
    waypoint: Annotated[Array[int], limits.TILES]


class Signal(Record):
    """A trigger that waits its turn."""

    trigger: Trigger
    holder: int
    actor: int
    other: int
    amount: int
    detail: int  # a damage type, a status, an element or the name of a timer
    muted: int  # bits: triggers that its abilities cannot set off again
    skilled: bool  # the holder's skill was running


class Candidate(Record):
    """A possible target. The lowest rank is best, then the lowest tiebreak, then the oldest."""

    slot: int
    rank: int
    tiebreak: int
    order: int


class Sum(Record):
    """The modifiers of one stat."""

    base: Millis  # NONE unless one is set
    flat: Millis
    percent: Millis
    product: Millis


class Origin(Record):
    """Where a buff comes from."""

    key: int
    group: int
    lender: int
    replaces: bool  # its amount follows a measure, so the newest holds and not the strongest


class Scratch(Record):
    """Either follows from the other parts, or means nothing between ticks."""

    sighted: int  # bits: defenders with an enemy in range
    skill_sighted: int
    departed: bool  # a unit has gone, and the lists need sweeping
    touched: int  # bits: the sums in use
    slow: Millis  # the strongest so far
    oldest_flow: int
    cue: Signal  # for abilities that run outside the queue
    asking: Signal  # for passives and attacks, which have no trigger
    news: Signal  # on its way into the queue
    origin: Origin
    fired: bool  # the last ability that follows nothing did
    muted: int
    heard_by_defenders: int  # bits: triggers that any of them overhears
    heard_by_enemies: int
    place_x: int  # of the timer that is due
    place_y: int
    blow: Blow
    swing: Shot
    sums: Annotated[Array[Sum], Stat]
    cells: Annotated[Array[Cell], limits.TILES]
    queued: Annotated[Array[bool], limits.TILES]
    frontier: Annotated[Array[int], limits.TILES]
    flows: Annotated[Table[Flow], limits.MAX_FLOWS]
    signals: Annotated[Table[Signal], limits.MAX_SIGNALS]
    falling: Slots
    candidates: Annotated[Table[Candidate], limits.MAX_UNITS]
    chosen: Slots
    last_chosen: Slots  # of the last ability that follows nothing
    aimed: Slots
    struck: Slots


class Event(Record):
    tick: int
    kind: EventKind
    unit: int
    other: int
    amount: int
    detail: int


class Figure(Record):
    """A unit as a viewer needs it. Positions are thousandths of a tile, and shares are thousandths."""

    id: int
    role: Role
    presence: Presence
    player: int
    place: int
    kit: int
    x: int
    y: int
    facing: Facing
    health: int
    max_health: int
    shield: int
    charge: int  # share of a cast; of a running skill, the share left
    skill_running: bool
    comeback: int  # share of the wait that is over
    statuses: int
    blocker: int
    phase: int
    flying: bool
    huge: bool
    stats: Annotated[Array[int], Stat]


class ShotFigure(Record):
    source: int
    target: int
    damage: DamageType
    x: int
    y: int


class CrateFigure(Record):
    """A crate that still stands."""

    row: int
    column: int
    health: int  # share


class Scene(Record):
    tick: int
    points: Annotated[Table[int], limits.MAX_PLAYERS]
    units: Annotated[Table[Figure], limits.MAX_UNITS]
    shots: Annotated[Table[ShotFigure], limits.MAX_SHOTS]
    crates: Annotated[Table[CrateFigure], limits.MAX_DEVICES]


class View(Record):
    """Written for viewers, and never read by the rules."""

    events_written: int  # event n is in row n % MAX_EVENTS
    events: Annotated[Table[Event], limits.MAX_EVENTS]
    scene: Scene


class State(Record):
    fixed: Fixed
    live: Live
    scratch: Scratch
    view: View

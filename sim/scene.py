"""What viewers see of a battle. Codes are named by the layout's enums, and no digest covers any of it."""

from sim.result import Block


class Figure(Block, frozen=True):
    """Positions are thousandths of a tile, with 0 the middle of row or column 0. Shares are thousandths."""

    id: int  # lasts as long as the unit, and is never reused
    role: int
    presence: int
    player: int  # index in the spec's players
    place: int  # a placed unit's index in its player's units; an enemy's in the spawns
    kit: int  # of enemies and battle summons: index in the spec's kits
    x: int
    y: int
    facing: int
    health: int
    max_health: int
    shield: int
    charge: int  # share of a cast; of a running skill, the share left
    skill_running: int
    comeback: int  # of a fallen unit: share of its wait that is over
    statuses: int  # bits
    blocker: int  # an id, or -1
    phase: int
    flying: int
    huge: int
    stats: tuple[int, ...]


class ShotFigure(Block, frozen=True):
    source: int
    target: int
    damage: int
    x: int
    y: int


class CrateFigure(Block, frozen=True):
    row: int
    column: int
    health: int  # share


class Scene(Block, frozen=True):
    tick: int
    points: tuple[int, ...]  # by player
    units: tuple[Figure, ...]
    shots: tuple[ShotFigure, ...]
    crates: tuple[CrateFigure, ...]


class Event(Block, frozen=True):
    tick: int
    kind: int
    unit: int  # an id, or -1
    other: int
    amount: int
    detail: int

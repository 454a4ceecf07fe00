"""Official routes."""

from rules.importer.source import Source
from rules.importer.tables import Checkpoint, Position, RouteRow, Vector
from sim.grid import Tile
from sim.spec import FARTHEST_OFFSET, Route, RouteStep, StepKind

_STEPS = {
    "MOVE": StepKind.MOVE,
    "PATROL_MOVE": StepKind.PATROL,
    "WAIT_FOR_SECONDS": StepKind.WAIT,
    "DISAPPEAR": StepKind.DISAPPEAR,
    "APPEAR_AT_POS": StepKind.APPEAR,
}


def import_route(source: Source, row: RouteRow) -> Route:
    if any(_on_the_tile(row.spawn_offset)):
        source.note("parts of routes left out", "spawnOffset")
    return Route(
        start=_tile(row.start_position),
        end=_tile(row.end_position),
        steps=tuple(step for each in row.checkpoints or () if (step := _step(source, each))),
        diagonal=row.allow_diagonal_move,
        scatter=max(map(abs, _on_the_tile(row.spawn_random_range))),
        on_foot=row.motion_mode in ("WALK", 0),
    )


def _step(source: Source, checkpoint: Checkpoint) -> RouteStep | None:
    kind = _STEPS.get(checkpoint.type)
    if kind is None:
        source.note("parts of routes left out", checkpoint.type)
        return None
    if kind is StepKind.WAIT:
        return RouteStep(kind=kind, seconds=max(checkpoint.time, 0))
    if kind is StepKind.DISAPPEAR or checkpoint.position is None:
        return RouteStep(kind=kind)
    if checkpoint.randomize_reach_offset:
        source.note("parts of routes left out", "randomizeReachOffset")
    return RouteStep(kind=kind, tile=_tile(checkpoint.position), offset=_on_the_tile(checkpoint.reach_offset))


def _on_the_tile(vector: Vector | None) -> tuple[float, float]:
    """In rows and columns."""
    rows, columns = (vector.y, vector.x) if vector else (0, 0)
    return _clamped(rows), _clamped(columns)


def _clamped(offset: float) -> float:
    return round(max(-FARTHEST_OFFSET, min(offset, FARTHEST_OFFSET)), 3)


def _tile(position: Position) -> Tile:
    return position.row, position.col

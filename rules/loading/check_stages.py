"""Checks of maps and routes, and that every walker can get through every stage that a mode draws."""

from collections.abc import Iterator
from itertools import product

from rules.loading.check_settings import BOSS_ROWS, FIELD_ROWS, FIELDS, geometry_findings
from rules.loading.draft import Draft, within
from rules.pack.problems import Finding, Key
from rules.pack.schema import Pack
from rules.pack.world import Stage
from rules.waves.lanes import gates_and_goals
from sim.grid import COLUMNS, LEGEND, ROWS, DeviceKind, Footing, Tile, tile_kind
from sim.kernel.limits import MAX_DEVICES
from sim.lanes import waypoints
from sim.spec import Route, StepKind

MOST_STEPS = 100
_TILELESS = (StepKind.WAIT, StepKind.DISAPPEAR)


def map_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    for name, route in pack.routes.items():
        yield from _route_findings(("routes", name), route)
    if pack.waves:
        for index, corner in enumerate(pack.waves.preview.pen):
            yield from _off_the_map(("waves", "preview", "pen", index), corner)
    drawn = {name for mode in pack.mode_waves.values() for name in mode.stages}
    placed = pack.match and not any(geometry_findings(pack.match))
    for name, stage in pack.stages.items():
        misdrawn = list(_drawing_findings(("stages", name), stage))
        yield from misdrawn
        for index, device in enumerate(stage.devices):
            yield from draft.reference(("stages", name, "devices", index, "summon"), device.summon, "summons")
        if not misdrawn:
            yield from _stray_footing(("stages", name), stage)
        if placed and not misdrawn and name in drawn and stage.weight:
            yield from ((("stages", name, "tiles"), cause) for cause in why_unplayable(pack, stage))


def _off_the_map(key: Key, tile: Tile) -> Iterator[Finding]:
    if not (0 <= tile[0] < ROWS and 0 <= tile[1] < COLUMNS):
        yield key, f"{list(tile)} is off the map of {ROWS} rows and {COLUMNS} columns"


def _route_findings(key: Key, route: Route) -> Iterator[Finding]:
    yield from _off_the_map((*key, "start"), route.start)
    yield from _off_the_map((*key, "end"), route.end)
    if len(route.steps) > MOST_STEPS:
        yield (*key, "steps"), f"has more than {MOST_STEPS} steps"
    for index, step in enumerate(route.steps):
        yield from within((*key, "steps", index, "seconds"), step.seconds, 0, 100_000)
        if step.tile:
            yield from _off_the_map((*key, "steps", index, "tile"), step.tile)
        elif step.kind not in _TILELESS:
            yield (*key, "steps", index), f"a step of kind {step.kind} needs a tile"


def _drawing_findings(key: Key, stage: Stage) -> Iterator[Finding]:
    if len(stage.tiles) != ROWS:
        yield (*key, "tiles"), f"has {len(stage.tiles)} rows, not {ROWS}"
    for index, row in enumerate(stage.tiles):
        if len(row) != COLUMNS:
            yield (*key, "tiles", index), f"has {len(row)} tiles, not {COLUMNS}"
        for mark in sorted(set(row) - set(LEGEND)):
            yield (*key, "tiles", index), f"{mark!r} is not one of the tiles {' '.join(LEGEND)}"
    if len(stage.devices) > MAX_DEVICES:
        yield (*key, "devices"), f"has more than {MAX_DEVICES} entries"
    for index, device in enumerate(stage.devices):
        yield from _off_the_map((*key, "devices", index, "tile"), device.tile)


def _stray_footing(key: Key, stage: Stage) -> Iterator[Finding]:
    """No player can use a tile on a row outside the fields, and a summon could land on it unseen."""
    for row in range(BOSS_ROWS.stop, ROWS):
        kinds = (tile_kind(stage.tiles, (row, column)) for column in range(COLUMNS))
        if row not in FIELD_ROWS and any(kind.footing is not Footing.NONE for kind in kinds):
            cause = f"has tiles for operators on row {row}, outside the fields ({FIELDS})"
            yield (*key, "tiles", ROWS - 1 - row), cause


def why_unplayable(pack: Pack, stage: Stage) -> Iterator[str]:
    gates, goals = gates_and_goals(pack, stage)
    if not gates or not goals:
        yield "the board's rows need a gate (S) and a goal (E)"
    (bottom, left), (top, right) = pack.match.geometry.board
    board = product(range(bottom, top + 1), range(left, right + 1))
    floats = any(device.kind is DeviceKind.RAFT for device in stage.devices)
    if not floats and all(tile_kind(stage.tiles, tile).footing is Footing.NONE for tile in board):
        yield "the board has no tile for an operator"
    for name in _walked_routes(pack):
        if leg := _cut_leg(stage, pack.routes[name]):
            yield f"walkers on route {name!r} have no way from {list(leg[0])} to {list(leg[1])}"


def _walked_routes(pack: Pack) -> list[str]:
    walked = {}
    for template in pack.templates.values():
        for action in template.actions:
            enemy = pack.enemies.get(action.enemy or "")
            walks = enemy and not enemy.flying and enemy.stats.move_speed
            if walks or (action.slot and not action.slot.flying):
                walked[action.route] = pack.routes.get(action.route)
    return [name for name, route in walked.items() if route and not any(_route_findings((), route))]


def _cut_leg(stage: Stage, route: Route) -> tuple[Tile, Tile] | None:
    """A step onto a wall is passed over: walkers go as near as they can."""
    tiles, devices = stage.tiles, stage.opening_devices
    blocked = {device.tile for device in devices if device.kind in (DeviceKind.PLATFORM, DeviceKind.MOUND)}
    stops = [
        (step.kind, step.tile)
        for step in route.steps
        if step.tile and step.kind not in _TILELESS
        if step.kind is StepKind.APPEAR or (tile_kind(tiles, step.tile).walkable and step.tile not in blocked)
    ]
    here = route.start
    for kind, there in [*stops, (StepKind.MOVE, route.end)]:
        # Tiles that both reach the end reach each other, which saves a flow field for each step.
        joined = all(waypoints(tiles, devices, tile, route.end) for tile in (here, there))
        if kind is not StepKind.APPEAR and not joined and not waypoints(tiles, devices, here, there):
            return here, there
        here = there
    return None

"""Flow fields: for one destination, the waypoint that a walker on each tile heads for."""

from sim.kernel.ground import centre_x, centre_y, column_of, row_of, shifted, tile_under
from sim.kernel.limits import MAX_FLOWS, NONE, TILE, TILES
from sim.kernel.numbers import sign
from sim.kernel.state import Flow, Scratch

CRATE_COST = 1000  # longer than any detour, so a crate is broken only where it bars the one way
ROUNDING = 2  # lengths by which a walker may stray from its line


def flow_to(scratch: Scratch, destination: int, diagonal: bool) -> Flow:
    """Valid until the next call, which may reuse the row."""
    for known in scratch.flows:
        if known.destination == destination and known.diagonal == diagonal:
            return known
    if scratch.flows.full:
        flow = scratch.flows[scratch.oldest_flow]
        scratch.oldest_flow = (scratch.oldest_flow + 1) % MAX_FLOWS
    else:
        flow = scratch.flows.add()
    flow.destination = destination
    flow.diagonal = diagonal
    _spread(scratch, flow)
    _smooth(scratch, flow)
    return flow


def is_open(scratch: Scratch, tile: int) -> bool:
    cell = scratch.cells[tile]
    return cell.walkable and not cell.crate


def is_clear(scratch: Scratch, x: int, y: int, goal: int) -> bool:
    """Whether the line from a point to the middle of `goal` touches no closed tile between the two."""
    start = tile_under(x, y)
    across = centre_x(goal) - x
    up = centre_y(goal) - y
    # A square touches the line if its middle is this near, in the scale of the cross product.
    margin = (abs(across) + abs(up)) * (TILE // 2 + ROUNDING)
    for rows in range(abs(row_of(goal) - row_of(start)) + 1):
        for columns in range(abs(column_of(goal) - column_of(start)) + 1):
            tile = shifted(start, rows * sign(up), columns * sign(across))
            if tile == start or tile == goal or is_open(scratch, tile):  # noqa: SIM109 - no tuples here
                continue
            if abs((centre_x(tile) - x) * up - (centre_y(tile) - y) * across) <= margin:
                return False
    return True


def _spread(scratch: Scratch, flow: Flow) -> None:
    """Shortest ways by a first-in, first-out search. A tile keeps the first neighbour to reach it."""
    for tile in range(TILES):
        flow.distance[tile] = NONE
        flow.waypoint[tile] = NONE
    flow.distance[flow.destination] = 0
    scratch.frontier[0] = flow.destination
    taken = 0
    added = 1
    while taken < added:
        tile = scratch.frontier[taken % TILES]
        taken += 1
        scratch.queued[tile] = False
        for side in range(4):
            neighbour = _neighbour(tile, side)
            if _shorten(scratch, flow, tile, neighbour) and not scratch.queued[neighbour]:
                scratch.queued[neighbour] = True
                scratch.frontier[added % TILES] = neighbour
                added += 1


def _neighbour(tile: int, side: int) -> int:
    """Up, right, down, left: this order decides between lanes of one length."""
    return shifted(tile, int(side == 0) - int(side == 2), int(side == 1) - int(side == 3))


def _shorten(scratch: Scratch, flow: Flow, tile: int, neighbour: int) -> bool:
    if neighbour == NONE or not scratch.cells[neighbour].walkable:
        return False
    distance = flow.distance[tile] + (CRATE_COST if scratch.cells[neighbour].crate else 1)
    if NONE != flow.distance[neighbour] <= distance:
        return False
    flow.distance[neighbour] = distance
    flow.waypoint[neighbour] = tile
    return True


def _smooth(scratch: Scratch, flow: Flow) -> None:
    """Moves each waypoint on for as long as the next is in sight. Later tiles build on earlier ones."""
    for tile in range(TILES):
        waypoint = flow.waypoint[tile]
        if waypoint == NONE:
            continue
        while flow.waypoint[waypoint] != NONE and _in_sight(
            scratch, tile, flow.waypoint[waypoint], flow.diagonal
        ):
            waypoint = flow.waypoint[waypoint]
        flow.waypoint[tile] = waypoint


def _in_sight(scratch: Scratch, tile: int, goal: int, diagonal: bool) -> bool:
    """Whether Bresenham's line is open, both sides of each diagonal step included."""
    up = row_of(goal) - row_of(tile)
    across = column_of(goal) - column_of(tile)
    if not diagonal and up != 0 and across != 0:
        return False
    error = abs(across) - abs(up)
    while is_open(scratch, tile):
        if tile == goal:
            return True
        columns = sign(across) if 2 * error > -abs(up) else 0
        rows = sign(up) if 2 * error < abs(across) else 0
        if rows != 0 and columns != 0 and not _corner_open(scratch, tile, rows, columns):
            return False
        error += abs(rows * across) - abs(columns * up)
        tile = shifted(tile, rows, columns)
    return False


def _corner_open(scratch: Scratch, tile: int, rows: int, columns: int) -> bool:
    return is_open(scratch, shifted(tile, rows, 0)) and is_open(scratch, shifted(tile, 0, columns))

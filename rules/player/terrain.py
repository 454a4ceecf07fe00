"""The ground under a player's board: where it lies on the map, and who may stand where."""

from functools import lru_cache

from rules.pack.fighters import is_ranged
from rules.pack.roster import Placement, SummonReach
from rules.pack.schema import Pack
from rules.pack.settings import Geometry
from rules.pack.world import Stage
from rules.state.game import Game
from rules.state.player import Piece, PieceKind, Player
from rules.state.terrain import Side, TerrainView
from sim.grid import (
    COLUMNS,
    ROWS,
    Device,
    DeviceKind,
    Facing,
    Footing,
    Terrain,
    Tile,
    range_offsets,
    tile_kind,
)

_MIRRORED = {Facing.RIGHT: Facing.LEFT, Facing.LEFT: Facing.RIGHT}
_NEIGHBOURS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def is_on_board(geometry: Geometry, tile: Tile) -> bool:
    (bottom, left), (top, right) = geometry.board
    return bottom <= tile[0] <= top and left <= tile[1] <= right


def map_tile(geometry: Geometry, side: Side, tile: Tile) -> Tile:
    row, column = tile
    match side:
        case Side.HOME:
            return tile
        case Side.UNITE_RIGHT:
            return row, column + geometry.unite_column_shift
        case Side.BOSS_LEFT:
            return row + geometry.boss_row_shift, column
        case Side.BOSS_RIGHT:
            return row + geometry.boss_row_shift, COLUMNS - 1 - column


def board_tile(geometry: Geometry, side: Side, tile: Tile) -> Tile:
    """The reverse of `map_tile`."""
    row, column = map_tile(geometry, side, (0, 0))
    return tile[0] - row, column - tile[1] if side is Side.BOSS_RIGHT else tile[1] - column


def map_facing(side: Side, facing: Facing) -> Facing:
    return _MIRRORED.get(facing, facing) if side is Side.BOSS_RIGHT else facing


def deploy_side(game: Game, player: Player) -> Side:
    if not game.in_boss_round:
        return Side.HOME
    is_second = any(group[1:] == [player.seat] for group in game.state.pairs)
    return Side.BOSS_RIGHT if is_second else Side.BOSS_LEFT


def device_kinds(stage: Stage, changes: dict[int, DeviceKind | None]) -> list[DeviceKind | None]:
    """What stands in the place of each of the stage's devices."""
    return [
        changes.get(place, None if each.hidden else each.kind) for place, each in enumerate(stage.devices)
    ]


def standing_devices(stage: Stage, changes: dict[int, DeviceKind | None]) -> list[Device]:
    return [
        Device(kind=kind, tile=device.tile, facing=device.facing)
        for device, kind in zip(stage.devices, device_kinds(stage, changes), strict=True)
        if kind
    ]


def terrain(game: Game, player: Player) -> TerrainView:
    stage, side = game.state.opening.stage, deploy_side(game, player)
    if not (player.devices or player.footing):
        return _terrain(game.pack, stage, side, (), ())
    return _terrain(game.pack, stage, side, tuple(player.devices.items()), tuple(player.footing.items()))


@lru_cache(maxsize=512)
def _terrain(
    pack: Pack,
    stage_id: str,
    side: Side,
    changes: tuple[tuple[int, DeviceKind | None], ...],
    overrides: tuple[tuple[Tile, Footing], ...],
) -> TerrainView:
    stage, geometry = pack.stages[stage_id], pack.match.geometry
    (bottom, _), (top, right) = geometry.board
    # A row of margin shows the teleports and blowers beside the board.
    rows, columns = range(bottom - 1, top + 2), range(right + 1)
    on_map = {(row, column): map_tile(geometry, side, (row, column)) for row in rows for column in columns}
    on_board = {there: here for here, there in on_map.items()}
    devices = [
        Device(kind=device.kind, tile=on_board[device.tile], facing=map_facing(side, device.facing))
        for device in standing_devices(stage, dict(changes))
        if device.tile in on_board
    ]
    footing = {
        tile: _footing(stage, there, [device.kind for device in devices if device.tile == tile])
        for tile, there in on_map.items()
        if is_on_board(geometry, tile)
    }
    footing |= {tile: kind for tile, kind in overrides if tile in footing}
    return TerrainView(
        side=side,
        origin=(rows[0], columns[0]),
        rows=tuple(
            "".join(stage.tiles[ROWS - 1 - r][c] for r, c in (on_map[row, column] for column in columns))
            for row in reversed(rows)
        ),
        devices=tuple(devices),
        tiles={
            Placement.LOW: tuple(tile for tile, kind in footing.items() if kind is Footing.LOW),
            Placement.ANY: tuple(tile for tile, kind in footing.items() if kind is not Footing.NONE),
        },
    )


def _footing(stage: Stage, tile: Tile, devices: list[DeviceKind]) -> Footing:
    ground = tile_kind(stage.tiles, tile)
    if DeviceKind.PLATFORM in devices:
        return Footing.HIGH
    if any(kind not in (DeviceKind.RAFT, DeviceKind.BUSH) for kind in devices):
        return Footing.NONE
    return Footing.LOW if DeviceKind.RAFT in devices and ground.terrain is Terrain.WATER else ground.footing


def placement_of(game: Game, player: Player, piece: Piece) -> Placement:
    if piece.kind is PieceKind.SUMMON:
        return game.pack.summons[piece.id].placement
    operator = game.roster(player).operators[piece.id]
    return Placement.ANY if is_ranged(operator) else operator.placement


def legal_tiles(
    game: Game, player: Player, piece: Piece, owner_at: tuple[Tile, Facing] | None = None
) -> tuple[Tile, ...]:
    """Occupied ones included. `owner_at` judges a summon as if its owner stood there."""
    tiles = terrain(game, player).tiles[placement_of(game, player, piece)]
    if piece.kind is not PieceKind.SUMMON:
        return tiles
    owner = player.find(piece.owner)
    if owner is None or owner.tile is None:
        return ()
    reach = game.pack.summons[piece.id].reach
    if reach is SummonReach.ANYWHERE:
        return tiles
    (row, column), facing = owner_at or (owner.tile, owner.facing)
    picture = game.roster(player).deployed_range(owner.id, owner.elite)
    offsets = _NEIGHBOURS if reach is SummonReach.ADJACENT else range_offsets(picture, facing)
    near = {(row + rows, column + columns) for rows, columns in offsets}
    return tuple(filter(near.__contains__, tiles))

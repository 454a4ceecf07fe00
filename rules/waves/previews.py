"""What players see of a wave while they prepare: a list for each gate, and models in the pen."""

from collections import Counter
from functools import lru_cache
from itertools import product

from rules.pack.schema import Pack
from rules.waves.opening import Opening
from rules.waves.wave import Wave
from sim.grid import LEGEND, Tile, tile_kind
from sim.kits import Rank
from sim.model import Model
from sim.spec import FieldKind


class PreviewEntry(Model, frozen=True, kw_only=True):
    enemy: str
    count: int
    delay: float  # game seconds until its action starts
    elite: bool = False  # any rank above normal
    boss: bool = False
    bounty: bool = False


class GatePreview(Model, frozen=True, kw_only=True):
    gate: Tile
    entries: tuple[PreviewEntry, ...]  # earliest first


class PenModel(Model, frozen=True, kw_only=True):
    enemy: str
    tile: Tile


class Preview(Model, frozen=True, kw_only=True):
    total: int
    gates: tuple[GatePreview, ...]  # highest first
    models: tuple[PenModel, ...]


def preview(pack: Pack, opening: Opening, wave: Wave) -> Preview:
    entries = _entries(pack, wave)
    gates = tuple(
        GatePreview(gate=gate, entries=tuple(entry for start, entry in entries if start == gate))
        for gate in sorted({start for start, _ in entries}, reverse=True)
    )
    return Preview(total=wave.total, gates=gates, models=_models(pack, opening.stage, wave, entries))


def _entries(pack: Pack, wave: Wave) -> list[tuple[Tile, PreviewEntry]]:
    entries = []
    for group in sorted((group for group in wave.groups if group.arrivals), key=lambda group: group.delay):
        for (enemy, bounty), count in Counter((one.enemy, one.bounty) for one in group.arrivals).items():
            rank = pack.enemies[enemy].rank
            entry = PreviewEntry(
                enemy=enemy,
                count=count,
                delay=group.delay,
                elite=rank is not Rank.NORMAL,
                boss=rank is Rank.LEADER,
                bounty=bounty,
            )
            entries.append((group.route.start, entry))
    return entries


def _models(
    pack: Pack, stage: str, wave: Wave, entries: list[tuple[Tile, PreviewEntry]]
) -> tuple[PenModel, ...]:
    rules = pack.waves.preview
    shift = rules.boss_row_shift if wave.kind is FieldKind.BOSS else rules.row_shift
    total = wave.total
    shown = min(total, rules.models)
    placed: Counter[tuple[Tile, ...]] = Counter()
    models = []
    for (row, column), entry in entries:
        zone = _zone(pack, stage, (row + shift, column))
        if not zone:
            continue
        count = entry.count if entry.elite else max(1, round(entry.count * shown / total))
        for number in range(placed[zone] + 1, placed[zone] + count + 1):
            place = min(max(round(number * len(zone) / shown) - 1, 0), len(zone) - 1)
            models.append(PenModel(enemy=entry.enemy, tile=zone[place]))
        placed[zone] += count
    return tuple(models)


@lru_cache(maxsize=512)
def _zone(pack: Pack, stage: str, target: Tile) -> tuple[Tile, ...]:
    """The pen's tiles around the nearest of its gates that is not above `target`; failing that, all."""
    tiles = pack.stages[stage].tiles
    (bottom, left), (top, right) = pack.waves.preview.pen
    pen = list(product(range(bottom, top + 1), range(left, right + 1)))
    anchors = [tile for tile in pen if tile_kind(tiles, tile) == LEGEND["S"]]
    floor = [tile for tile in pen if tile_kind(tiles, tile).walkable and tile not in anchors]
    below = [anchor for anchor in anchors if anchor[0] <= target[0]]
    if not below:
        return tuple(floor)
    anchor = _nearest(below, target)
    return tuple(tile for tile in floor if _nearest(anchors, tile) == anchor)


def _nearest(tiles: list[Tile], to: Tile) -> Tile:
    return min(tiles, key=lambda tile: abs(tile[0] - to[0]) + abs(tile[1] - to[1]))

"""Every tile and facing that a unit could take on one board, as arrays that score them all at once."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.grid import COLUMNS, ROWS, Facing, RangePicture, Tile, range_offsets

Numbers = NDArray[np.float64]

OFF_MAP = ROWS * COLUMNS  # the place, in an array by tile, of every tile outside the map


class Post(NamedTuple):
    tile: Tile
    facing: Facing


def place_of(tile: Tile) -> int:
    row, column = tile
    return row * COLUMNS + column if 0 <= row < ROWS and 0 <= column < COLUMNS else OFF_MAP


def marked(tiles: Iterable[Tile]) -> Numbers:
    """An array by tile, with 1 on these."""
    marks = np.zeros(OFF_MAP + 1)
    marks[list(map(place_of, tiles))] = 1
    marks[OFF_MAP] = 0
    return marks


@lru_cache(maxsize=16384)
def covered(picture: RangePicture, post: Post) -> frozenset[Tile]:
    row, column = post.tile
    return frozenset((row + up, column + across) for up, across in range_offsets(picture, post.facing))


def ahead(post: Post) -> Tile:
    [tile] = covered(("@#",), post) - {post.tile}
    return tile


class Posts:
    def __init__(self, tiles: tuple[Tile, ...]) -> None:
        self.all = [Post(tile, facing) for tile in tiles for facing in Facing]
        self.numbers = {post: number for number, post in enumerate(self.all)}
        self.places = np.array([place_of(post.tile) for post in self.all], np.intp)
        self.places_ahead = np.array([place_of(ahead(post)) for post in self.all], np.intp)
        self.rows, self.columns = np.divmod(self.places, COLUMNS)
        self._ranges: dict[RangePicture, NDArray[np.intp]] = {}

    def sums(self, picture: RangePicture, by_tile: Numbers) -> Numbers:
        """For each post, the sum over the tiles in that range."""
        if picture not in self._ranges:
            offsets = np.array([range_offsets(picture, facing) for facing in Facing], np.intp)
            up, across = np.tile(offsets, (len(self.all) // len(Facing), 1, 1)).T
            rows, columns = up + self.rows, across + self.columns
            is_on_map = (rows >= 0) & (rows < ROWS) & (columns >= 0) & (columns < COLUMNS)
            self._ranges[picture] = np.where(is_on_map, rows * COLUMNS + columns, OFF_MAP)
        sums: Numbers = by_tile[self._ranges[picture]].sum(axis=0)
        return sums


posts_on = lru_cache(maxsize=64)(Posts)

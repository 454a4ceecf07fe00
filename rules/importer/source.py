"""A folder of official tables. Whatever goes wrong in reading one, the error names it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from rules.importer.blackboard import MissingKeyError
from rules.importer.coverage import Coverage
from rules.importer.tables import (
    ActivityTable,
    EnemyLevel,
    EnemyRecord,
    EnemyReference,
    ListedEnemy,
    Position,
    Row,
    Season,
)
from sim.grid import COLUMNS, RangePicture, range_picture

T = TypeVar("T")

ACTIVITY_TABLE = "excel/activity_table.json"
ENEMY_TABLE = "levels/enemydata/enemy_database.json"
RANGE_TABLE = "excel/range_table.json"
LARGEST_TABLE = 512 * 2**20


class ImportFailedError(Exception):
    pass


class RangeRow(Row, kw_only=True):
    grids: list[Position]


class Source:
    def __init__(self, folder: Path, season: str | None = None) -> None:
        self.folder = folder
        self.notes: dict[str, dict[str, None]] = {}  # what could not be modelled, and of whom
        self.coverage = Coverage()
        self._records: dict[str, dict[str, Raw]] = {}
        table = self.read(ACTIVITY_TABLE, ActivityTable)
        seasons = table.activity.seasons
        self.common = table.auto_chess_data
        self.season_id = season or max(seasons, key=_by_number, default="")
        if self.season_id not in seasons:
            listed = ", ".join(seasons) or "none"
            raise ImportFailedError(f"{ACTIVITY_TABLE}: has no season {self.season_id!r}; it has {listed}")
        self._season = seasons[self.season_id]
        self.season = self.season_as(Season)
        self._enemies = self.read(ENEMY_TABLE, dict[str, Raw])
        if "enemies" in self._enemies:  # mirrors have either a list of pairs or a plain mapping
            listed_enemies = decode(self._enemies["enemies"], list[ListedEnemy], ENEMY_TABLE)
            self._enemies = {enemy.key: enemy.value for enemy in listed_enemies}

    def note(self, what: str, subject: str) -> None:
        self.notes.setdefault(what, {})[subject] = None

    def season_as(self, wanted: type[T]) -> T:
        """The keys of the season that this struct names."""
        return decode(self._season, wanted, f"{ACTIVITY_TABLE}, season {self.season_id}")

    def has(self, name: str) -> bool:
        try:
            return self._find(name).is_file()
        except (ImportFailedError, OSError):
            return False

    def records(self, name: str) -> dict[str, Raw]:
        """A table by id, or nothing. Not yet decoded: a user's holds far more than the season needs."""
        if name not in self._records:
            self._records[name] = self.read(name, dict[str, Raw]) if self.has(name) else {}
        return self._records[name]

    def record(self, name: str, key: str, wanted: type[T]) -> T | None:
        raw = self.records(name).get(key)
        return None if raw is None else decode(raw, wanted, f"{name}, {key}")

    def range(self, key: str) -> RangePicture:
        """Raises MissingKeyError."""
        row = self.record(RANGE_TABLE, key, RangeRow)
        if row is None:
            raise MissingKeyError(f"the range {key}")
        return range_picture(
            (tile.row, tile.col) for tile in row.grids if max(abs(tile.row), abs(tile.col)) < COLUMNS
        )

    def read(self, name: str, wanted: type[T]) -> T:
        try:
            path = self._find(name)
            if path.stat().st_size > LARGEST_TABLE:
                raise ImportFailedError(f"{name}: is larger than {LARGEST_TABLE // 2**20} MB")
            return decode(path.read_bytes().removeprefix(BOM_UTF8), wanted, name)
        except OSError as error:
            raise ImportFailedError(f"{name}: cannot be read: {error}") from error

    def has_enemy(self, key: str) -> bool:
        return key in self._enemies

    def enemy(self, key: str, level: int, overrides: Iterable[EnemyReference] = ()) -> EnemyRecord:
        references = [reference for reference in overrides if reference.id == key]
        place = f"{ENEMY_TABLE}, enemy {key}"
        layers = []
        if all(reference.use_db for reference in references):
            if key not in self._enemies:
                raise ImportFailedError(f"{ENEMY_TABLE}: has no enemy {key!r}")
            levels = {
                one.level: one.enemy_data for one in decode(self._enemies[key], list[EnemyLevel], place)
            }
            layers += [levels.get(0, {}), levels.get(level, {})]
        layers += [reference.overwritten_data or {} for reference in references]
        merged: dict[str, Any] = {}
        for layer in layers:
            _lay_over(merged, layer)
        try:
            return msgspec.convert(merged, EnemyRecord)
        except msgspec.ValidationError as error:
            raise ImportFailedError(f"{place}: is malformed: {error}") from error

    def _find(self, name: str) -> Path:
        """Tables spell level paths in mixed case, and mirrors store them in lower case."""
        path = self.folder
        for part in name.split("/"):
            spellings = [child for child in _children(path) if child.name.lower() == part.lower()]
            if not spellings:
                raise ImportFailedError(f"{name}: is missing from {self.folder}")
            path = min(spellings)
        return path


def level_file(level_id: str) -> str:
    return f"levels/{level_id.lower()}.json"


def _children(path: Path) -> Iterable[Path]:
    return path.iterdir() if path.is_dir() else ()


def _by_number(season: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", season)]


def decode(data: bytes | Raw, wanted: type[T], place: str) -> T:
    try:
        return msgspec.json.decode(data, type=wanted)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ImportFailedError(f"{place}: is malformed: {error}") from error


def _lay_over(record: dict[str, Any], layer: dict[str, Any]) -> None:
    for key, value in layer.items():
        if isinstance(value, dict) and "m_defined" in value:
            value = value.get("m_value") if value["m_defined"] else None
        if key == "attributes" and isinstance(value, dict):
            _lay_over(record.setdefault(key, {}), value)
        elif value not in (None, [], {}) and key != "attributes":
            record[key] = value

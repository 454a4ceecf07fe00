"""A spec as a starting record: the kernel's fixed part, with only the used rows of each table."""

import struct
import zlib

from sim.abilities import Ability, DamageType
from sim.compression import inflate
from sim.grid import RangePicture
from sim.kernel import codes, limits
from sim.kernel.fixed import Fixed
from sim.kernel.limits import NONE
from sim.kernel.records import fields_of
from sim.kit_rows import (
    Attacks,
    PackedAbility,
    PackedReadings,
    packed_kit,
)
from sim.kits import Attack, Kit, Stats
from sim.rows import (
    SpecError,
    map_tables,
    rules_row,
    scaled,
    step_rows,
    strip_rows,
    tile_index,
    words,
)
from sim.spec import BattleSpec, Carried, UnitSpec

__all__ = ["SpecError", "compress", "expand", "starting_record"]

LARGEST_EXPANSION = 4 << 20  # bytes; above any starting record or live state

_WORD = struct.Struct("<q")
_PAIR = struct.Struct("<2q")
_SPAWN = struct.Struct("<6q")
_NAMES = struct.Struct("<6q")
_TABLES = [field for field in fields_of(Fixed) if field.sequence]


def compress(record: bytes) -> bytes:
    return zlib.compress(record)


def expand(data: bytes) -> bytes:
    """Raises ValueError for anything but one whole zlib stream of a sane size."""
    return inflate(data, LARGEST_EXPANSION, "the state")


def starting_record(spec: BattleSpec) -> bytes:
    """Raises SpecError if the spec names something that it lacks, or is beyond a capacity."""
    try:
        tables = _Tables(spec).build()
        header = words(codes.FieldKind[spec.kind.name], spec.seed & 0xFFFFFFFF, spec.time_limit, spec.pool)
    except struct.error as error:
        raise SpecError(f"a number in the spec is too large: {error}") from error
    parts = [header, rules_row(spec.rules)]
    for field in _TABLES:
        rows = tables[field.name]
        _check(len(rows), field.capacity, field.name)
        parts.append(words(len(rows)))
        parts += rows
    return b"".join(parts)


def _check(count: int, capacity: int, what: str) -> None:
    if count > capacity:
        raise SpecError(f"a battle holds at most {capacity} {what}, not {count}")


def _holder(abilities: tuple[Ability, ...]) -> Kit:
    """The kit of a player."""
    return Kit(stats=Stats(health=1), attack=Attack(damage=DamageType.NONE), abilities=abilities)


class _Tables:
    """Numbers the names in one spec."""

    def __init__(self, spec: BattleSpec) -> None:
        if not spec.players:
            raise SpecError("a battle needs a player")
        if not 0 <= spec.pool <= limits.LARGEST:
            raise SpecError(f"the pool must be from 0 to {limits.LARGEST}")
        self.spec = spec
        self.kits = list(spec.kits.values())
        self.named_kits = {key: index for index, key in enumerate(spec.kits)}
        self.bonds: dict[str, int] = {}
        self.tags: dict[str, int] = {}  # each with its bit
        self.reaches: dict[RangePicture, tuple[int, int]] = {}
        self.aims: dict[Attacks, bytes] = {}
        self.readings: dict[PackedReadings, int] = {}
        self.rows: dict[str, list[bytes]] = {field.name: [] for field in _TABLES}

    def build(self) -> dict[str, list[bytes]]:
        rows = self.rows
        rows["grounds"], rows["tiles"], rows["devices"] = map_tables(self.spec.tiles, self.spec.devices)
        for route in self.spec.routes:
            scatter = scaled(route.scatter, limits.TILE)
            rows["routes"].append(words(tile_index(route.start), len(rows["steps"]), route.diagonal, scatter))
            rows["steps"] += step_rows(route)
        self._add_spawns()
        self._add_players()
        self._add_kits()
        return rows

    def _named_kit(self, key: str) -> int:
        if key not in self.named_kits:
            raise SpecError(f"the spec has no kit {key!r}")
        return self.named_kits[key]

    def _new_kit(self, kit: Kit) -> int:
        self.kits.append(kit)
        return len(self.kits) - 1

    def _add_spawns(self) -> None:
        """Differences, not ticks and indexes, so that a regular wave compresses to almost nothing."""
        spawns = self.spec.spawns
        rows = self.rows["spawns"]
        before = 0
        for tick, index in sorted((max(0, spawn.tick), index) for index, spawn in enumerate(spawns)):
            spawn = spawns[index]
            if not (0 <= spawn.route < len(self.spec.routes) and 0 <= spawn.source < limits.MAX_SEATS):
                raise SpecError(f"spawn {index} names a route or a seat that does not exist")
            kit = self._named_kit(spawn.kit)
            rows.append(
                _SPAWN.pack(tick - before, index - len(rows), kit, spawn.route, spawn.source, spawn.coins)
            )
            before = tick

    def _add_players(self) -> None:
        players = self.spec.players
        _check(len(players), limits.MAX_PLAYERS, "players")
        layers_by_bond: dict[str, list[int]] = {}
        for index, player in enumerate(players):
            _check(len(player.units), limits.MAX_PLACED, "units of one player")
            self.rows["players"].append(
                words(player.seat, self._new_kit(_holder(player.abilities)), len(player.layers))
            )
            for place, (bond, layers) in enumerate(player.layers.items()):
                row = layers_by_bond.setdefault(bond, [0, NONE] * limits.MAX_PLAYERS)
                row[2 * index : 2 * index + 2] = max(0, min(layers, self.spec.rules.layer_cap)), place
            first = len(self.rows["placements"])
            placements = {unit.uid: first + place for place, unit in enumerate(player.units)}
            self.rows["placements"] += [self._placement(index, unit, placements) for unit in player.units]
        self.bonds = {bond: index for index, bond in enumerate(layers_by_bond)}
        self.rows["bonds"] = [words(*row) for row in layers_by_bond.values()]

    def _placement(self, player: int, unit: UnitSpec, placements: dict[int, int]) -> bytes:
        carried = unit.carried or Carried(health=0, charge=0)
        owner = NONE if unit.owner is None else placements.get(unit.owner, NONE)
        return words(
            *(player, self._new_kit(unit.kit), tile_index(unit.tile), codes.Facing[unit.facing.name]),
            *(owner, unit.owner is not None, unit.carried is not None),
            *(min(carried.health, limits.MILLI), min(carried.charge, limits.LARGEST), carried.skill_running),
        )

    def _add_kits(self) -> None:
        """Kits share the rows of equal abilities, such as a bond's."""
        kits = [packed_kit(kit) for kit in self.kits]
        numbers: dict[PackedAbility, bytes] = {}
        holdings, abilities = self.rows["holdings"], self.rows["abilities"]
        starts = []
        for packed in kits:
            _check(packed.passive, limits.MAX_PASSIVES, "passive abilities on one unit")
            starts.append(len(holdings))
            for ability in packed.abilities:
                number = numbers.get(ability)
                if number is None:
                    number = numbers[ability] = _WORD.pack(len(numbers))
                    abilities.append(ability.whole or self._ability(ability))
                holdings.append(number)
        aims = [self._aims(packed.attacks) for packed in kits]
        for kit, packed, start, aim in zip(self.kits, kits, starts, aims, strict=True):
            tags = sum([self.tags[tag] for tag in self.tags.keys() & kit.tags])
            self.rows["kits"].append(_PAIR.pack(start, tags) + aim + packed.tail)

    def _aims(self, attacks: Attacks) -> bytes:
        found = self.aims.get(attacks)
        if found is None:
            (reach, aim), (skill_reach, skill_aim) = attacks
            found = words(*self._reach(reach), *self._reach(skill_reach))
            for readings in (aim, skill_aim):
                found += readings.counts + _WORD.pack(self._first_reading(readings))
            self.aims[attacks] = found
        return found

    def _ability(self, ability: PackedAbility) -> bytes:
        return ability.head + _NAMES.pack(
            self._first_reading(ability.readings) if ability.readings.rows else 0,
            *(self._reach(ability.range) if ability.range else (0, 0)),
            0 if ability.tag is None else self._tag(ability.tag),
            self.bonds.get(ability.bond or "", NONE),
            0 if ability.kit is None else self._named_kit(ability.kit),
        )

    def _tag(self, tag: str) -> int:
        if tag not in self.tags:
            _check(len(self.tags) + 1, limits.MAX_TAGS, "tags that abilities name")
            self.tags[tag] = 1 << len(self.tags)
        return self.tags[tag]

    def _first_reading(self, readings: PackedReadings) -> int:
        first = self.readings.get(readings)
        if first is None:
            rows = self.rows["readings"]
            first = self.readings[readings] = len(rows)
            rows += readings.rows
            for place, is_tag, name in readings.unnumbered:
                rows[first + place] += _WORD.pack(self._tag(name) if is_tag else self.bonds.get(name, NONE))
        return first

    def _reach(self, picture: RangePicture) -> tuple[int, int]:
        if picture not in self.reaches:
            strips = strip_rows(picture)
            self.reaches[picture] = len(self.rows["strips"]), len(strips)
            self.rows["strips"] += strips
        return self.reaches[picture]

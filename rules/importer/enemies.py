"""Official enemies, as kits."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rules.importer.behaviour import guessed_rows, seems_arts
from rules.importer.blackboard import MissingKeyError
from rules.importer.enemy_entry import EnemyEntry
from rules.importer.raising import raising
from rules.importer.source import Source, level_file
from rules.importer.tables import Attributes, EnemyLevelFile, EnemyReference, RoundLevel, WaveAttributes
from rules.pack.world import Enemy, EnemyType, PowerWeights, SlotWorth
from rules.waves.counts import power
from sim.abilities import DamageType, Status
from sim.grid import Tile
from sim.kits import Attack, Rank, Stats

MOST_HITS = 100  # the tables write a number of hits as a health this small
SHORT_RANGE = 2.0  # tiles, for a ranged enemy whose range is not in the tables
FIELD_RANGE = 12.0  # from the middle of a boss field to its corners
_LEVEL_TAGS = {"NORMAL": "normal", "ELITE": "elite", "BOSS": "leader"}
_LEADER_IMMUNITIES = (Status.STUN, Status.SILENCE, Status.SLEEP, Status.FREEZE, Status.LEVITATE, Status.FEAR)


class Role(msgspec.Struct, frozen=True):
    """What a leader's template makes of an enemy."""

    rank: Rank | None = None
    stands: bool = False
    place: tuple[RoundLevel, Tile] | None = None  # of a leader: its level, and where it starts


NO_ROLE = Role()


class Bestiary:
    """The enemies imported so far."""

    def __init__(self, source: Source) -> None:
        constants, season = source.common.const_data, source.season
        self.source = source
        self.enemies: dict[str, Enemy] = {}
        self.weights = PowerWeights(
            health=constants.enemy_max_hp_factor,
            attack=constants.enemy_atk_factor,
            defence=constants.enemy_def_factor,
            resist=constants.enemy_magic_resistance_factor,
        )
        self._overrides: list[EnemyReference] = []
        if constants.enemy_data_level_id:
            name = level_file(constants.enemy_data_level_id)
            self._overrides = source.read(name, EnemyLevelFile).enemy_db_refs or []
        entries = season.special_enemy_info_dict.values()
        self._heads = {entry.special_enemy_key: EnemyType.__members__.get(entry.type) for entry in entries}
        self._in_waves = {
            key
            for entry in entries
            for key in (
                entry.special_enemy_key,
                *entry.attached_normal_enemy_keys,
                *entry.attached_elite_enemy_keys,
            )
        }
        self._leaders = {
            row.enemy_id: key
            for key, row in source.common.boss_info_dict.items()
            if key in season.boss_info_dict
        }
        self._unfinished: list[str] = []
        self._devices: dict[str, Enemy] = {}  # that leaders raise

    def worth(self, key: str) -> SlotWorth:
        """For the count rule, which knows nothing of overrides."""
        listed = self._listed(key)
        base = self.source.enemy(key, listed.level).attributes
        total = power(self.weights, base.max_hp, base.atk, base.defence, base.magic_resistance)
        return SlotWorth(power=total, effectiveness=listed.enemy_battle_effectiveness_factor)

    def add(
        self, key: str, template: str = "", overrides: Sequence[EnemyReference] = (), role: Role = NO_ROLE
    ) -> str:
        """Its id: the official one, unless `template` needs other stats than the enemy already has."""
        if not template and key in self.enemies:
            return key
        level = next((one.level for one in overrides if one.id == key), self._listed(key).level)
        record = self.source.enemy(key, level, [*self._overrides, *overrides])

        def import_offspring(child: str) -> str:
            if child in self._devices:
                return child
            if child in self._unfinished or not self.source.has_enemy(child):
                raise MissingKeyError(child)
            return self.add(child, template, overrides)

        kind = "leaders" if key in self._leaders else "enemies"
        self._unfinished.append(key)
        entry = EnemyEntry(self.source, kind, self._leaders.get(key, key), key, record, import_offspring)
        enemy = self._enemy(key, entry, role)
        self._unfinished.pop()
        known = (
            name for name, other in self.enemies.items() if name.partition("__")[0] == key and other == enemy
        )
        name = next(known, f"{key}__{template}" if key in self.enemies else key)
        self.enemies[name] = enemy
        return name

    def _listed(self, key: str) -> WaveAttributes:
        return self.source.common.random_enemy_attribute_dict.get(key, WaveAttributes())

    def _enemy(self, key: str, entry: EnemyEntry, role: Role) -> Enemy:
        record, recipe, heads = entry.record, entry.recipe, self._heads.get(key)
        rank = role.rank or (Rank.NORMAL if record.level_type == "NORMAL" else Rank.ELITE)
        stays = recipe.get("stands", False)
        stats = _stats(record.attributes, role.stands or stays)
        flying = self._listed(key).is_fly_enemy
        rows = None if entry.has_recipe else guessed_rows(entry, heads)
        enemy = Enemy(
            name=record.name or key,
            text=entry.text,
            type=heads or EnemyType.SPECIAL,
            stats=stats,
            attack=_attack(entry, role),
            skill=entry.skill(),
            abilities=entry.abilities(rows) + entry.abilities(_resistances(record.attributes)),
            tags=_tags(entry, rank),
            immune=(*_immunities(record.attributes, rank), *map(Status, recipe.get("immune", ()))),
            flying=record.motion == "FLY" if flying is None else flying,
            rank=rank,
            huge=rank is Rank.LEADER and role.stands,
            hits_to_kill=stats.health if stats.health <= MOST_HITS and rank is not Rank.LEADER else 0,
            passes_damage=100 if rank is Rank.PART else 0,
            life_cost=0 if rank is Rank.PART else record.life_point_reduce,
            counted=rank is not Rank.PART and not record.not_count_in_total and not stays,
            least_block=round(entry.number_or(recipe.get("leastBlock", 0), 0)),
        )
        if "raises" in recipe and role.place:
            enemy = replace(enemy, abilities=enemy.abilities + raising(entry, *role.place, self._devices))
            self.enemies |= self._devices
        enemy = replace(enemy, differs=entry.finish())
        return self._with_worth(key, enemy) if key in self._in_waves else enemy

    def _with_worth(self, key: str, enemy: Enemy) -> Enemy:
        worth, stats = self.worth(key), enemy.stats
        follows = worth.power == power(self.weights, stats.health, stats.attack, stats.defence, stats.resist)
        return replace(enemy, power=None if follows else worth.power, effectiveness=worth.effectiveness)


def _stats(attributes: Attributes, stands: bool) -> Stats:
    return Stats(
        health=max(1, round(attributes.max_hp)),
        attack=round(attributes.atk),
        defence=round(attributes.defence),
        resist=round(attributes.magic_resistance),
        interval=attributes.base_attack_time or 1,
        attack_speed=round(attributes.attack_speed) or 100,
        move_speed=0 if stands else attributes.move_speed,
        mass=max(attributes.mass_level, 0),
        taunt=attributes.taunt_level,
        regeneration=round(attributes.hp_recovery_per_sec),
    )


def _tags(entry: EnemyEntry, rank: Rank) -> tuple[str, ...]:
    level = _LEVEL_TAGS.get(entry.record.level_type, "normal")
    tags = (*entry.record.enemy_tags, *entry.recipe.get("tags", ()), level, *["part"] * (rank is Rank.PART))
    return tuple(dict.fromkeys(tags))


def _attack(entry: EnemyEntry, role: Role) -> Attack:
    record = entry.record
    ranged = record.apply_way not in ("MELEE", "NONE")
    stands_over = role.stands and role.rank is Rank.LEADER
    unknown = FIELD_RANGE if role.stands else SHORT_RANGE
    radius = min(record.range_radius, FIELD_RANGE) if record.range_radius > 0 else unknown
    damage = DamageType.ARTS if not entry.has_recipe and seems_arts(entry) else DamageType.PHYSICAL
    attack = Attack(damage=damage, ranged=ranged or stands_over, radius=radius * (ranged or stands_over))
    if record.apply_way == "NONE" or not record.attributes.atk:
        attack = Attack(damage=DamageType.NONE)
    return entry.shorthand.attack(entry.recipe.get("attack", ""), attack)


def _resistances(attributes: Attributes) -> list[str]:
    shares = {"element_taken": attributes.ep_resistance, "elemental_taken": attributes.ep_damage_resistance}
    return [f"{stat} *{max(100 - share, 0):f}" for stat, share in shares.items() if share]


def _immunities(attributes: Attributes, rank: Rank) -> tuple[Status, ...]:
    """A leader of which the tables name none has the usual ones."""
    flags = {
        Status.STUN: attributes.stun_immune,
        Status.SILENCE: attributes.silence_immune,
        Status.SLEEP: attributes.sleep_immune,
        Status.FREEZE: attributes.frozen_immune,
        Status.LEVITATE: attributes.levitate_immune,
        Status.FEAR: attributes.feared_immune,
        Status.TREMBLE: attributes.disarmed_combat_immune,
        Status.PARALYSIS: attributes.palsy_immune,
    }
    named = tuple(status for status, immune in flags.items() if immune)
    return named or _LEADER_IMMUNITIES * (rank is Rank.LEADER)

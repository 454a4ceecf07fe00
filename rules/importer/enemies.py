"""Official enemies, as kits."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rules.importer.behaviour import ARTS_WORDS, Talents, mentions, phase_abilities, type_abilities
from rules.importer.source import Source, level_file
from rules.importer.tables import Attributes, EnemyLevelFile, EnemyRecord, EnemyReference, WaveAttributes
from rules.pack.world import Enemy, EnemyType, PowerWeights, SlotWorth
from rules.waves.counts import power
from sim.abilities import DamageType, Status
from sim.kits import Attack, Rank, Stats

MOST_HITS = 100  # the tables write a number of hits as a health this small
SHORT_RANGE = 2.0  # tiles, for a ranged enemy whose range is not in the tables
FIELD_RANGE = 12.0  # from the middle of a boss field to its corners


class Role(msgspec.Struct, frozen=True):
    """What a leader's template makes of an enemy."""

    rank: Rank | None = None
    stands: bool = False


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
        self._types: dict[str, set[str]] = {}
        for kind, keys in season.enemy_info_dict.items():
            for key in keys:
                self._types.setdefault(key, set()).add(kind)
        for entry in season.special_enemy_info_dict.values():
            self._types[entry.special_enemy_key] = {entry.type}
            for key in (*entry.attached_normal_enemy_keys, *entry.attached_elite_enemy_keys):
                self._types.setdefault(key, {entry.type})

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
        enemy = self._enemy(key, self.source.enemy(key, level, [*self._overrides, *overrides]), role)
        known = (
            name for name, other in self.enemies.items() if name.partition("__")[0] == key and other == enemy
        )
        name = next(known, f"{key}__{template}" if key in self.enemies else key)
        self.enemies[name] = enemy
        for child in enemy.offspring:
            self._types.setdefault(child, {EnemyType.TIMES})
            self.add(child)
        return name

    def _listed(self, key: str) -> WaveAttributes:
        return self.source.common.random_enemy_attribute_dict.get(key, WaveAttributes())

    def _type(self, key: str) -> EnemyType:
        """An enemy that several types bring along is rank and file, with the behaviour of none."""
        kinds = self._types.get(key, set())
        return (
            EnemyType.__members__.get(min(kinds), EnemyType.SPECIAL) if len(kinds) == 1 else EnemyType.SPECIAL
        )

    def _enemy(self, key: str, record: EnemyRecord, role: Role) -> Enemy:
        kind, talents, stats = self._type(key), Talents(record), _stats(record.attributes, role)
        rank = role.rank or (Rank.NORMAL if record.level_type == "NORMAL" else Rank.ELITE)
        counts_hits = stats.health <= MOST_HITS and rank is not Rank.LEADER
        flying = self._listed(key).is_fly_enemy
        abilities = list(type_abilities(kind, record, talents, counts_hits))
        abilities += phase_abilities(talents) if rank is Rank.LEADER else ()
        if talents.unused or record.skills:
            self.source.note("enemies with talents or skills beyond their type's behaviour", key)
        enemy = Enemy(
            name=record.name or key,
            type=kind,
            stats=stats,
            attack=_attack(record, role),
            abilities=tuple(abilities),
            immune=_immunities(record.attributes, rank),
            flying=record.motion == "FLY" if flying is None else flying,
            rank=rank,
            huge=rank is Rank.LEADER and role.stands,
            hits_to_kill=stats.health if counts_hits else 0,
            passes_damage=100 if rank is Rank.PART else 0,
            life_cost=0 if rank is Rank.PART else record.life_point_reduce,
            counted=rank is not Rank.PART and not record.not_count_in_total,
        )
        return self._with_worth(key, enemy) if key in self._types else enemy

    def _with_worth(self, key: str, enemy: Enemy) -> Enemy:
        worth, stats = self.worth(key), enemy.stats
        follows = worth.power == power(self.weights, stats.health, stats.attack, stats.defence, stats.resist)
        return replace(enemy, power=None if follows else worth.power, effectiveness=worth.effectiveness)


def _stats(attributes: Attributes, role: Role) -> Stats:
    return Stats(
        health=max(1, round(attributes.max_hp)),
        attack=round(attributes.atk),
        defence=round(attributes.defence),
        resist=round(attributes.magic_resistance),
        interval=attributes.base_attack_time or 1,
        attack_speed=round(attributes.attack_speed) or 100,
        move_speed=0 if role.stands else attributes.move_speed,
        mass=max(attributes.mass_level, 0),
        taunt=attributes.taunt_level,
        regeneration=round(attributes.hp_recovery_per_sec),
    )


def _attack(record: EnemyRecord, role: Role) -> Attack:
    if record.apply_way == "NONE" or not record.attributes.atk:
        return Attack(damage=DamageType.NONE)
    ranged = record.apply_way != "MELEE"
    damage = DamageType.ARTS if ranged and mentions(record, ARTS_WORDS) else DamageType.PHYSICAL
    if role.stands and role.rank is Rank.LEADER:
        return Attack(damage=damage, ranged=True, radius=FIELD_RANGE)
    radius = min(record.range_radius, FIELD_RANGE) if record.range_radius > 0 else SHORT_RANGE
    return Attack(damage=damage, ranged=ranged, radius=radius if ranged else 0)


def _immunities(attributes: Attributes, rank: Rank) -> tuple[Status, ...]:
    flags = {
        Status.STUN: attributes.stun_immune,
        Status.SILENCE: attributes.silence_immune,
        Status.SLEEP: attributes.sleep_immune,
        Status.FREEZE: attributes.frozen_immune,
    }
    return tuple(status for status, immune in flags.items() if immune or rank is Rank.LEADER)

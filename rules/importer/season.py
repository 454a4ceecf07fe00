"""A season's enemy side, laid over the bundled pack."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from rules.importer.enemies import Bestiary
from rules.importer.source import ACTIVITY_TABLE, ImportFailedError, Source
from rules.importer.stage_effects import StageEffects
from rules.importer.stages import import_stages
from rules.importer.tables import BossRow, blackboard_values
from rules.importer.templates import Templates
from rules.loading.check_stages import why_unplayable
from rules.pack.schema import Pack, mode_id
from rules.pack.settings import GameMode
from rules.pack.world import (
    BountyHost,
    CountRule,
    Difficulty,
    EnemyType,
    Leader,
    ModeWaves,
    Schedule,
    WaveEntry,
)
from rules.waves.opening import candidates

_MODE_TYPES = {GameMode.SOLO: "SINGLE", GameMode.COOP: "MULTI"}


def import_season(source: Source, bundled: Pack) -> Pack:
    bestiary = Bestiary(source)
    templates = Templates(source, bestiary)
    entries = _entries(source, bestiary)
    official = {
        (mode, level): official_mode(source, mode, level) for mode in GameMode for level in Difficulty
    }
    mode_waves = {
        mode_id(*mode): _mode_waves(source, templates, key, bundled.mode_waves[mode_id(*mode)])
        for mode, key in official.items()
    }
    leaders = _leaders(source, templates, official)
    unite = replace(
        bundled.waves.unite,
        single_template=templates.add(
            source.season.const_data.escaped_battle_template_map_single_player, unite=True
        ),
        pair_template=templates.add(
            source.season.const_data.escaped_battle_template_map_multi_player, unite=True
        ),
    )
    constants = source.common.const_data
    counts = CountRule(
        fewest=constants.min_replaced_enemy_count,
        most=constants.max_replaced_enemy_count,
        weights=bestiary.weights,
        slots=templates.worths,
    )
    for key in _named_by_effects(source):
        bestiary.add(key)
    effects = StageEffects(source, replace(bundled.battle, enemies_taunt=True))
    stages = import_stages(source, effects, bundled.waves.preview.pen)
    pack = replace(
        bundled,
        stages=stages,
        battle=effects.battle,
        summons=bundled.summons | effects.summons,
        mode_waves=mode_waves,
        routes={name: route for route, name in templates.route_names.items()},
        templates=templates.templates,
        enemies=bestiary.enemies,
        wave_entries=entries,
        leaders=leaders,
    )
    waves = replace(
        bundled.waves,
        schedule=_schedule(source, pack),
        counts=counts,
        unite=unite,
        bounty_host=BountyHost.FIRST,
    )
    return replace(pack, waves=waves, mode_waves=_on_playable_stages(source, pack))


def _named_by_effects(source: Source) -> Iterator[str]:
    """The enemies that bounties and bands bring."""
    for row in chain.from_iterable(source.season.effect_buff_info_data_dict.values()):
        values = blackboard_values(row.blackboard)
        named = (str(values.get(key, "")).split(",") for key in ("enemy_id", "enemylist"))
        yield from filter(source.has_enemy, map(str.strip, chain.from_iterable(named)))


def _entries(source: Source, bestiary: Bestiary) -> dict[str, WaveEntry]:
    entries = {}
    for key, row in source.season.special_enemy_info_dict.items():
        kind = EnemyType.__members__.get(row.type)
        if kind is None:
            source.note("wave entries of an unknown type, never drawn", key)
        entries[key] = WaveEntry(
            type=kind or EnemyType.SPECIAL,
            first_half=row.is_in_first_half,
            weight=max(row.random_weight, 0) if kind else 0,
            special=bestiary.add(row.special_enemy_key),
            normal=tuple(map(bestiary.add, row.attached_normal_enemy_keys)),
            elite=tuple(map(bestiary.add, row.attached_elite_enemy_keys)),
        )
    return entries


def official_mode(source: Source, mode: GameMode, difficulty: Difficulty) -> str:
    """The season's mode of this kind, or its nearest."""
    levels, season = list(Difficulty.__members__), source.season
    distances = {
        key: (
            row.mode_type != _MODE_TYPES[mode],
            abs(levels.index(row.mode_difficulty) - levels.index(difficulty)),
        )
        for key, row in season.mode_data_dict.items()
        if row.mode_type in _MODE_TYPES.values() and row.mode_difficulty in levels
        if season.battle_data_dict.get(key)
    }
    if not distances:
        raise ImportFailedError(f"{ACTIVITY_TABLE}: modeDataDict has no solo or co-op mode with battles")
    nearest = min(distances, key=distances.__getitem__)
    if any(distances[nearest]):
        source.note("modes that the season lacks, with the waves of its nearest", mode_id(mode, difficulty))
    return nearest


def _mode_waves(source: Source, templates: Templates, key: str, bundled: ModeWaves) -> ModeWaves:
    season = source.season
    rounds = [
        rows for _, rows in sorted(season.battle_data_dict[key].items()) if rows and not rows[0].boss_id
    ]
    if any(len(rows) > 1 for rows in rounds):
        source.note("modes with a choice of templates for a round, cut to the first", key)
    names = tuple(templates.add(rows[0].level_id) for rows in rounds)
    specials = {row.special_enemy_key for row in season.special_enemy_info_dict.values()}
    inactive = season.mode_data_dict[key].inactive_enemy_key or ()
    return ModeWaves(
        stages=tuple(stage for stage, row in season.stage_datas_dict.items() if key in (row.mode or ())),
        templates=names,
        combat_seconds=tuple(templates.seconds[name] for name in names),
        inactive_enemies=tuple(enemy for enemy in inactive if enemy in specials),
        scaling=bundled.scaling,
    )


def _leaders(
    source: Source, templates: Templates, official: dict[tuple[GameMode, Difficulty], str]
) -> dict[str, Leader]:
    levels: dict[str, dict[GameMode, str]] = {}
    for (mode, _), key in official.items():
        for row in (row for rows in source.season.battle_data_dict[key].values() for row in rows):
            levels.setdefault(row.boss_id or "", {}).setdefault(mode, row.level_id)
    leaders = {}
    for key, boss in source.season.boss_info_dict.items():
        if key not in levels:
            source.note("leaders that no mode meets, left out", key)
            continue
        if key not in source.common.boss_info_dict:
            raise ImportFailedError(f"{ACTIVITY_TABLE}: autoChessData.bossInfoDict has no leader {key!r}")
        enemy, either = source.common.boss_info_dict[key].enemy_id, next(iter(levels[key].values()))
        leaders[key] = Leader(
            enemy=enemy,
            hidden=boss.is_hiding_boss,
            weight=max(boss.weight, 0),
            pool=_pools(boss),
            pair_template=templates.add(levels[key].get(GameMode.COOP, either), enemy),
            single_template=templates.add(levels[key].get(GameMode.SOLO, either), enemy),
            differs=tuple(source.coverage.inexact()["leaders"].get(key, ())),
        )
    return leaders


def _pools(boss: BossRow) -> dict[Difficulty, int]:
    """A difficulty that the season lacks has the pool of the one below."""
    given = (boss.blood_point, boss.blood_point_normal, boss.blood_point_hard, boss.blood_point_abyss)
    pools, pool = {}, boss.blood_point
    for difficulty, size in zip(Difficulty, given, strict=True):
        pools[difficulty] = pool = size or pool
    return pools


def _schedule(source: Source, pack: Pack) -> Schedule:
    constants, given = source.common.const_data, source.season.special_enemy_random_type_dict
    rounds, filler = {}, EnemyType.SPECIAL
    for name, row in source.common.enemy_type_datas.items():
        kind = EnemyType.__members__.get(name)
        if kind and row.type_identifier == constants.enemy_type_identifier_to_fill_random:
            filler = kind
        if row.involve_random and kind and name in given and _always_drawable(pack, kind):
            rounds[kind] = max(given[name].count, 0)
        elif row.involve_random:
            source.note("enemy types never drawn, being unknown or short of entries", name)
    drawn = min(constants.special_enemy_num, len(rounds))
    return Schedule(length=constants.max_level_cnt, types_drawn=drawn, rounds=rounds, filler=filler)


def _always_drawable(pack: Pack, kind: EnemyType) -> bool:
    return all(
        any(entry.weight for entry in candidates(pack, mode, kind, first_half))
        for mode in pack.mode_waves
        for first_half in (True, False)
    )


def _on_playable_stages(source: Source, pack: Pack) -> dict[str, ModeWaves]:
    """A mode that is left with no stage takes all that can be played."""
    playable = []
    for key, stage in pack.stages.items():
        if not stage.weight:
            source.note("stages that the tables never draw", key)
        elif cause := next(why_unplayable(pack, stage), None):
            source.note("stages kept out of every mode", f"{key} ({cause})")
        else:
            playable.append(key)
    if not playable:
        causes = "; ".join(source.notes.get("stages kept out of every mode", ())) or "none has a weight"
        raise ImportFailedError(f"{ACTIVITY_TABLE}: no stage of stageDatasDict can be played: {causes}")
    return {
        name: replace(mode, stages=tuple(key for key in mode.stages if key in playable) or tuple(playable))
        for name, mode in pack.mode_waves.items()
    }

"""A whole pack: a season's two sides, or its enemy side alone where the tables lack the rest."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rules.importer.coverage import Share
from rules.importer.fighters import absent_tables
from rules.importer.player_side import import_player_side
from rules.importer.season import import_season
from rules.importer.source import ImportFailedError, Source
from rules.importer.toml_text import toml_text
from rules.importer.writing import write_files
from rules.loading.check import checked_pack
from rules.loading.check_abilities import all_parts, named_tags
from rules.loading.files import parse, read_folder
from rules.loading.load import PackError, bundled_folder, load_pack
from rules.pack.schema import Pack
from rules.waves.scaling import with_offspring

ENEMY_SIDE = "world/"  # the bundled pack keeps all that an import replaces in this folder
_ENEMY_FILES = {"modeWaves": "modes", "waveEntries": "entries"} | {
    table: table for table in ("waves", "stages", "routes", "templates", "enemies", "leaders")
}


class ImportReport(msgspec.Struct, rename="camel"):
    season: str
    imported: dict[str, int]
    bundled: dict[str, int]
    not_modelled: dict[str, list[str]]
    absent_tables: list[str]  # for want of which the player's side is the bundled one
    coverage: dict[str, Share]
    inexact: dict[str, dict[str, list[str]]]  # by kind and id: what differs


def import_pack(gamedata: Path, out: Path, season: str | None = None) -> ImportReport:
    """Writes nothing unless the whole pack passes its checks."""
    source, bundled = Source(gamedata, season), load_pack()
    pack = import_season(source, bundled)
    turrets = {key: summon for key, summon in pack.summons.items() if key not in bundled.summons}
    absent = absent_tables(source)
    if absent:
        files = _bundled_side(source, bundled)
    else:
        pack = import_player_side(source, pack)
        files = _official_side(pack, source.season_id)
    named = {text for data in files.values() for text in _texts(parse(data))} if absent else set()
    borrowed = {
        key: bundled.enemies[key] for key in with_offspring(bundled, sorted(named & {*bundled.enemies}))
    }
    files |= _enemy_side(pack, source.season_id)
    if turrets:
        files[f"{ENEMY_SIDE}turrets.toml"] = toml_text({"summons": turrets}, _credit(source.season_id))
    if borrowed:
        files[f"{ENEMY_SIDE}bundled_enemies.toml"] = toml_text(
            {"enemies": borrowed}, "Enemies that cards bring."
        )
    try:
        whole = checked_pack(files)
    except PackError as error:
        raise ImportFailedError(f"the tables do not make a playable pack:\n{error}") from error
    write_files(out, files)
    player_side = _sizes(whole, "operators", "bonds", "items", "bands", "cards")
    enemy_side = _sizes(pack, "stages", "templates", "routes", "enemies", "wave_entries", "leaders")
    return ImportReport(
        season=source.season_id,
        imported=enemy_side if absent else enemy_side | player_side,
        bundled=player_side | {"enemies": len(borrowed)} if absent else {},
        not_modelled={what: list(subjects) for what, subjects in source.notes.items()},
        absent_tables=absent,
        coverage=source.coverage.shares(),
        inexact=source.coverage.inexact(),
    )


def _sizes(pack: Pack, *tables: str) -> dict[str, int]:
    names = dict(zip(pack.__struct_fields__, pack.__struct_encode_fields__, strict=True))
    return {names[table]: len(getattr(pack, table)) for table in tables}


def _bundled_side(source: Source, bundled: Pack) -> dict[str, bytes]:
    """The bundled files as they are, but for cards that belong to bundled stages."""
    files = {
        name: data for name, data in read_folder(bundled_folder()).items() if not name.startswith(ENEMY_SIDE)
    }
    tied = [key for key, card in bundled.cards.items() if card.stages]
    for name, data in files.items() if tied else ():
        tables = parse(data)
        dropped = [key for key in tied if tables.get("cards", {}).pop(key, None)]
        for key in dropped:
            source.note("bundled cards left out with their stages", key)
            files[name] = toml_text(tables, "The bundled cards that need no bundled stage.")
    return files


def _official_side(pack: Pack, season: str) -> dict[str, bytes]:
    """A file for each table but the enemy side's. Abilities may name tags of units that these tables lack."""
    tags = sorted({tag for _, part, _ in all_parts(pack) for tag in named_tags(part)})
    tables = msgspec.to_builtins(replace(pack, tags=tuple(tags)))
    rest = {name: value for name, value in tables.items() if name not in _ENEMY_FILES}
    files = {name: {name: value} for name, value in rest.items() if isinstance(value, dict)}
    files["pack"] = {name: value for name, value in rest.items() if name not in files}
    return {f"{name}.toml": toml_text(content, _credit(season)) for name, content in files.items()}


def _enemy_side(pack: Pack, season: str) -> dict[str, bytes]:
    tables = dict(zip(pack.__struct_encode_fields__, msgspec.structs.astuple(pack), strict=True))
    return {
        f"{ENEMY_SIDE}{name}.toml": toml_text({table: tables[table]}, _credit(season))
        for table, name in _ENEMY_FILES.items()
    }


def _credit(season: str) -> str:
    return f"Imported from the official tables, season {season!a}. They belong to their publisher."


def _texts(value: object) -> Iterator[str]:
    """Every text in a tree, since an effect's params may name an enemy under any key."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)

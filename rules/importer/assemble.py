"""A whole pack: a season's enemy side, and the bundled player's side."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from rules.importer.season import import_season
from rules.importer.source import ImportFailedError, Source
from rules.importer.writing import toml_text, write_files
from rules.loading.check import checked_pack
from rules.loading.files import parse, read_folder
from rules.loading.load import PackError, bundled_folder, load_pack
from rules.pack.schema import Pack
from rules.waves.scaling import with_offspring

ENEMY_SIDE = "world/"  # the bundled pack keeps all that an import replaces in this folder


class ImportReport(msgspec.Struct, rename="camel"):
    season: str
    imported: dict[str, int]
    bundled: dict[str, int]
    not_modelled: dict[str, list[str]]


def import_pack(gamedata: Path, out: Path, season: str | None = None) -> ImportReport:
    """Writes nothing unless the whole pack passes its checks."""
    source, bundled = Source(gamedata, season), load_pack()
    pack = import_season(source, bundled)
    files = _player_side(source, bundled)
    named = {text for data in files.values() for text in _texts(parse(data)) if text in bundled.enemies}
    borrowed = {key: bundled.enemies[key] for key in with_offspring(bundled, sorted(named))}
    files |= _enemy_side(pack, source.season_id)
    files[f"{ENEMY_SIDE}bundled_enemies.toml"] = toml_text({"enemies": borrowed}, "Enemies that cards bring.")
    try:
        whole = checked_pack(files)
    except PackError as error:
        raise ImportFailedError(f"the tables do not make a playable pack:\n{error}") from error
    write_files(out, files)
    return ImportReport(
        season=source.season_id,
        imported=_sizes(pack, "stages", "templates", "routes", "enemies", "wave_entries", "leaders"),
        bundled=_sizes(whole, "operators", "bonds", "items", "bands", "cards") | {"enemies": len(borrowed)},
        not_modelled={what: list(subjects) for what, subjects in source.notes.items()},
    )


def _sizes(pack: Pack, *tables: str) -> dict[str, int]:
    names = dict(zip(pack.__struct_fields__, pack.__struct_encode_fields__, strict=True))
    return {names[table]: len(getattr(pack, table)) for table in tables}


def _player_side(source: Source, bundled: Pack) -> dict[str, bytes]:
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


def _enemy_side(pack: Pack, season: str) -> dict[str, bytes]:
    contents: dict[str, dict[str, object]] = {
        "waves": {"waves": pack.waves},
        "modes": {"modeWaves": pack.mode_waves},
        "stages": {"stages": pack.stages},
        "routes": {"routes": pack.routes},
        "templates": {"templates": pack.templates},
        "enemies": {"enemies": pack.enemies},
        "entries": {"waveEntries": pack.wave_entries},
        "leaders": {"leaders": pack.leaders},
    }
    comment = f"Imported from the official tables, season {season!a}. They belong to their publisher."
    return {f"{ENEMY_SIDE}{name}.toml": toml_text(tables, comment) for name, tables in contents.items()}


def _texts(value: object) -> Iterator[str]:
    """Every text in a tree, since an effect's params may name an enemy under any key."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)

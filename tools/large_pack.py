"""Writes the bundled pack with many times its content, to find work that grows faster than a pack does."""

import argparse
from pathlib import Path
from typing import Any

from rules.importer.toml_text import toml_text
from rules.loading.files import merge_files, read_folder
from rules.loading.load import bundled_folder

# Bonds are not among them, as a pack has at most 64.
COPIED = ("operators", "bands", "items", "cards", "enemies", "waveEntries", "leaders", "templates", "stages")
# The keys under which a copy names the enemies and templates that were copied with it.
REFERENCES = ("enemy", "special", "normal", "elite", "singleTemplate", "pairTemplate")


def write_large_pack(folder: Path, times: int) -> None:
    files = read_folder(bundled_folder())
    tables = merge_files(files).tables
    # What cards grant adds up on one unit, and would outgrow the kernel's tables.
    tables["cards"] = {name: card for name, card in tables["cards"].items() if "grants" not in card}
    for number in range(2, times + 1):
        copies = {table: _copies(tables[table], number) for table in COPIED}
        files[f"z_copy_{number}.toml"] = toml_text(copies, "The bundled content under other ids.")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _copies(entries: dict[str, Any], number: int) -> dict[str, Any]:
    def copy(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: copy(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [copy(each, key) for each in value]
        return f"{value}_{number}" if isinstance(value, str) and key in REFERENCES else value

    return {f"{name}_{number}": copy(entry, "") for name, entry in entries.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--times", type=int, default=10)
    arguments = parser.parse_args()
    write_large_pack(arguments.folder, arguments.times)


if __name__ == "__main__":
    main()

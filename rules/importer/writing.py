"""Writes an import into its folder, all or nothing, and without harm to what else is there.

No system replaces many files at once, and the folder may hold the user's own. So the earlier pack is first
copied to BEFORE_IMPORT, which packs are read from while it exists. Its removal is the one step that counts.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from rules.importer.source import ImportFailedError
from rules.loading.files import BEFORE_IMPORT, pack_paths

MANIFEST = ".imported.json"  # the hash of each file as the last import wrote it
_PLAN = ".planned.json"  # in BEFORE_IMPORT: the same for the import that is under way
_SCRATCH = ".import-scratch"


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces the unedited files of an earlier import, and refuses a folder with any other pack files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _undo(folder)
        present, earlier = _read(folder), _hashes(folder / MANIFEST)
        foreign = [
            name
            for name, data in present.items()
            if name != MANIFEST and data != files.get(name) and _hash(data) != earlier.get(name)
        ]
        if foreign:
            raise ImportFailedError(
                f"{folder} holds {', '.join(sorted(foreign)[:5])}, which no import wrote as it is now;"
                " nothing was changed, so choose another folder or move that away"
            )
        try:
            _replace(folder, present, {**files, MANIFEST: _listed(files)})
        finally:
            with suppress(OSError):  # then the next import does it
                _undo(folder)
    except OSError as error:
        raise ImportFailedError(f"{folder}: cannot be written: {error}") from error


def _replace(folder: Path, present: Mapping[str, bytes], files: Mapping[str, bytes]) -> None:
    _put_all(folder, folder / _SCRATCH / BEFORE_IMPORT, {**present, _PLAN: _listed(files)})
    (folder / _SCRATCH / BEFORE_IMPORT).rename(folder / BEFORE_IMPORT)
    _sync_folder(folder)
    for name in present.keys() - files.keys():
        (folder / name).unlink()
    _put_all(folder, folder, files)
    _drop_copy(folder)


def _undo(folder: Path) -> None:
    """Takes back an unfinished import, but for files that were edited since, and clears up after any."""
    if (folder / BEFORE_IMPORT).is_dir():
        planned = _hashes(folder / BEFORE_IMPORT / _PLAN)
        for name, data in _read(folder).items():
            if _hash(data) == planned.get(name):
                (folder / name).unlink()
        earlier = _read(folder / BEFORE_IMPORT)
        _put_all(folder, folder, {name: earlier[name] for name in earlier if not (folder / name).exists()})
        _drop_copy(folder)
    if (folder / _SCRATCH).exists():
        shutil.rmtree(folder / _SCRATCH)


def _drop_copy(folder: Path) -> None:
    (folder / _SCRATCH).mkdir(exist_ok=True)
    (folder / BEFORE_IMPORT).rename(folder / _SCRATCH / BEFORE_IMPORT)
    _sync_folder(folder)


def _put_all(folder: Path, into: Path, files: Mapping[str, bytes]) -> None:
    """Each file is whole and on disk before it has its name."""
    part = folder / _SCRATCH / "part"
    part.parent.mkdir(exist_ok=True)
    for name, data in files.items():
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        (into / name).parent.mkdir(parents=True, exist_ok=True)
        part.replace(into / name)
    for each in {(into / name).parent for name in files}:
        _sync_folder(each)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows opens no folder, and some file systems sync none
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _read(folder: Path) -> dict[str, bytes]:
    names = [path.as_posix() for path in pack_paths(folder)] + [MANIFEST] * (folder / MANIFEST).exists()
    return {name: (folder / name).read_bytes() for name in names}


def _listed(files: Mapping[str, bytes]) -> bytes:
    return msgspec.json.encode({name: _hash(data) for name, data in files.items()})


def _hashes(path: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise ImportFailedError(f"{path}: is not an import's list of files: {error}") from error


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()

"""Packs from folders, and to and from the bytes that are stored and served."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec

from rules.loading.check import Checked, check_files, checked_pack
from rules.loading.files import passed_over, read_folder
from rules.pack.problems import PackError, Problem
from rules.pack.schema import Pack

__all__ = [
    "PackError",
    "bundled_folder",
    "check_folder",
    "load_pack",
    "pack_bytes",
    "pack_from_bytes",
    "pack_hash",
]


def bundled_folder() -> Path:
    return Path(str(files("rules.data")))


def load_pack(folder: Path | None = None) -> Pack:
    """The pack in `folder`, or the bundled one. Raises `PackError` with all that is wrong with it."""
    return _bundled_pack() if folder is None else checked_pack(read_folder(folder))


def check_folder(folder: Path | None = None) -> Checked:
    """As `load_pack`, and with warnings of what the pack holds but never uses."""
    folder = folder or bundled_folder()
    pack, warnings = check_files(read_folder(folder))
    return Checked(pack, [*passed_over(folder), *warnings])


@cache
def _bundled_pack() -> Pack:
    return load_pack(bundled_folder())


def pack_bytes(pack: Pack) -> bytes:
    """The same whatever the files' comments and spacing. Tables keep their order, which draws follow."""
    return msgspec.json.encode(pack)


def pack_hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def pack_from_bytes(data: bytes) -> Pack:
    """Checks types only: a stored pack passed the checks of its day, and must open under later ones."""
    try:
        return msgspec.json.decode(data, type=Pack)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise PackError([Problem("stored pack", "", str(error))]) from error

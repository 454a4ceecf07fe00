"""Files that are written whole or not at all, and read only up to a limit."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from referee.record.errors import UnreadableError

PRIVATE_FOLDER = 0o700
NAME_KEPT = 40  # characters of a file's name in that of its scratch folder, which must not get too long


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A private folder on the same disk, for as long as the block runs. Clears those of killed runs."""
    prefix = f".{path.name[:NAME_KEPT]}.partial-"
    for stale in path.parent.glob(f"{glob.escape(prefix)}*-*"):
        owner = stale.name.removeprefix(prefix).partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(stale, ignore_errors=True)
    folder = path.with_name(f"{prefix}{os.getpid()}-{secrets.token_hex(4)}")
    try:
        folder.mkdir(PRIVATE_FOLDER)
        yield folder
    except OSError as error:
        raise UnreadableError(f"cannot write {path}: {error.strerror}") from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def appearing(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """Gives the place at which to make a file or a flat folder, and then moves it to `path` in one step."""
    path = Path(os.path.realpath(path))
    _require_free(path, replace)
    with scratch_beside(path) as scratch:
        yield (partial := scratch / path.name)
        for each in (*partial.glob("*"), partial):
            _sync(each)
        _require_free(path, replace)
        partial.replace(path)
        _sync(path.parent)


def write_file(path: Path, data: bytes, *, replace: bool = False, private: bool = False) -> None:
    """Only its owner can read a private file. Its folder is made if it is missing."""
    if private:
        make_folder(path.parent)
    try:
        if path.is_fifo() or path.is_char_device():  # such as /dev/stdout: there is nothing to lose
            path.write_bytes(data)
            return
    except OSError as error:
        raise UnreadableError(f"cannot write {path}: {error.strerror}") from None
    with appearing(path, replace=replace) as partial:
        partial.touch(0o600 if private else 0o666)
        partial.write_bytes(data)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    except OSError as error:
        raise UnreadableError(f"cannot make the folder {path}: {error.strerror}") from None


def _require_free(path: Path, replace: bool) -> None:
    with suppress(OSError):  # writing will name the cause
        if path.is_dir() and any(path.iterdir()):
            raise UnreadableError(f"{path} is a folder that is not empty; nothing in it is replaced")
        if path.is_file() and path.stat().st_size and not replace:
            raise UnreadableError(f"{path} exists, and is not replaced")


def _sync(path: Path) -> None:
    if os.name == "posix" or path.is_file():
        descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def read_capped(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UnreadableError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise UnreadableError(f"{path} is larger than the limit of {limit:,} bytes")
    return data

"""Files that are written whole or not at all, and read only up to a limit."""

import os
import tempfile
from pathlib import Path

from referee.record.errors import UnreadableError


def write_private(path: Path, data: bytes) -> None:
    """Replaces a file in one durable step. Only its owner can read it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        _sync_folder(path.parent)
    except OSError as error:
        raise UnreadableError(f"cannot write {path}: {error.strerror}") from None


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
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

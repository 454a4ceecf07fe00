"""Where built kernels are kept."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_NAME = "stronghold-referee"


def cache_folders() -> Iterator[Path]:
    """In order of preference. The later ones serve an account that cannot write in its home."""
    if named := os.environ.get("REFEREE_CACHE"):
        yield Path(named).absolute()
        return
    with suppress(RuntimeError):  # the account has no home at all
        yield user_cache_path(_NAME).absolute()
    if private := _private_temporary_folder():
        yield private
    with tempfile.TemporaryDirectory(prefix=f"{_NAME}-") as throwaway:
        yield Path(throwaway)


def _private_temporary_folder() -> Path | None:
    """None if another account could have put a file there: the machine code in it would run as ours."""
    if sys.platform == "win32":
        return Path(tempfile.gettempdir(), _NAME)  # which is the user's own
    folder = Path(tempfile.gettempdir(), f"{_NAME}-{os.geteuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o077
    return folder if is_ours else None

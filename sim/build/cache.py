"""The per-user cache of built kernels."""

import hashlib
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from sim.build.folders import cache_folders
from sim.engine import Engine
from sim.identity import sim_id, source_id
from sim.layout import KernelError

# Told the share of the build that is done, from 0 to 1, and what is happening.
Progress = Callable[[float, str], None]

LONGEST_WAIT = 900  # seconds, for another process's build
_CHECKSUM_BYTES = 32


class Build(msgspec.Struct, frozen=True):
    machine_code: bytes
    wasm: bytes
    layout: bytes


@dataclass(frozen=True)
class Kernel:
    sim_id: str
    wasm: bytes
    layout: bytes  # JSON
    engine: Engine  # native


def cache_name() -> str:
    # The machine code is for the architecture's baseline, so it suits every CPU of that kind.
    return f"kernel-{source_id()}-{sys.platform}-{platform.machine()}.bin"


def load_kernel(on_progress: Progress | None = None) -> Kernel:
    """Builds it on first use, and only then calls `on_progress`. A damaged cache file is built again."""
    failures = []
    try:
        for folder in cache_folders():
            path = folder / cache_name()
            try:
                return _started(_read(path) or _build(path, on_progress or (lambda share, doing: None)))
            except OSError as error:
                failures.append(f"{folder}: {error.strerror}")
    except OSError as error:
        failures.append(f"a temporary folder: {error.strerror}")
    raise KernelError(
        f"cannot keep the kernel in {', or in '.join(failures)}; REFEREE_CACHE names another folder"
    )


def write_build(path: Path, build: Build) -> None:
    body = msgspec.msgpack.encode(build)
    path.write_bytes(hashlib.sha256(body).digest() + body)


def _read(path: Path) -> Build | None:
    data = path.read_bytes() if path.exists() else b""
    checksum, body = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return msgspec.msgpack.decode(body, type=Build) if hashlib.sha256(body).digest() == checksum else None


@cache
def _started(build: Build) -> Kernel:
    from sim.native import NativeEngine  # LLVM is slow to import, and clients never need it

    engine = NativeEngine(build.machine_code, build.layout)
    return Kernel(sim_id(build.wasm, build.layout), build.wasm, build.layout, engine)


def _build(path: Path, on_progress: Progress) -> Build:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    on_progress(0, "Waiting for the compiler")
    try:
        with FileLock(path.with_suffix(".lock"), timeout=LONGEST_WAIT):
            if _read(path) is None:
                with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                    _compile(Path(scratch), on_progress).replace(path)
    except Timeout as error:
        raise KernelError(f"another process has been building {path} for {LONGEST_WAIT} s") from error
    build = _read(path)
    if build is None:
        raise KernelError(f"the kernel that was built at {path} is damaged")
    return build


def _compile(scratch: Path, on_progress: Progress) -> Path:
    """In a process of its own, so that no other ever imports numba."""
    output, log = scratch / "kernel", scratch / "errors"
    # With -P, a folder named sim in the working directory is not taken for this package.
    command = [sys.executable, "-P", "-m", "sim.build", str(output)]
    search_path = os.pathsep.join(
        filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    )
    settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    settings |= {"PYTHONPATH": search_path, "PYTHONHASHSEED": "0"}
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=settings) as compiler,
    ):
        for line in compiler.stdout or ():
            share, _, doing = line.strip().partition(" ")
            on_progress(float(share), doing)
    if compiler.returncode != 0:
        raise KernelError(f"the kernel did not compile:\n{log.read_text(errors='replace')[-4000:]}")
    return output

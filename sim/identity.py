"""The names of a kernel: one for its sources, and one for what was built from them."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

_DIGITS = 16
# Besides sim/kernel/. The build's other files decide only where the results are kept.
_BUILD_SOURCES = ("describe.py", "pointers.py", "frontend.py", "exports.py", "backend.py", "../spans.py")


def sim_id(module: bytes, layout: bytes) -> str:
    """A hash of the two files that are served under it, so it can never name any others."""
    parts = (hashlib.sha256(part).digest() for part in (module, layout))
    return hashlib.sha256(b"".join(parts)).hexdigest()[:_DIGITS]


@cache
def source_id() -> str:
    """A hash of all that a build depends on. numba reads bytecode, which differs between Pythons."""
    package = Path(__file__).parent
    sources = sorted((package / "kernel").rglob("*.py"), key=Path.as_posix)
    tools = f"{sys.implementation.cache_tag} numba {version('numba')} llvmlite {version('llvmlite')}"
    digest = hashlib.sha256(tools.encode())
    for path in [*sources, *(package / "build" / name for name in _BUILD_SOURCES)]:
        digest.update(f"\0{path.name}\0{path.read_text(encoding='utf-8')}".encode())
    return digest.hexdigest()[:_DIGITS]

"""The name of this kernel."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

# The build's other files decide only where the results are kept.
_BUILD_SOURCES = ("describe.py", "pointers.py", "frontend.py", "exports.py", "backend.py", "../spans.py")


@cache
def sim_id() -> str:
    """A hash of the kernel's sources, which declare its layout, and of the compiler's versions."""
    package = Path(__file__).parent
    sources = sorted((package / "kernel").glob("*.py"), key=lambda path: path.name)
    digest = hashlib.sha256(f"numba {version('numba')} llvmlite {version('llvmlite')}".encode())
    for path in [*sources, *(package / "build" / name for name in _BUILD_SOURCES)]:
        digest.update(f"\0{path.name}\0{path.read_text(encoding='utf-8')}".encode())
    return digest.hexdigest()[:16]

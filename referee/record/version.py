"""The rules version: a hash of the code that a replay runs, so nobody has to remember to raise it."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path

import rules
import sim
from rules.effects.installed import ENTRY_POINT_GROUP

# Bots' moves are logged and imported packs are stored, so a replay runs neither.
NOT_REPLAYED = ("rules/bots/", "rules/importer/", "rules/data/")
# These word a verdict's evidence, which an audit of the same version derives again to the letter.
WORDING = ("authority/evidence.py", "authority/checkpoints.py")


@cache
def rules_version() -> str:
    digest = sha256()
    for name, text in sorted(_sources()):
        digest.update(f"{name}\0{text}\0".encode())
    return digest.hexdigest()[:16]


def _sources() -> Iterator[tuple[str, str]]:
    for package in (rules, sim):
        (folder,) = map(Path, package.__path__)
        for path in folder.rglob("*.py"):
            name = path.relative_to(folder.parent).as_posix()
            if not name.startswith(NOT_REPLAYED):
                yield name, path.read_text(encoding="utf-8")
    for name in WORDING:
        yield name, (Path(__file__).parents[1] / name).read_text(encoding="utf-8")
    for plugin in entry_points(group=ENTRY_POINT_GROUP):
        yield f"plugin {plugin.name}", f"{plugin.value} {plugin.dist.version if plugin.dist else ''}"

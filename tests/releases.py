"""Another release of the product: a copy of the code, with changes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLACES = {"referee": "referee", "rules": "rules", "sim": "sim", "storage": "storage"}
PLACES |= {"data": "rules/data", "migrations": "storage/migrations"}


@pytest.fixture
def release(tmp_path):
    """A copy of the code, to be edited and run."""
    for source, target in PLACES.items():
        shutil.copytree(ROOT / source, tmp_path / "release" / target)
    return tmp_path / "release"


def edit(path, pattern, replacement):
    changed, count = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    assert count, f"{path} has nothing like {pattern}"
    path.write_text(changed, encoding="utf-8")


def run(release, code, *arguments, status=0):
    environment = os.environ | {"PYTHONPATH": str(release)}
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], cwd=release, env=environment, capture_output=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout

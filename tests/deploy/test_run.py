"""`./run` on machines with other Pythons. Shell scripts stand in for the interpreters and installers."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# Answers questions as the real Python does, but for its version. Its environments log what they install.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -c "import sys; sys.version_info = (3, {minor}, 0); exec(sys.argv[1])" "$2"
mkdir -p "$3/bin" && cp "$0" "$3/bin/python" && cd "$3/bin"
printf '#!/bin/sh\\necho "$@" >>{log}\\n' >pip
printf '#!/bin/sh\\necho "$1 on 3.{minor}"\\n' >referee
chmod +x pip referee
"""


class Machine:
    def __init__(self, folder):
        self.clone, self.bin, self.log = folder / "clone", folder / "bin", folder / "log"
        self.clone.mkdir()
        self.bin.mkdir()
        for name in ("run", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.clone)
        for tool in ("cat", "chmod", "cmp", "cp", "dirname", "mkdir", "rm", "seq"):
            (self.bin / tool).symlink_to(shutil.which(tool))

    def script(self, name, text):
        (self.bin / name).write_text(text)
        (self.bin / name).chmod(0o755)
        return self.bin / name

    def python(self, name, minor):
        return self.script(name, PYTHON.format(real=sys.executable, minor=minor, log=self.log))

    def run(self, command="demo"):
        return subprocess.run(
            [self.clone / "run", command], env={"PATH": str(self.bin)}, capture_output=True, text=True
        )


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("default", [10, 15])
def test_a_python_that_works_is_preferred_to_the_default(machine, default):
    machine.python("python3", default)
    machine.python("python3.12", 12)
    assert machine.run().stdout == "demo on 3.12\n"


def test_with_no_such_python_the_message_names_those_that_work(machine):
    machine.python("python3", 15)
    done = machine.run()
    assert done.returncode == 2
    assert "needs Python 3.11 to 3.14" in done.stderr


def test_an_environment_that_a_failed_try_left_is_replaced(machine):
    subprocess.run([machine.python("python3", 15), "-m", "venv", machine.clone / ".venv"], check=True)
    machine.python("python3.14", 14)
    assert machine.run().stdout == "demo on 3.14\n"


def test_uv_is_asked_for_a_python_that_works(machine):
    python = machine.python("fetched", 14)
    machine.script(
        "uv", f'#!/bin/sh\n[ "$1" = pip ] || {{ echo "$5" >{machine.log}; {python} -m venv "$6"; }}'
    )
    assert machine.run().stdout == "demo on 3.14\n"
    assert machine.log.read_text() == "cpython>=3.11,<3.15\n"


def test_only_balance_brings_the_plotting_library(machine):
    machine.python("python3", 11)
    for command in ("demo", "demo", "balance"):
        machine.run(command)
    assert [line.endswith("[plot]") for line in machine.log.read_text().splitlines()] == [False, True]

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import sim
from sim.build import load_kernel
from sim.build.cache import cache_path
from sim.identity import sim_id
from sim.layout import KernelError


def python(code, folder):
    command = [sys.executable, "-c", code]
    settings = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(
        command, cwd=folder, env=settings, capture_output=True, text=True, check=True
    ).stdout.strip()


def test_the_id_follows_the_kernels_text_and_not_its_path_or_line_endings(tmp_path):
    shutil.copytree(Path(sim.__file__).parent, tmp_path / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    source = tmp_path / "sim" / "kernel" / "limits.py"
    asking = "from sim.identity import sim_id; print(sim_id())"
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert python(asking, tmp_path) == sim_id()
    source.write_bytes(source.read_bytes().replace(b"= 512", b"= 513"))
    assert python(asking, tmp_path) != sim_id()


def test_a_warm_start_reports_no_progress_and_imports_no_compiler(kernel):
    code = "import sys; from sim.build import load_kernel; load_kernel(print); print('numba' in sys.modules)"
    assert python(code, Path(sim.__file__).parents[1]) == "False"


def test_a_damaged_cache_is_built_again_to_the_same_module(kernel, tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))
    cache_path().write_bytes(b"half a file")
    shares = []
    rebuilt = load_kernel(lambda share, doing: shares.append(share))
    assert (rebuilt.wasm, rebuilt.layout) == (kernel.wasm, kernel.layout)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_two_first_starts_at_once_compile_once_and_both_get_the_kernel(kernel, tmp_path, monkeypatch):
    built, compiled = cache_path(), []
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))
    both_found_none = Barrier(2, timeout=60)

    def copy_the_build(scratch, on_progress):
        compiled.append(scratch)
        return Path(shutil.copy(built, scratch))

    monkeypatch.setattr("sim.build.cache._compile", copy_the_build)
    with ThreadPoolExecutor(2) as starts:
        loaded = list(starts.map(load_kernel, [lambda share, doing: both_found_none.wait()] * 2))
    assert [each.wasm for each in loaded] == [kernel.wasm] * 2
    assert len(compiled) == 1


def test_an_unusable_cache_folder_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "file"))
    with pytest.raises(KernelError, match="REFEREE_CACHE"):
        load_kernel()

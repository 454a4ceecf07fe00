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
from sim.build.cache import cache_name
from sim.build.folders import cache_folders
from sim.identity import sim_id, source_id
from sim.layout import KernelError


def python(code, folder):
    command = [sys.executable, "-c", code]
    settings = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(
        command, cwd=folder, env=settings, capture_output=True, text=True, check=True
    ).stdout.strip()


def test_the_cache_key_follows_the_kernels_text_and_not_its_path_or_line_endings(tmp_path):
    shutil.copytree(Path(sim.__file__).parent, tmp_path / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    source = tmp_path / "sim" / "kernel" / "limits.py"
    asking = "from sim.identity import source_id; print(source_id())"
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert python(asking, tmp_path) == source_id()
    source.write_bytes(source.read_bytes().replace(b"= 512", b"= 513"))
    assert python(asking, tmp_path) != source_id()


def test_a_warm_start_reports_no_progress_and_imports_no_compiler(kernel):
    code = "import sys; from sim.build import load_kernel; load_kernel(print); print('numba' in sys.modules)"
    assert python(code, Path(sim.__file__).parents[1]) == "False"


def test_each_python_has_builds_of_its_own(monkeypatch):
    ours = source_id()
    monkeypatch.setattr(sys.implementation, "cache_tag", "cpython-399")
    assert source_id.__wrapped__() != ours


def test_an_id_names_one_module_and_one_layout(kernel):
    assert kernel.sim_id == sim_id(kernel.wasm, kernel.layout)
    assert len({sim_id(b"ab", b"c"), sim_id(b"a", b"bc"), sim_id(b"ab", b"d"), sim_id(b"ac", b"c")}) == 4


def test_a_damaged_cache_is_built_again_and_new_comments_leave_the_id_as_it_was(
    kernel, tmp_path, monkeypatch
):
    shutil.copytree(Path(sim.__file__).parent, tmp_path / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    for source in (tmp_path / "sim" / "kernel").rglob("*.py"):
        text = source.read_text(encoding="utf-8")
        source.write_text("# A remark.\n" + text.replace('    """', '    """Reworded. ', 1), encoding="utf-8")
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))
    code = f"""
from pathlib import Path
from sim.build.cache import cache_name, load_kernel
Path(cache_name()).write_bytes(b"half a file")
shares = []
rebuilt = load_kernel(lambda share, doing: shares.append(share))
print(rebuilt.sim_id, cache_name() == "{cache_name()}", shares == sorted(shares), shares[0], shares[-1])
"""
    assert python(code, tmp_path) == f"{kernel.sim_id} False True 0 1.0"


@pytest.fixture
def compiled(kernel, monkeypatch):
    """The folders in which a kernel was compiled. The one that is already built stands in for each."""
    built = next(path for folder in cache_folders() if (path := folder / cache_name()).is_file())
    folders = []

    def copy_the_build(scratch, on_progress):
        folders.append(scratch.parent)
        return Path(shutil.copy(built, scratch))

    monkeypatch.setattr("sim.build.cache._compile", copy_the_build)
    return folders


@pytest.fixture
def private_folder(compiled, tmp_path, monkeypatch):
    """Where an account that cannot write its cache folder keeps the kernel."""
    (tmp_path / "home").touch()
    monkeypatch.delenv("REFEREE_CACHE", raising=False)
    monkeypatch.setattr("sim.build.folders.user_cache_path", lambda name: tmp_path / "home" / name)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path / f"stronghold-referee-{os.geteuid()}"


def test_an_account_that_cannot_write_its_cache_folder_builds_once(kernel, compiled, private_folder):
    assert load_kernel().wasm == load_kernel().wasm == kernel.wasm
    assert compiled == [private_folder]


def test_so_does_an_account_with_no_home(kernel, compiled, private_folder, monkeypatch):
    def no_home(name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr("sim.build.folders.user_cache_path", no_home)
    assert load_kernel().wasm == kernel.wasm
    assert compiled == [private_folder]


def test_machine_code_that_another_account_could_have_left_is_never_run(kernel, compiled, private_folder):
    load_kernel()
    private_folder.chmod(0o777)
    assert load_kernel().wasm == kernel.wasm
    _, throwaway = compiled
    assert not throwaway.exists()


def test_two_first_starts_at_once_compile_once_and_both_get_the_kernel(
    kernel, compiled, tmp_path, monkeypatch
):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))
    both_found_none = Barrier(2, timeout=60)
    with ThreadPoolExecutor(2) as starts:
        loaded = list(starts.map(load_kernel, [lambda share, doing: both_found_none.wait()] * 2))
    assert [each.wasm for each in loaded] == [kernel.wasm] * 2
    assert len(compiled) == 1


def test_an_unusable_cache_folder_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "file"))
    with pytest.raises(KernelError, match="REFEREE_CACHE"):
        load_kernel()

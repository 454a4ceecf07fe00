"""An import that stops at any point leaves one whole pack."""

import errno
import os
import shutil
from functools import partial
from itertools import count

import pytest

from rules.importer import ImportFailedError
from rules.importer.writing import write_files
from rules.loading.files import BEFORE_IMPORT, read_folder
from rules.pack.problems import UnreadablePackError

OLD = {"a.toml": b"a = 1", "same.toml": b"same = 1", "world/gone.toml": b"gone = 1"}
NEW = {"a.toml": b"a = 2", "same.toml": b"same = 1", "world/new.toml": b"new = 2"}
LATER = {"a.toml": b"a = 3"}


def before_each_change(patch, hook):
    def hooked(real, *arguments, **options):
        hook()
        return real(*arguments, **options)

    for name in ("fsync", "rename", "replace", "unlink", "rmdir", "mkdir"):
        patch.setattr(os, name, partial(hooked, getattr(os, name)))


def left_by_kills(folder, files):
    """Copies of the folder as it is before each change that writing these files makes."""
    copies, copying = [], []

    def copy():
        if not copying:
            copying.append(True)
            copies.append(shutil.copytree(folder, folder.with_name(f"{folder.name}-{len(copies)}")))
            copying.clear()

    with pytest.MonkeyPatch.context() as patch:
        before_each_change(patch, copy)
        write_files(folder, files)
    return copies


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "pack", OLD)
    (tmp_path / "pack/notes.txt").write_text("mine")
    return tmp_path / "pack"


@pytest.fixture
def half_written(folder):
    return next(each for each in left_by_kills(folder, NEW) if (each / "world/new.toml").exists())


def test_a_killed_import_leaves_one_pack_or_the_other_and_the_next_one_clears_up(folder):
    left = left_by_kills(folder, NEW)
    packs = [read_folder(each) for each in left]
    assert packs == [OLD] * packs.count(OLD) + [NEW] * packs.count(NEW)
    assert (packs[0], packs[-1]) == (OLD, NEW)
    for each in (folder, *left):
        write_files(each, LATER)
        assert contents(each) == contents(folder)
    assert sorted(map(str, contents(folder))) == [".imported.json", "a.toml", "notes.txt"]


def test_clearing_up_can_be_killed_too(half_written):
    for each in left_by_kills(half_written, LATER):
        assert read_folder(each) in (OLD, LATER)
        write_files(each, LATER)
        assert read_folder(each) == LATER


def test_a_killed_first_import_leaves_no_part_of_a_pack(tmp_path):
    (tmp_path / "pack").mkdir()
    left = left_by_kills(tmp_path / "pack", NEW)
    with pytest.raises(UnreadablePackError):
        read_folder(next(each for each in left if (each / "a.toml").exists()))


def test_an_edit_after_a_killed_import_is_not_lost(half_written):
    (half_written / "a.toml").write_bytes(b"a = 9")
    with pytest.raises(ImportFailedError, match=r"holds a\.toml"):
        write_files(half_written, NEW)
    assert read_folder(half_written) == OLD | {"a.toml": b"a = 9"}
    assert not (half_written / BEFORE_IMPORT).exists()


@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()], ids=["full", "stopped"]
)
def test_a_failed_import_leaves_the_folder_as_it_was(folder, failure):
    before, undone = contents(folder), 0
    for failing in range(60):
        copy, changes = folder.with_name(f"copy{failing}"), count()
        shutil.copytree(folder, copy)

        def fail(failing=failing, changes=changes):
            if next(changes) == failing:
                raise failure

        with pytest.MonkeyPatch.context() as patch:
            before_each_change(patch, fail)
            try:
                write_files(copy, NEW)
            except ImportFailedError:
                assert contents(copy) == before
                undone += 1
            except KeyboardInterrupt:
                assert contents(copy) == before or read_folder(copy) == NEW
                undone += contents(copy) == before
            else:
                assert read_folder(copy) == NEW
    assert undone > len(OLD) + len(NEW)
    assert next(changes) <= failing  # the last try outlasted every change

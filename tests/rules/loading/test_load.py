import shutil
from codecs import BOM_UTF8

import pytest

from rules.loading.files import MAX_BYTES
from rules.loading.load import (
    PackError,
    bundled_folder,
    check_folder,
    load_pack,
    pack_bytes,
    pack_from_bytes,
    pack_hash,
)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(bundled_folder(), tmp_path / "pack")


def test_files_saved_on_windows_give_the_same_pack(folder):
    for path in folder.rglob("*.toml"):
        path.write_bytes(BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert pack_bytes(load_pack(folder)) == pack_bytes(load_pack())


def test_names_in_any_script_survive_storing(folder):
    name = "泥 Грязь طين 🪨"
    text = f'[enemies."泥"]\nname = "{name}"\nstats = {{ health = 5 }}\n'
    (folder / "ünï.toml").write_text(text, encoding="utf-8")
    assert pack_from_bytes(pack_bytes(load_pack(folder))).enemies["泥"].name == name


def test_stored_bytes_round_trip_with_their_order():
    data = pack_bytes(load_pack())
    assert pack_bytes(pack_from_bytes(data)) == data
    assert list(pack_from_bytes(data).operators) == list(load_pack().operators)


def test_the_hash_follows_numbers_and_not_comments(folder):
    path, before = folder / "world/waves.toml", pack_hash(pack_bytes(load_pack()))
    path.write_text("# a remark\n" + path.read_text())
    assert pack_hash(pack_bytes(load_pack(folder))) == before
    path.write_text(path.read_text().replace("models = 50", "models = 49"))
    assert pack_hash(pack_bytes(load_pack(folder))) != before


def test_editors_leavings_are_passed_over(folder):
    (folder / "._match.toml").write_bytes(b"\x00\x05\x16\x07")
    (folder / "match.toml.bak").write_text("not toml")
    assert pack_bytes(load_pack(folder)) == pack_bytes(load_pack())


def test_a_folder_that_is_no_pack_is_named(tmp_path):
    with pytest.raises(PackError, match="nowhere: no such folder"):
        load_pack(tmp_path / "nowhere")
    with pytest.raises(PackError, match=r"holds no \.toml files"):
        load_pack(tmp_path)
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(PackError, match="more than 8 MB"):
        load_pack(tmp_path)
    with pytest.raises(PackError, match="is not a folder"):
        load_pack(tmp_path / "huge.toml")


@pytest.mark.parametrize("data", [b"", b"{}", b"[" * 100_000, b'{"name": "\xff"}'])
def test_junk_is_no_stored_pack(data):
    with pytest.raises(PackError, match="stored pack"):
        pack_from_bytes(data)


def test_the_letter_case_of_a_file_name_changes_nothing(folder):
    (folder / "cards/shop.toml").rename(folder / "cards/Shop.TOML")
    assert pack_bytes(load_pack(folder)) == pack_bytes(load_pack())


def test_what_looks_like_a_part_of_the_pack_is_never_passed_over_in_silence(folder, tmp_path):
    (folder / "mine.toml.txt").write_text("")
    (folder / "more").symlink_to(tmp_path, target_is_directory=True)
    assert [str(each) for each in check_folder(folder).warnings] == [
        "mine.toml.txt: is not read, as its name does not end in .toml",
        "more: is a link to a folder, which is not followed",
    ]
    (folder / "moved.toml").symlink_to(tmp_path / "nowhere")
    with pytest.raises(PackError, match=r"No such file.*moved\.toml"):
        load_pack(folder)


def test_a_stage_that_no_mode_lists_is_named_and_the_pack_still_plays(folder):
    assert check_folder(folder).warnings == []
    text = (folder / "world/stages/gatehouse.toml").read_text()
    (folder / "mine.toml").write_text(text.replace("stages.gatehouse", "stages.mine"))
    (warning,) = check_folder(folder).warnings
    assert str(warning).startswith("mine.toml: stages.mine: is never played")


def test_a_stored_pack_opens_though_later_checks_would_refuse_it():
    data = pack_bytes(load_pack()).replace(b'"interval":0.85', b'"interval":0')
    assert pack_from_bytes(data).operators["jolt"].stats.interval == 0

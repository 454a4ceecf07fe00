import json
import shutil

from typer.testing import CliRunner

from referee.cli import app
from rules.loading.load import bundled_folder
from tests.rules.importer.season import ENEMIES, tables, write


def pack(*arguments):
    return CliRunner().invoke(app, ["pack", *map(str, arguments)])


def test_check_passes_the_bundled_pack():
    assert "no errors" in pack("check").stdout
    result = pack("check", "--json")
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (0, True)


def test_check_exits_1_with_every_error_and_other_commands_2(tmp_path):
    folder = shutil.copytree(bundled_folder(), tmp_path / "pack")
    (folder / "odd.toml").write_text("".join(f"[enemies.e{n}]\nname = '[red]'\n" for n in range(30)))
    result = pack("check", folder)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "30 errors")
    errors = json.loads(pack("check", "--pack", folder, "--json").stdout)["errors"]
    assert errors[0] == {"file": "odd.toml", "key": "enemies.e0.stats", "cause": "is missing"}
    result = pack("waves", folder)
    assert result.exit_code == 2
    assert "and 10 more" in result.stderr


def test_check_exits_2_without_a_pack(tmp_path):
    result = pack("check", tmp_path / "nowhere")
    assert result.exit_code == 2
    assert "no such folder" in result.stderr


def test_import_then_waves_and_lanes(tmp_path):
    result = pack("import", write(tmp_path / "tables", tables()), "--out", tmp_path / "pack")
    assert result.exit_code == 0
    assert "8 wave entries" in result.stdout
    assert "devices left out: trap_3_odd" in result.stdout
    assert json.loads(pack("waves", tmp_path / "pack", "--json").stdout)["ogre"] == {"1": 5, "2": 5}
    assert ["late_urn", "TIMES", "5"] in [
        line.split() for line in pack("waves", tmp_path / "pack").stdout.splitlines()
    ]
    assert "upper: (12,10) > (12,4) > (9,4) > (9,2)" in pack("lanes", "--pack", tmp_path / "pack").stdout


def test_a_failed_import_exits_2_and_names_the_table(tmp_path):
    folder = write(tmp_path / "tables", tables())
    (folder / ENEMIES).unlink()
    result = pack("import", folder, "--out", tmp_path / "pack")
    assert result.exit_code == 2
    assert f"{ENEMIES}: is missing" in result.stderr

import json
import os

import pytest
from typer.testing import CliRunner

from referee.cli import app
from referee.client.testing import offline, start_match
from referee.demo import match as demo
from tests.referee.authority import scripted_match
from tests.referee.client.sdk_site import patient


@pytest.fixture(autouse=True)
def keep_log_level(caplog):
    """The command quietens the server's log, and this puts it back."""
    caplog.set_level("INFO", "referee")


def referee(*words):
    return CliRunner().invoke(app, [str(word) for word in words])


def check_demo(home, *options):
    played = referee("demo", "--json", "--seed", 3, "--home", home, *options)
    assert played.exit_code == 0, played.output
    summary = json.loads(played.stdout)
    assert summary["auditOk"] and summary["resumed"] and summary["rounds"] > 5
    assert summary["verdicts"] == {"verified": sum(summary["fields"].values()) - 1, "mismatch": 1}
    assert summary["fields"]["unite"] > 0
    (caught,) = summary["caught"]
    assert (caught["proven"], summary["forgery"]["findings"][0]["check"]) == (True, "receipt")
    assert (caught["seat"], caught["tick"], caught["evidence"][0]["field"]) == (
        demo.CHEAT,
        60,
        "stats.attack",
    )
    assert [each["id"] for each in json.loads(referee("matches", "--json", "--home", home).stdout)] == [
        summary["match"]
    ]
    return summary


def test_the_demo_catches_the_cheat_and_verifies_the_rest(kernel, tmp_path):
    assert check_demo(tmp_path)["fields"]["boss"] > 0


def test_the_demo_runs_on_an_imported_pack(kernel, tmp_path):
    if not (tables := os.environ.get("REFEREE_GAMEDATA")):
        pytest.skip("REFEREE_GAMEDATA names no copy of the official tables")
    assert referee("pack", "import", tables, "--out", tmp_path / "pack").exit_code == 0
    check_demo(tmp_path / "home", "--pack", tmp_path / "pack")


def test_the_demo_tells_people_what_happened(kernel, tmp_path):
    played = referee(
        "demo", "--home", tmp_path / "home", "--pack", scripted_match.write_pack(tmp_path / "pack", rounds=3)
    )
    assert played.exit_code == 0, played.output
    for words in ("Cheat mismatch: tick 60", "has resumed", "Evidence against Cheat", "the record holds"):
        assert words in played.stdout


def test_a_bad_pack_or_home_is_explained(kernel, tmp_path):
    (tmp_path / "file").touch()
    for options in (
        ("--home", tmp_path / "home", "--pack", tmp_path / "none"),
        ("--home", tmp_path / "file"),
    ):
        played = referee("demo", *options)
        assert (played.exit_code, played.stderr[:7]) == (2, "error: ")


@patient
async def test_the_demos_server_leaves_stored_matches_alone(sdk_site):
    client = await (await sdk_site.start()).client()
    await start_match([client])
    async with offline(client):
        await sdk_site.start(recover=False)
        assert not sdk_site.server.node.directory.rooms
        await sdk_site.start(recover=True)
    assert client.welcome.room_code

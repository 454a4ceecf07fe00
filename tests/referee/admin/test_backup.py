import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from referee.admin.home import RESTORED
from referee.record.keys import KEY_FILE
from tests.referee.record.helpers import answer, command
from tools.recording import Recording

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1"
KILLED_BACKUP = """
import os, signal
from referee.admin import backup
from referee.cli import main
copy = backup.copy_snapshot
backup.copy_snapshot = lambda *given: (copy(*given), os.kill(os.getpid(), signal.SIGKILL))
main()
"""


@pytest.mark.parametrize("way", ["restored", "served as it is", "restored before its key"])
async def test_a_match_that_was_live_at_the_backup_is_closed(site, tmp_path, way):
    await site.start()
    (peer,) = await site.briefing()
    backup, key = tmp_path / "backup", site.home / KEY_FILE
    await site.command("backup", str(backup))
    site.home = backup if way == "served as it is" else tmp_path / "new"
    if way == "restored before its key":
        (backup / KEY_FILE).unlink()
        assert "no signing key" in (await site.command("restore", str(backup))).stderr
        shutil.copy(key, site.home)
    elif way == "restored":
        assert json.loads((await site.command("restore", str(backup), "--json")).stdout)["closed"] == 1
    await site.start()
    again = await site.resume(peer)
    sealed = (await again.got("m.receipt"))["receipt"]["statement"]
    assert (sealed["ending"], sealed["reason"], again.room["matchId"]) == ("closed", RESTORED, None)
    assert (await site.command("audit", "--all")).exit_code == 0
    await again.do("room.start")
    await site.start()
    await (await site.resume(peer)).phase("INFO_CHECK")


async def test_it_goes_on_if_the_old_server_never_ran_again(site, tmp_path):
    await site.start()
    (peer,) = await site.briefing()
    await site.stop()
    await site.command("backup", str(tmp_path / "backup"))
    site.home = tmp_path / "new"
    await site.command("restore", str(tmp_path / "backup"), "--old-server-never-ran-again")
    await site.start()
    await (await site.resume(peer)).phase("INFO_CHECK")


@pytest.mark.parametrize("content", [None, b"junk"])
def test_a_backup_needs_no_key(recorder, tmp_path, content):
    match = Recording(recorder).rounds(0).seal().id
    recorder.keyring.path.write_bytes(content) if content else recorder.keyring.path.unlink()
    made = command("backup", tmp_path / "backup", "--json", home=recorder.home)
    assert json.loads(made.stdout) == {"matches": 1, "key": None}
    assert "has none" in made.stderr
    assert [each.name for each in (tmp_path / "backup").iterdir()] == ["referee.db"]
    command("restore", tmp_path / "backup", home=tmp_path / "new")
    command("keys", "rotate", home=tmp_path / "new")
    command("audit", match, home=tmp_path / "new")


def test_a_killed_backup_leaves_no_folder_and_no_key(recorder, tmp_path):
    target = tmp_path / "backups" / "monday"
    killed = subprocess.run([sys.executable, "-c", KILLED_BACKUP, "backup", target, "--home", recorder.home])
    assert killed.returncode == -signal.SIGKILL
    assert not target.exists() and not list(target.parent.rglob(f"*{KEY_FILE}*"))
    command("backup", target, home=recorder.home)
    assert list(target.parent.iterdir()) == [target]


def test_an_older_database_is_backed_up_and_restored_without_being_changed(tmp_path, url):
    home, backup, new = tmp_path / "old", tmp_path / "backup", tmp_path / "new"
    home.mkdir()
    shutil.copy(FORMAT_1 / "live" / "referee.db", home)
    shutil.copy(FORMAT_1 / "live" / "test-signing.key", home / KEY_FILE)
    command("backup", backup, home=home)
    db = ("--db", url.render_as_string(hide_password=False)) if url.host else ()
    assert answer("restore", backup, *db, home=new)["closed"] == 2
    assert len(answer("matches", home=backup)) == 2
    for folder in (home, backup):
        with closing(sqlite3.connect(folder / "referee.db")) as file:
            assert file.execute("SELECT * FROM alembic_version").fetchall() == [("0003",)]
    assert [each["outcome"] for each in answer("audit", "--all", *db, home=new)] == ["verified"] * 2


def test_a_restore_replaces_neither_a_key_nor_data(recorder, tmp_path):
    command("backup", tmp_path / "backup", home=recorder.home)
    recorder.database.close()
    assert "not empty" in command("restore", tmp_path / "backup", home=recorder.home, status=2).stderr
    (other := tmp_path / "other").mkdir()
    (other / KEY_FILE).write_text("precious")
    assert "another key" in command("restore", tmp_path / "backup", home=other, status=2).stderr
    assert [each.read_text() for each in other.iterdir()] == ["precious"]

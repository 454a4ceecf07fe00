"""The public log of a real server, as a monitor and Go's implementation see it."""

import asyncio
import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import msgspec
import pytest
from sqlalchemy import text

from referee.record.keys import KEY_FILE, Keyring
from referee.record.public_entries import PruneEntry, SealEntry, StartEntry, read_log_entry
from referee.record.public_log.checkpoints import read_checkpoint
from referee.record.public_log.proofs import inclusion_of, proven_entries
from referee.record.public_log.tiles import unbundle
from storage.public_log import queue_entries
from tests.referee.cluster.homes import share_key
from tests.referee.record.helpers import answer, command
from tests.referee.server.conftest import site
from tests.referee.server.site import eventually, opened_site
from tests.storage.databases import any_db, postgres_url

__all__ = ["any_db", "site"]

GO_LIBRARIES = Path("/usr/share/gocode")
FORMAT_1 = Path(__file__).parents[3] / "fixtures" / "format1"


async def checkpoint(site):
    return read_checkpoint((await site.get("/log/checkpoint")).text)


async def entries(site):
    size = (await checkpoint(site)).size
    return [
        read_log_entry(each) for each in unbundle((await site.get(f"/log/tile/entries/000.p/{size}")).content)
    ]


async def enter(site, *made):
    await site.server.node.admin.write(partial(queue_entries, entries=[each.queued() for each in made]))
    await site.server.node.admin.publish()


async def monitor(site, *words, status=0, state="seen.json"):
    words = "monitor", site.server.url, "--state", site.home.parent / state, *words
    return await asyncio.to_thread(answer, *words, status=status)


async def closed_match(site):
    (peer,) = await site.briefing()
    match = peer.room["matchId"]
    await site.command("rooms", "close", peer.room["code"])

    async def logged():
        return any(isinstance(each, SealEntry) and each.match == match for each in await entries(site))

    await eventually(logged)
    return match


async def test_starts_seals_keys_and_prunings_are_logged_and_stay_consistent(site):
    await site.start()
    first = await monitor(site)
    sealed, (live,) = await closed_match(site), await site.briefing()
    assert (await site.command("keys", "rotate")).exit_code == 0
    assert (await site.command("prune", "--before", "2999-01-01", "--yes")).exit_code == 0
    await site.start()
    report = await monitor(site, "--key", first["key"].upper())
    assert (report["consistent"], report["unsealed"]) == (True, [live.room["matchId"]])
    assert report["key"] != first["key"]
    logged = [(type(each).__name__, getattr(each, "match", None)) for each in await entries(site)]
    assert [kind for kind, _ in logged] == [
        f"{each}Entry" for each in ["Key", "Start", "Seal", "Start", "Key", "Prune"]
    ]
    assert logged[-1] == ("PruneEntry", sealed)
    assert "no known key" in (await monitor(site, "--key", "0" * 64, state="other.json", status=1))["problem"]
    assert (await site.get("/log/tile/0/000.p/7")).status_code == 404
    assert (await site.get("/log/checkpoint")).headers["content-type"] == "text/plain; charset=utf-8"


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_go_accepts_checkpoints_tiles_and_proofs(site, tmp_path):
    if not shutil.which("go") or not (GO_LIBRARIES / "src/golang.org/x/mod").is_dir():
        pytest.skip("needs Debian's golang-go and golang-golang-x-mod-dev")
    await site.start()
    match = await closed_match(site)
    earlier = await checkpoint(site)
    await enter(site, *(PruneEntry(match=f"{n}") for n in range(700)))
    inclusion = await site.server.node.admin.read(partial(inclusion_of, match=match))
    job = msgspec.to_builtins(inclusion) | {
        "url": site.server.url,
        "vkey": (await site.get("/api/keys")).json()[0]["vkey"],
        "earlier": earlier.note,
    }
    program, settings = tmp_path / "verify", {"GOPATH": str(GO_LIBRARIES), "GO111MODULE": "off"}
    run = partial(subprocess.run, capture_output=True, text=True, env=os.environ | settings)
    built = await asyncio.to_thread(
        run, ["go", "build", "-o", program, Path(__file__).with_name("verify.go")]
    )
    assert built.returncode == 0, built.stderr
    checked = await asyncio.to_thread(run, [program], input=json.dumps(job))
    assert (checked.stderr, checked.stdout) == ("", "703 2\n")
    job["entries"][0]["index"] += 1
    assert (await asyncio.to_thread(run, [program], input=json.dumps(job))).returncode == 1
    assert (await monitor(site))["size"] == 703


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_a_monitor_exposes_a_rollback_a_fork_and_a_swapped_log(site, tmp_path):
    await site.start()
    await site.stop()
    shutil.copytree(site.home, tmp_path / "earlier")
    await site.start()
    await closed_match(site)
    await monitor(site)
    seen = (tmp_path / "seen.json").read_bytes()
    await site.stop()
    site.home = tmp_path / "earlier"
    await site.start()
    assert "rolled back from 3 entries to 1" in (await monitor(site, status=1))["problem"]
    await closed_match(site)
    assert "forked" in (await monitor(site, status=1))["problem"]
    await closed_match(site)
    assert "forked" in (await monitor(site, status=1))["problem"]
    site.home = share_key(site.home, tmp_path / "blank")
    await site.start()
    assert "another log" in (await monitor(site, status=1))["problem"]
    assert (tmp_path / "seen.json").read_bytes() == seen


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_a_monitor_exposes_a_second_seal_and_a_withheld_entry(site):
    await site.start()
    match = await closed_match(site)
    await enter(site, SealEntry(match=match, records=1, head="0" * 64, statement="0" * 64))
    assert (await monitor(site, status=1))["problem"] == f"entry 3 seals match {match} a second time"
    await site.server.node.admin.write(
        lambda db: db.execute(text("DELETE FROM log_entries WHERE position = 2"))
    )
    assert "withholds" in (await monitor(site, status=1))["problem"]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_a_monitor_names_bad_input_and_replaces_no_other_file(site):
    await site.start()
    run, key = partial(asyncio.to_thread, command, "monitor", status=2), site.home / KEY_FILE
    before = key.read_bytes()
    assert "not a state" in (await run(site.server.url, "--state", key)).stderr
    assert key.read_bytes() == before
    state = "--state", site.home / "seen"
    assert "there is none" in (await run(f"{site.server.url}/elsewhere", *state)).stderr
    assert "64 hex digits" in (await run(site.server.url, "--key", "abc", *state)).stderr


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_a_restored_log_has_a_new_origin_that_names_the_old(site, tmp_path):
    await site.start()
    await closed_match(site)
    old = await checkpoint(site)
    await monitor(site)
    await site.command("backup", str(tmp_path / "backup"))
    await closed_match(site)
    await monitor(site, state="later.json")
    site.home = tmp_path / "restored"
    await site.command("restore", str(tmp_path / "backup"))
    await site.start()
    assert (await checkpoint(site)).origin != old.origin
    assert (await entries(site))[0].checkpoint == old.note
    report = await monitor(site)
    assert (report["consistent"], report["restored"], report["size"]) == (True, True, 4)
    assert "lacks some of the 5 entries" in (await monitor(site, state="later.json", status=1))["problem"]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_matches_from_before_the_log_are_entered_once_and_marked(site):
    site.home.mkdir()
    shutil.copy(FORMAT_1 / "referee.db", site.home)
    assert (await site.command("keys", "rotate")).exit_code == 0
    for _ in range(2):
        await site.start(recover=False)
    old = [each for each in await entries(site) if hasattr(each, "match")]
    assert all(each.late for each in old)
    assert sorted(type(each).__name__[:-5] for each in old) == ["Ruling", "Ruling", "Seal", "Seal", "Start"]
    receipt = json.loads((FORMAT_1 / "receipt.json").read_text())["statement"]
    signed, proven = proven_entries(
        await site.server.node.admin.read(partial(inclusion_of, match=receipt["match"]))
    )
    assert signed.signed_by(Keyring(site.home).public)
    assert (proven[0].head, proven[0].records) == (receipt["head"], receipt["records"])
    assert (await monitor(site))["unsealed"] == [each.match for each in old if isinstance(each, StartEntry)]


async def test_two_nodes_sign_one_history(tmp_path, kernel):
    with postgres_url() as url:
        db = url.render_as_string(hide_password=False)
        async with (
            opened_site(tmp_path / "a", kernel, db) as one,
            opened_site(tmp_path / "b", kernel, db) as two,
        ):
            await one.start()
            share_key(one.home, two.home)
            await two.start()
            for turn in range(6):
                made = ([PruneEntry(match=f"{turn} {side} {n}") for n in range(30)] for side in "ab")
                await asyncio.gather(
                    *(enter(node, *each) for node, each in zip((one, two), made, strict=True))
                )
                await monitor((one, two)[turn % 2])

            async def complete():
                return (await checkpoint(one)).size == 1 + 6 * 60

            await eventually(complete)
            assert (await monitor(two))["consistent"]

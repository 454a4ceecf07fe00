"""Matches stored in format 1. If this fails, mend the code: the files stand for users' own."""

import asyncio
import json
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from msgspec.structs import replace

from referee.audit.batch import audit_target
from referee.audit.trust import Trust
from referee.client import connect
from referee.client.testing import autoplay, local_server
from rules.revision import REVISION
from sim.start import starting_record
from storage.database import Database, database_url
from tests.referee.record.helpers import answer, command

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1"
GOLDEN = json.loads((FORMAT_1 / "golden" / "expected.json").read_text())


def test_format_1_still_opens_whole(tmp_path):
    home = shutil.copytree(FORMAT_1, tmp_path / "home")
    expected = json.loads((FORMAT_1 / "expected.json").read_text())
    trust = "--key", expected["key"], "--receipt", FORMAT_1 / "receipt.json"
    reports = answer("audit", expected["match"], FORMAT_1 / "sealed.match", *trust, home=home)
    for report in reports:
        assert (report["ok"], report["receiptChecked"], report["disputes"]) == (True, True, 1)
        assert report["verdicts"] == expected["verdicts"]
        assert report["coverage"]["battlesRerun"] == expected["battles"]
    assert [each["ok"] for each in answer("audit", "--all", home=home)] == [True] * 3
    assert len(answer("matches", home=home)) == 3
    (case,) = answer("disputes", home=home)
    assert [each["ruling"]["decision"] for each in case["rulings"]] == ["upheld", "rejected"]
    assert "contradicts the player" in command("disputes", "replay", case["id"], home=home).stdout


@pytest.fixture(scope="module")
def golden(tmp_path_factory):
    home = shutil.copytree(FORMAT_1 / "golden", tmp_path_factory.mktemp("golden") / "home")
    with Database(database_url(home), write=True) as database:
        yield database


@pytest.mark.parametrize("match", GOLDEN)
def test_a_golden_match_is_verified(golden, resources, match):
    """If this fails, play has changed. Undo that, or raise `rules.revision.REVISION` and say which part."""
    report = audit_target(match, golden, resources, Trust())
    assert (report.outcome, report.findings, report.unconfirmed) == ("verified", [], [])
    assert (report.revision, report.mode, report.verify) == (
        1,
        GOLDEN[match]["mode"].replace("/", "-"),
        GOLDEN[match]["verify"],
    )
    done = report.coverage
    assert (done.inputs_replayed, done.battles_derived) == (done.inputs, done.battles)


def test_a_change_of_play_in_a_battle_shows_in_a_golden_match(golden, resources, monkeypatch):
    def hurried(spec):
        return starting_record(replace(spec, spawns=tuple(replace(each, tick=0) for each in spec.spawns)))

    monkeypatch.setattr("referee.audit.derived.starting_record", hurried)
    report = audit_target(next(iter(GOLDEN)), golden, resources, Trust())
    assert (report.outcome, report.unconfirmed[0].check) == ("incomplete", "battle")


async def test_matches_that_were_live_resume_and_play_on(tmp_path, kernel):
    home = shutil.copytree(FORMAT_1 / "live", tmp_path / "home")
    (home / "test-signing.key").rename(home / "signing.key")
    expected = json.loads((home / "expected.json").read_text()).values()

    async def play_on(url, stopped):
        async with AsyncExitStack() as stack:
            clients = [
                await stack.enter_async_context(connect(url, token=each)) for each in stopped["tokens"]
            ]
            first = clients[0]
            assert (await first.until(lambda: first.public)).match_id == stopped["match"]
            await autoplay(*clients)
            await first.until(lambda: first.result or first.public.round > stopped["round"] + 1)

    async with local_server(kernel, home=home, time_scale=60) as server, asyncio.timeout(120):
        await asyncio.gather(*(play_on(server.ws_url, each) for each in expected))
    reports = answer("audit", *(each["match"] for each in expected), home=home)
    assert [(each["outcome"], each["rules"]) for each in reports] == [
        ("verified", f"revision 1, then revision {REVISION}")
    ] * 2

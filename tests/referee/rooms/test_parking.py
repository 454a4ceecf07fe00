"""An abandoned solo run costs a row, and no place."""

import asyncio

import pytest

from referee.cluster.locator import Locator
from referee.rooms.loader import RoomLoader
from referee.server import node
from rules.refusal import Code, RefusedError
from storage.rooms import list_rooms
from tests.referee.server.site import eventually
from tests.storage.databases import any_db, url

__all__ = ["any_db", "url"]


@pytest.fixture(autouse=True)
def quick_upkeep(monkeypatch):
    monkeypatch.setattr(node, "UPKEEP_SECONDS", 0.05)


async def abandoned_run(site):
    (peer,) = await site.prep(mode="solo")
    await peer.close()
    room = site.server.node.directory.rooms[peer.room["code"]]

    async def waits():
        return room.can_park

    await eventually(waits)
    return peer


async def test_abandoned_runs_make_way_and_resume_where_they_stood(site):
    await site.start(max_rooms=2, time_scale=60)
    runs = [await abandoned_run(site) for _ in range(4)]
    await site.start(max_rooms=2, time_scale=60, recovery_seconds=0)
    for run in runs[:2]:
        back = await site.resume(run)
        await back.got("m.private")
        assert (back.room["code"], back.private) == (run.room["code"], run.private)
        await back.do("g.refresh")


async def test_a_restart_remembers_which_address_opened_each_room(site):
    await site.start(max_per_address=3, max_rooms=1, time_scale=60)
    for _ in range(3):
        await abandoned_run(site)
    await site.start(max_per_address=3)
    late = await site.player()

    async def loaded():
        return site.server.node.directory.rooms

    await eventually(loaded)
    assert await late.ask("room.create") == "LIMIT"
    assert "one address" in late.last["error"]["msg"]
    stored = await site.server.node.commits.read(list_rooms)
    assert not any("127.0.0.1" in repr(each) for each in stored)


async def test_a_parked_run_is_sealed_when_its_day_is_over(site, monkeypatch):
    monkeypatch.setattr(node, "PARK_SECONDS", 0)
    await site.start(time_scale=60, solo_resume_seconds=2)
    run = await abandoned_run(site)

    async def gone():
        return not await site.server.node.commits.read(list_rooms)

    await eventually(gone)
    audit = await site.command("audit", run.room["matchId"])
    assert audit.exit_code == 0 and "abandoned" in audit.output


async def test_a_parked_run_that_cannot_be_loaded_at_first_is_sealed_later(site, db, monkeypatch):
    monkeypatch.setattr(node, "PARK_SECONDS", 0)
    finder, method = (Locator, "find_room") if str(db).startswith("postgres") else (RoomLoader, "load")
    load, refusals = getattr(finder, method), [RefusedError(Code.BUSY, "no server can take this room now")]

    async def refused_once(loader, code):
        if refusals:
            raise refusals.pop()
        await load(loader, code)

    monkeypatch.setattr(finder, method, refused_once)
    await site.start(time_scale=60, solo_resume_seconds=1)
    await abandoned_run(site)

    async def gone():
        return not await site.server.node.commits.read(list_rooms)

    await eventually(gone)
    assert not refusals


async def test_a_player_who_returns_as_their_run_is_parked_keeps_it(site):
    await site.start(time_scale=60)
    run = await abandoned_run(site)
    for _ in range(5):
        returning = asyncio.create_task(site.resume(run))
        while not returning.done():
            site.server.node.directory.park(0)
            await asyncio.sleep(0)
        back = returning.result()
        await back.got("m.private")
        assert back.private == run.private
        await back.close()

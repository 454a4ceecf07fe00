import asyncio
from contextlib import contextmanager

import pytest
from sqlalchemy import create_engine, update

from referee.client import connect
from referee.client.testing import autoplay, own_verdict, start_match
from referee.protocol.battle import Start
from referee.protocol.match import ClockState
from referee.server import ListenError, Settings, running
from rules.loading.load import load_pack
from rules.pack.settings import GameMode
from storage import database, tables
from storage.errors import InUseError
from storage.rooms import claim_room, find_room
from tests.referee.server.site import eventually
from tests.storage.databases import any_db, url

__all__ = ["any_db", "url"]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """A lock becomes an outage as soon on PostgreSQL as on SQLite."""
    monkeypatch.setattr(database, "POSTGRES_WRITER_SETTINGS", ("lock_timeout=1000",))


@contextmanager
def intruding(site):
    engine = create_engine(database.database_url(site.home, site.db))
    with engine.begin() as connection:
        yield connection
    engine.dispose()


@contextmanager
def locked(site):
    with intruding(site) as connection:
        connection.exec_driver_sql("LOCK TABLE rooms IN EXCLUSIVE MODE" if site.db else "BEGIN IMMEDIATE")
        yield


async def test_a_lobby_survives_a_restart(site):
    await site.start()
    host, guest = await site.lobby(2, bots=1, difficulty="HARD")
    watcher = await site.spectator(host)
    entries = {next(key for key, each in load_pack(None).operators.items() if not each.hidden): {"skill": 1}}
    await host.do("room.setAiPicksLast", on=True)
    await host.do("room.loadout", entries=entries)
    await site.start()
    assert await guest.close_code() == 1012
    await site.resume(guest)
    await site.resume(watcher)
    again = await site.resume(host)
    assert await again.got("room.state") == host.room
    assert (await again.got("room.loadoutState"))["loadout"] == {"entries": entries}
    await again.do("room.start")


async def test_a_restart_is_nobodys_disconnect_and_does_not_run_the_clock(site):
    await site.start(time_scale=5)
    host, guest = await site.prep(2)
    await host.do("g.refresh")
    await site.start(time_scale=5)
    first = await site.resume(host)
    await first.got("m.private")
    assert first.private == host.private
    assert first.last["m.public"]["deadline"] == host.last["m.public"]["deadline"]
    held = first.last["m.clock"]
    assert held["rate"] == 0
    await site.resume(guest)
    assert (await first.got("m.clock", rate=5))["at"] == held["at"]
    assert all(each["connected"] for public in first.all("m.public") for each in public["players"])


async def test_a_match_with_loadouts_in_any_order_is_recovered(site):
    await site.start()
    (peer,) = await site.briefing(mode="solo")
    entries = {key: {"skill": 1} for key in ("tinder", "adder")}
    await peer.do("g.loadout", loadout={"entries": entries})
    await peer.do("g.infoReady")
    await site.start()
    again = await site.resume(peer)
    await again.do("g.band", bandId="field_hospital")


async def test_a_recovered_match_goes_on_without_those_who_stay_away(site):
    await site.start(time_scale=5)
    host, _ = await site.prep(2)
    await site.start(time_scale=5, recovery_seconds=0.1)
    again = await site.resume(host)
    await again.sees("m.public", lambda public: not public["players"][1]["connected"])
    assert again.last["m.clock"]["rate"] == 5


async def test_a_battle_resumes_in_a_later_epoch_and_a_pause_is_kept(site):
    await site.start(time_scale=3)
    (peer,) = await site.combat(mode="solo")
    await peer.do("g.pause", on=True)
    before = await peer.got("b.start", speed=0)
    await site.start(time_scale=100)
    again = await site.resume(peer)
    after = await again.got("b.start")
    assert after["epoch"] > before["epoch"]
    for key in ("battleId", "state", "elapsed", "speed", "authoritative"):
        assert after[key] == before[key]
    await again.do("g.pause", on=False)
    await again.phase("PREP")


async def test_a_result_waits_for_a_player_who_was_away_across_a_restart(site):
    await site.start(time_scale=1000)
    (peer,) = await site.briefing(mode="solo")
    await peer.do("g.autoplay", on=True)
    await peer.close()

    async def sealed():
        return (await site.get("/healthz")).json()["matches"] == 0

    await eventually(sealed)
    await site.start()
    again = await site.resume(peer)
    assert (await again.got("m.result"))["playerId"] == peer.id
    assert again.all("m.receipt")


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_an_idle_server_notices_a_locked_file(site):
    await site.start()

    async def status_is(status):
        return (await site.get("/healthz")).json()["status"] == status

    with locked(site):
        await eventually(lambda: status_is("storage"))
    await eventually(lambda: status_is("ok"))


async def test_in_an_outage_nothing_is_acknowledged_and_the_clock_stops(site):
    await site.start(time_scale=5)
    host, guest = await site.prep(2)
    funds = host.private["funds"]
    with locked(site):
        refresh = asyncio.create_task(host.ask("g.refresh"))
        stopped = await guest.got("m.clock", rate=0)
        await host.send("g.refresh", rid=host.rid)
        await host.ping()
        health = await site.get("/healthz")
        assert (health.status_code, refresh.done(), host.private["funds"]) == (503, False, funds)
        assert "lock" in health.json()["reason"]
        since = len(guest.frames)
    assert await refresh == "ok"
    assert (await guest.got("m.clock", since, rate=5))["at"] == stopped["at"]
    await host.do("g.freeze")
    assert host.private["funds"] == funds - host.private["shop"]["refreshPrice"]
    assert (await site.get("/healthz")).status_code == 200


async def test_a_stale_owner_drops_that_room_alone_and_the_new_one_carries_on(site):
    await site.start(time_scale=20)
    (moved,), (other,) = await site.prep(), await site.prep()
    node, code = site.server.node, moved.room["code"]
    stored = await node.commits.write(lambda db: claim_room(db, find_room(db, code).lease, node.id))
    with pytest.raises(ConnectionError, match="1012"):
        await moved.ask("g.freeze")
    assert not moved.private["shop"]["frozen"]
    await other.do("g.freeze")
    await node.directory.adopt(stored)
    again = await site.resume(moved)
    assert await again.ask("g.freeze", rid=moved.rid) == "ok"
    assert again.private["shop"]["frozen"]


async def test_a_damaged_log_ends_its_match_and_spares_the_rest(site):
    await site.start()
    (damaged,), (other,) = await site.briefing(), await site.briefing()
    await site.stop()
    with intruding(site) as connection:
        its_log = tables.records.c.match == damaged.room["matchId"]
        connection.execute(update(tables.records).where(its_log).values(body=b"\0"))
    await site.start()
    assert (await (await site.resume(damaged)).got("room.state"))["matchId"] is None
    await (await site.resume(other)).do("g.infoReady")


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
async def test_a_home_and_a_port_take_one_server(site, tmp_path):
    await site.start()
    with pytest.raises(InUseError):
        await running(Settings(home=site.home, port=0), site.kernel).__aenter__()
    with pytest.raises(ListenError, match="in use"):
        await running(Settings(home=tmp_path / "other", port=site.server.port), site.kernel).__aenter__()
    assert (await site.command("rooms")).exit_code == 0


async def test_an_outage_in_mid_battle_accuses_nobody(site):
    await site.start(time_scale=10)
    async with connect(site.server.url, "Ada") as client:
        await start_match([client], mode=GameMode.SOLO)
        await autoplay(client)
        await client.next(Start)
        with locked(site):
            # The client plays on for longer than an early report is tolerated, while the field clock stands.
            marked = asyncio.create_task(autoplay(client))
            await client.next(ClockState, lambda clock: clock.rate == 0)
            await asyncio.sleep(2.5)
        await marked
        assert (await own_verdict(client)).verdict == "verified"


async def test_a_player_who_moved_on_is_not_pulled_back_by_a_late_adoption(site):
    await site.start(resume_seconds=0.5)
    host, guest = await site.briefing(2)
    await site.start(recover=False)
    moved = await site.resume(guest)
    await moved.do("room.create")
    await site.start(resume_seconds=0.5)
    back, again = await site.resume(host), await site.resume(moved)
    await back.sees("m.public", lambda public: public["players"][1]["status"] == "left")
    await again.do("room.addBot")
    assert again.room["code"] == moved.room["code"]

"""Kills a real server at seeded points of real matches. REFEREE_KILLS=50 is the full run."""

import asyncio
import json
import os
import random
from contextlib import asynccontextmanager, contextmanager

import pytest
from typer.testing import CliRunner

from referee.cli import app
from referee.client import Engines, RefusedError, connect, link
from referee.client.testing import start_match
from referee.protocol.room import RoomLeave
from referee.record.entries import Kind, read_entry
from rules.match.inputs import Act
from rules.match.intents import Autoplay
from storage.database import Database, database_url
from storage.logs import read_log
from tests.referee.server.peer import PATIENCE, Peer
from tests.referee.server.process import ServerProcess
from tests.storage.databases import any_db, url
from tools.snapshot_faults import SnapshotFaults

__all__ = ["any_db", "url"]

KILLS = int(os.environ.get("REFEREE_KILLS", "3"))
SEED = int(os.environ.get("REFEREE_KILL_SEED", "1"))
MARK = Autoplay(on=True)  # allowed in every phase, and never sent by a bot, so the log can be counted


class Marker:
    """Keeps a request in flight, so that a kill is likely to fall between a commit and its answer."""

    def __init__(self, client):
        self.client = client
        self.taken = 0

    async def run(self):
        while not self.client.result:
            try:
                await self.client.request(MARK)
                self.taken += 1
            except RefusedError as refusal:
                assert refusal.code == "WRONG_PHASE"
            await asyncio.sleep(0.005)

    def logged(self, server, match):
        with stored(server) as connection:
            inputs = [read_entry(each) for each in read_log(connection, match) if each.kind == Kind.INPUT]
        acts = [(each.seat, each.intent) for each in inputs if isinstance(each, Act)]
        return acts.count((self.client.seat, MARK))


@contextmanager
def stored(server, write=False):
    with (
        Database(database_url(server.home, server.db), write=write) as database,
        database.write() if write else database.read() as connection,
    ):
        yield connection


class MarkedMatch:
    """Two people and two bots play it."""

    def __init__(self, server, clients, match):
        self.server, self.clients, self.id = server, clients, match
        self.markers = [Marker(client) for client in clients]
        self.marking = asyncio.gather(*(marker.run() for marker in self.markers))

    async def kill(self):
        await self.server.stop(kill=True)
        for marker in self.markers:
            assert marker.logged(self.server, self.id) >= marker.taken

    async def restart(self, hurry):
        resumes = [client.resumes for client in self.clients]
        await self.server.start(*(("--time-scale", "500") if hurry else ()))
        async with asyncio.timeout(PATIENCE):
            for client, before in zip(self.clients, resumes, strict=True):
                await client.until(lambda client=client, before=before: client.resumes > before)

    async def finish(self):
        await asyncio.wait_for(self.marking, 5 * PATIENCE)
        for marker in self.markers:
            assert marker.logged(self.server, self.id) == marker.taken
            assert marker.client.result.reason not in ("abandoned", "error")
            await marker.client.request(RoomLeave())


@asynccontextmanager
async def audited_table(home, db, verify):
    """A server and two clients. Afterwards nothing may have failed, and every match must audit as sound."""
    engines, options = Engines(), ("--time-scale", "30", "--max-rate", "1000", "--verify", verify)
    async with (
        ServerProcess(home, *options, db=db) as server,
        connect(server.url, "Ada", engines=engines) as ada,
        connect(server.url, "Bo", engines=engines) as bo,
    ):
        yield server, [ada, bo]
    assert not [line for line in server.logged if "traceback" in line.lower() or "fault proven" in line]
    audit = CliRunner().invoke(app, ["audit", "--all", "--json", *server.place])
    assert {each["ok"] for each in json.loads(audit.stdout)} == {True}, audit.stdout


@pytest.mark.parametrize(
    ("verify", "url"), [("replay", "sqlite"), ("bounds", "sqlite"), ("replay", "postgres")], indirect=["url"]
)
async def test_no_kill_loses_or_doubles_an_intent_or_accuses_anyone(
    tmp_path, kernel, monkeypatch, verify, db
):
    monkeypatch.setattr(link, "LONGEST_RETRY", 0.2)
    rng = random.Random(SEED)
    kills, snapshots = KILLS if verify == "replay" else KILLS // 2, SnapshotFaults(rng)
    async with audited_table(tmp_path, db, verify) as (server, clients):
        while kills:
            match = MarkedMatch(server, clients, await start_match(clients, bots=2))
            while kills and not (await asyncio.wait([match.marking], timeout=rng.uniform(0, 1)))[0]:
                await match.kill()
                kills -= 1
                with stored(server, write=True) as connection:
                    snapshots.look(connection)
                    if rng.random() < 0.5:
                        rng.choice((snapshots.missing, snapshots.stale, snapshots.damaged))(connection)
                await match.restart(hurry=not kills)
            await match.finish()


async def test_a_killed_match_goes_on_from_a_stale_a_damaged_and_a_missing_snapshot(
    tmp_path, kernel, monkeypatch, db
):
    monkeypatch.setattr(link, "LONGEST_RETRY", 0.2)
    snapshots = SnapshotFaults(random.Random(SEED))
    async with audited_table(tmp_path, db, "replay") as (server, clients):
        match = MarkedMatch(server, clients, await start_match(clients, bots=2))

        def look():
            with stored(server) as connection:
                return snapshots.look(connection)

        async def next_snapshot():
            last = look()
            async with asyncio.timeout(PATIENCE):
                while look() == last:  # noqa: ASYNC110 - another process writes it
                    await asyncio.sleep(0.05)

        await next_snapshot()
        await next_snapshot()
        for spoil in (snapshots.stale, snapshots.damaged, snapshots.missing):
            await match.kill()
            with stored(server, write=True) as connection:
                assert spoil(connection)
            await match.restart(hurry=spoil == snapshots.missing)
        await match.finish()
    assert any("snapshot not used" in line and "checksum" in line for line in server.logged)


async def test_a_signal_stops_the_server_in_good_order(tmp_path, kernel, db):
    async with ServerProcess(tmp_path, db=db) as server:
        peer = await Peer.connect(server.url.replace("http", "ws") + "/ws")
        await peer.hello()
        await peer.do("room.create")
        assert await server.stop() == 0
        assert await peer.close_code() == 1012
    assert {json.loads(line)["level"] for line in server.logged} == {"info"}
    assert not (tmp_path / "server.json").exists()

"""Kills a real server at seeded points of real matches. REFEREE_KILLS=50 is the full run."""

import asyncio
import json
import os
import random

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
        with Database(database_url(server.home, server.db)) as database, database.read() as connection:
            inputs = [read_entry(each) for each in read_log(connection, match) if each.kind == Kind.INPUT]
        acts = [(each.seat, each.intent) for each in inputs if isinstance(each, Act)]
        return acts.count((self.client.seat, MARK))


async def play_through_kills(server, clients, rng, kills):
    """Plays one match to its end, and returns how many kills are left."""
    match = await start_match(clients, bots=2)
    markers = [Marker(client) for client in clients]
    marking = asyncio.gather(*(marker.run() for marker in markers))
    while kills and not (await asyncio.wait([marking], timeout=rng.uniform(0, 1)))[0]:
        await server.stop(kill=True)
        kills -= 1
        for marker in markers:
            assert marker.logged(server, match) >= marker.taken
        resumes = [client.resumes for client in clients]
        await server.start(*(() if kills else ("--time-scale", "500")))
        async with asyncio.timeout(PATIENCE):
            for client, before in zip(clients, resumes, strict=True):
                await client.until(lambda client=client, before=before: client.resumes > before)
    await asyncio.wait_for(marking, 5 * PATIENCE)
    for marker in markers:
        assert marker.logged(server, match) == marker.taken
        await marker.client.request(RoomLeave())
    return kills


@pytest.mark.parametrize(
    ("verify", "url"), [("replay", "sqlite"), ("bounds", "sqlite"), ("replay", "postgres")], indirect=["url"]
)
async def test_no_kill_loses_or_doubles_an_intent_or_accuses_anyone(
    tmp_path, kernel, monkeypatch, verify, db
):
    monkeypatch.setattr(link, "LONGEST_RETRY", 0.2)
    rng, engines = random.Random(SEED), Engines()
    kills = KILLS if verify == "replay" else KILLS // 2
    options = ("--time-scale", "30", "--max-rate", "1000", "--verify", verify)
    async with (
        ServerProcess(tmp_path, *options, db=db) as server,
        connect(server.url, "Ada", engines=engines) as ada,
        connect(server.url, "Bo", engines=engines) as bo,
    ):
        while kills:
            kills = await play_through_kills(server, [ada, bo], rng, kills)
    assert not [line for line in server.logged if "traceback" in line.lower() or "fault proven" in line]
    audit = CliRunner().invoke(app, ["audit", "--all", "--json", *server.place])
    assert {each["ok"] for each in json.loads(audit.stdout)} == {True}, audit.stdout


async def test_a_signal_stops_the_server_in_good_order(tmp_path, kernel, db):
    async with ServerProcess(tmp_path, db=db) as server:
        peer = await Peer.connect(server.url.replace("http", "ws") + "/ws")
        await peer.hello()
        await peer.do("room.create")
        assert await server.stop() == 0
        assert await peer.close_code() == 1012
    assert {json.loads(line)["level"] for line in server.logged} == {"info"}
    assert not (tmp_path / "server.json").exists()

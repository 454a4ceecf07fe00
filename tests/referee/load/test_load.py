"""`referee load`, and the intent figure of `referee bench`, against real servers."""

import asyncio
import json
import socket

from referee.bench.server_process import REFEREE
from referee.client.testing import local_server
from referee.load.report import Durations, Percentiles
from referee.load.run import LoadRun, prepare_load
from referee.protocol.codec import Encoding
from rules.pack.world import Difficulty


async def referee(*words):
    process = await asyncio.create_subprocess_exec(
        *REFEREE, *words, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE
    )
    out, errors = await process.communicate()
    return process.returncode, out.decode(), errors.decode()


async def eventually(probe):
    async with asyncio.timeout(120):
        while not probe():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_teams_buy_fight_and_are_verified_and_leave_no_room_behind(kernel):
    async with local_server(kernel, time_scale=20) as server:
        run = LoadRun(await prepare_load(server.url, Difficulty.FUNNY, Encoding.CBOR), 2)
        async with run.playing(0):
            await eventually(lambda: run.counts.verdicts["verified"] >= 16)
            assert all(any(client.private.board for client in team.clients) for team in run.teams)
            report = await run.measure(0.1)
        assert (report.ok, report.running, report.refusals) == (True, 2, ())
        assert sum(report.rounds.values()) == 2
        await eventually(lambda: not server.node.directory.rooms)


async def test_a_finished_match_is_replaced(kernel):
    async with local_server(kernel, time_scale=1000) as server:
        run = LoadRun(await prepare_load(server.url, Difficulty.ABYSS, Encoding.JSON), 1)
        async with run.playing(0):
            await eventually(lambda: run.counts.finished and run.counts.started > 1)
        assert not run.counts.refusals


async def test_the_command_stops_by_itself_and_explains_the_cap_on_one_address(kernel):
    async with local_server(kernel, max_per_address=6, time_scale=10) as server:
        status, out, _ = await referee("load", server.url, "--matches=2", "--ramp=4", "--seconds=2", "--json")
    report = json.loads(out)
    assert (status, report["ok"], report["matches"], report["running"]) == (1, False, 2, 1)
    assert [each["code"] for each in report["refusals"]] == ["LIMIT"]
    assert "--max-per-address 10" in report["advice"][0]


async def test_a_missing_server_and_a_bad_address_are_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        status, _, errors = await referee("load", f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert (status, "cannot connect" in errors) == (2, True)
    status, _, errors = await referee("load", "nowhere")
    assert (status, "not the address of a server" in errors) == (2, True)


def test_percentiles_are_by_nearest_rank():
    took = Durations()
    assert took.percentiles() is None
    for ms in range(200, 0, -1):
        took.add(ms / 1000)
    assert took.percentiles() == Percentiles(p50=100, p90=180, p99=198, max=200)


async def test_bench_measures_intents_on_a_server_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_DB", f"sqlite:///{tmp_path / 'real.db'}")
    status, out, errors = await referee("bench", "--only=intent", "--matches=1", "--json")
    assert status == 0, errors
    figure = json.loads(out)["intent"]
    assert figure["rooms"] == 20
    assert figure["viewBytes"] > 1500
    assert {"cpuUs", "pacedCpuUs", "cborCpuUs", "cborPacedCpuUs"} <= set(figure)
    assert not (tmp_path / "real.db").exists()

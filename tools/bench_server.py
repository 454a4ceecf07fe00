"""Measures one server under load, on loopback, and prints one JSON line.

python -m tools.bench_server live [--matches 500] [--newcomers 0] [--seconds 60]
    Restarts with that many live matches at every stage, plays them on at real pace, and times resumes.
python -m tools.bench_server soak [--matches 2000] [--seconds 1800]
    Plays that many short matches on a fast clock, and notes the server's memory as they finish.
"""

import argparse
import asyncio
import math
import os
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import msgspec

from referee.bench.server_process import server_process
from referee.client import connect
from referee.client.testing import offline
from referee.load.report import Durations
from referee.load.run import LoadRun, prepare_load
from referee.process import run_busy
from referee.protocol.codec import Encoding
from referee.workers import local_pool
from rules.match.views import PrivateView
from rules.pack.world import Difficulty
from sim.build import load_kernel
from tools.live_home import fill, record_matches

MOST_SOCKETS = 20_000
NO_CAPS = [f"--max-{name}={MOST_SOCKETS}" for name in ("per-address", "connections", "rooms")]
RETURNS_PER_SECOND = 50  # of teams
SETTLING_SECONDS = 15
LONGEST_RECOVERY = 5  # seconds, of one match
TIMED_SHARE = 20  # one team in so many
PING_SECONDS = 0.01
RESUMING_SECONDS = 3
RESUMING_TEAMS, LONGEST_RESUME = 25, 30
SOAK_TEAMS, SOAK_SCALE, SOAK_SAMPLES = 24, 1000, 10


async def live(home, tokens, options):
    """A few teams play in this process and are timed. The rest play in another, which keeps to one core."""
    began = time.monotonic()
    async with server_process(home.with_name("empty")):
        figures = {"emptyStartSeconds": seconds_since(began)}
    began = time.monotonic()
    async with server_process(home, *NO_CAPS) as server:
        figures["restartSeconds"] = seconds_since(began)
        async with connect(server.url, token=tokens[-1][0], simulate=False, sign=False) as last_in_line:
            await last_in_line.until(lambda: last_in_line.private)
            figures["firstViewSeconds"] = seconds_since(began)
        figures["allRunningSeconds"] = round(await all_running(server, len(tokens)) - began, 2)
        print(figures, file=sys.stderr)
        timed = math.ceil(len(tokens) / TIMED_SHARE)
        ramp = (len(tokens) + options.newcomers) / RETURNS_PER_SECOND
        plan = Plan(
            server.url, options.encoding, ramp, time.monotonic() + ramp + SETTLING_SECONDS, options.seconds
        )
        with local_pool(1) as pool:
            others = asyncio.wrap_future(pool.submit(play_apart, plan, tokens[timed:], options.newcomers))
            async with playing(plan, tokens[:timed]) as run:
                cpu, pauses = server.cpu_seconds(), Durations()
                async with connect(server.url, "Pings", simulate=False) as bystander:
                    pinging = asyncio.create_task(time_pings(bystander, pauses))
                    figures["timed"] = await run.measure(options.seconds)
                    pinging.cancel()
                figures["serverCores"] = round((server.cpu_seconds() - cpu) / options.seconds, 3)
                figures["serverMb"], figures["pingMs"] = server.megabytes(), pauses.percentiles()
                figures["resumeMs"] = await time_resumes(run)
            return figures | {"load": await others}


class Plan(NamedTuple):
    url: str
    encoding: Encoding
    ramp: float
    measure_at: float  # monotonic, which is one clock for all processes
    seconds: int


@asynccontextmanager
async def playing(plan, tokens, newcomers=0):
    """Entered when the time to measure has come."""
    context = await prepare_load(plan.url, Difficulty.NORMAL, plan.encoding)
    run = LoadRun(context, len(tokens) + newcomers, tokens)
    async with run.playing(plan.ramp):
        await asyncio.sleep(plan.measure_at - time.monotonic())
        run.counts.verdicts.clear()  # of the recorded rounds, which each player is told on resuming
        yield run


def play_apart(plan, tokens, newcomers):
    async def play():
        async with playing(plan, tokens, newcomers) as run:
            report = await run.measure(plan.seconds)
            await asyncio.sleep(RESUMING_SECONDS)
        return report

    if hasattr(os, "sched_setaffinity"):  # or each frame would wake it on the server's own core
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    return run_busy(play(), MOST_SOCKETS) if tokens or newcomers else None


def seconds_since(began):
    return round(time.monotonic() - began, 2)


async def all_running(server, matches):
    """When the last match came back. The count may never be full, as a match may end meanwhile."""
    most, grew_at = 0, time.monotonic()
    async with httpx.AsyncClient(trust_env=False, timeout=None) as http:
        while most < matches and time.monotonic() < grew_at + LONGEST_RECOVERY:
            if (running := (await http.get(f"{server.url}/healthz")).json()["matches"]) > most:
                most, grew_at = running, time.monotonic()
            await asyncio.sleep(0.1)
    return grew_at


async def time_pings(client, took):
    """The event loop answers these at once, so the slowest is about its longest pause."""
    while True:
        took.add(await (await client.link.socket.ping()))
        await asyncio.sleep(PING_SECONDS)


async def time_resumes(run):
    """From dialling again to the player's own view, which comes last of the room's state."""
    took = Durations()
    for team in run.teams[:RESUMING_TEAMS]:
        for client in team.clients[:2]:
            if client.result is None:
                async with asyncio.timeout(LONGEST_RESUME):
                    took.add(await time_resume(client))
    return took.percentiles()


async def time_resume(client):
    with client.expecting(PrivateView) as shown:
        async with offline(client):
            began = time.monotonic()
        await shown
    return time.monotonic() - began


async def soak(home, options):
    async with server_process(home, *NO_CAPS, f"--time-scale={SOAK_SCALE}") as server:
        run = LoadRun(await prepare_load(server.url, Difficulty.NORMAL, options.encoding), SOAK_TEAMS)
        memory, began = {}, time.monotonic()
        step = max(1, options.matches // SOAK_SAMPLES)
        async with run.playing(1):
            while run.counts.finished < options.matches and time.monotonic() < began + options.seconds:
                await asyncio.sleep(0.1)
                if run.counts.finished >= max(memory, default=0) // step * step + step:
                    memory[run.counts.finished] = server.megabytes()
            memory[run.counts.finished] = server.megabytes()
            verdicts = dict(run.counts.verdicts)
    return {"serverMbByMatches": memory, "seconds": round(time.monotonic() - began), "verdicts": verdicts}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("live", "soak"))
    parser.add_argument("--matches", type=int)
    parser.add_argument("--newcomers", type=int, default=0, help="more teams, which try to open rooms")
    parser.add_argument("--seconds", type=int, help="of the measurement; for a soak, the most it may take")
    parser.add_argument("--encoding", type=Encoding, default=Encoding.CBOR)
    options = parser.parse_args()
    matches, seconds = (500, 60) if options.what == "live" else (2000, 1800)
    options.matches, options.seconds = options.matches or matches, options.seconds or seconds
    if min(options.matches, options.seconds) < 1 or options.newcomers < 0:
        parser.error("counts and times must be positive")
    kernel = load_kernel()
    with TemporaryDirectory() as name:
        home = Path(name) / "home"
        if options.what == "live":
            logs = record_matches(Path(name) / "recordings", kernel)
            work = live(home, fill(home, kernel, logs, options.matches), options)
        else:
            work = soak(home, options)
        print(msgspec.json.encode(run_busy(work, MOST_SOCKETS)).decode())


if __name__ == "__main__":
    main()

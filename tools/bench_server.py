"""Measures one server under load, on loopback, and prints one JSON line.

python -m tools.bench_server live [--matches 500] [--newcomers 0] [--seconds 60]
    Restarts with that many live matches at every stage, plays them on at real pace, and times resumes.
python -m tools.bench_server soak [--matches 2000] [--seconds 1800]
    Plays that many short matches on a fast clock, and notes the server's memory as they finish.
"""

import argparse
import asyncio
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import msgspec

from referee.bench.server_process import server_process
from referee.client.testing import offline
from referee.load.report import Durations
from referee.load.run import LoadRun, prepare_load
from referee.process import run_busy
from referee.protocol.codec import Encoding
from rules.match.views import PrivateView
from rules.pack.world import Difficulty
from sim.build import load_kernel
from tools.live_home import fill, record_matches

MOST_SOCKETS = 20_000
NO_CAPS = [f"--max-{name}={MOST_SOCKETS}" for name in ("per-address", "connections", "rooms")]
RETURNS_PER_SECOND = 50  # of teams
SETTLING_SECONDS = 15
LONGEST_RECOVERY = 600
RESUMES, LONGEST_RESUME = 100, 30
SOAK_TEAMS, SOAK_SCALE, SOAK_SAMPLES = 24, 1000, 10


async def live(home, tokens, options):
    began = time.monotonic()
    async with server_process(home, *NO_CAPS) as server:
        figures = {
            "restartSeconds": round(time.monotonic() - began, 1),
            "restartCpuSeconds": round(server.cpu_seconds(), 1),
        }
        await all_running(server, len(tokens))
        figures["allRunningSeconds"] = round(time.monotonic() - began, 1)
        figures["allRunningCpuSeconds"] = round(server.cpu_seconds(), 1)
        print(figures, file=sys.stderr)
        context = await prepare_load(server.url, Difficulty.NORMAL, options.encoding)
        run = LoadRun(context, len(tokens) + options.newcomers, tokens)
        ramp = len(run.teams) / RETURNS_PER_SECOND
        async with run.playing(ramp):
            await asyncio.sleep(ramp + SETTLING_SECONDS)
            run.counts.verdicts.clear()  # of the recorded rounds, which each player is told on resuming
            cpu = server.cpu_seconds()
            report = await run.measure(options.seconds)
            figures["serverCores"] = round((server.cpu_seconds() - cpu) / options.seconds, 3)
            figures["serverMb"] = server.megabytes()
            figures["resumeMs"] = await time_resumes(run)
    return figures | {"load": report}


async def all_running(server, matches):
    async with httpx.AsyncClient(trust_env=False, timeout=None) as http, asyncio.timeout(LONGEST_RECOVERY):
        while (await http.get(f"{server.url}/healthz")).json()["matches"] < matches:  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def time_resumes(run):
    """From dialling again to the player's own view, which comes last of the room's state."""
    took = Durations()
    for team in run.teams[:RESUMES]:
        for client in team.clients[:1]:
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

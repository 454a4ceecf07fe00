"""Times each command, start-up included, and each page of the HTTP API, beside a live server.

python -m tools.bench_commands [STORED_MATCHES]
"""

import asyncio
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil

from referee.bench.server_process import REFEREE, server_process
from referee.record.public_log.sequencer import publish_now
from sim.build import load_kernel
from storage.auditors import add_auditor
from storage.clock import now_ms
from tools.bench_record import TEAM, index_rows
from tools.recording import Recorder, Recording, player_token

REPEATS = 3


def furnish(home, count):
    """One whole match, among many that are only listed. Returns its id and an auditor's token."""
    with Recorder(home, load_kernel()) as recorder:
        match = Recording(recorder, TEAM, difficulty="HARD").play().seal().id
        for first in range(0, count, 2_000):
            recorder.store([row for n in range(first, min(count, first + 2_000)) for row in index_rows(n)])
        publish_now(recorder.database, recorder.keyring)
        with recorder.database.write() as connection:
            return match, add_auditor(connection, "bench", now_ms())


def time_command(words, home):
    def children_cpu():
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    began, cpu = time.monotonic(), children_cpu()
    at_home = [] if words[0] in ("--help", "pack", "simulate", "monitor") else ["--home", str(home)]
    subprocess.run([*REFEREE, *words, *at_home], check=True, capture_output=True, cwd=home)
    print(f"referee {' '.join(words)}: {time.monotonic() - began:.2f} s ({children_cpu() - cpu:.2f} of CPU)")


def time_commands(home, match, url):
    for line in (
        *("--help", "pack check", "pack waves", "pack lanes", "simulate --seeds 1"),
        *("matches", "matches --verdict mismatch", "players", "rooms", "disputes", "auditors", "keys"),
        *("players --name a", "players show p7", "matches --player p7", "matches --limit 0"),
        *[f"monitor {url} --state seen"] * 2,
        *(f"audit {match}", f"export {match} -o one.match", "audit one.match"),
        *("prune --before 1970-01-05 --dry-run", "backup copy", "players erase p7 --yes"),
    ):
        time_command(line.split(), home)


def time_pages(url, match, auditor, count):
    tile = "/log/tile/entries/000" + (".p/1" if count < 256 else "")  # a small log has no full tile
    own = ("matches", f"matches/{match}/result", f"matches/{match}/export", "disputes")
    audited = ("players?name=A", "matches", "matches?verdict=mismatch", "matches?player=p7", "disputes")
    audited += ("players?name=nobody", "matches?verdict=verified", "matches?until=3600000&verdict=verified")
    audited += (f"matches/{match}", f"matches/{match}/audit")
    paths = dict.fromkeys(("/", "/healthz", "/metrics", "/protocol.schema.json", tile), "none")
    paths |= {f"/api/me/{each}": player_token(0) for each in own}
    paths |= {f"/api/audit/{each}": auditor for each in audited}
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        for path, token in paths.items():
            answers = [http.get(path, headers={"authorization": f"Bearer {token}"}) for _ in range(REPEATS)]
            took = [1000 * each.raise_for_status().elapsed.total_seconds() for each in answers]
            print(f"GET {path}: {median(took):.0f} ms (the first {took[0]:.0f})")


async def beside_a_server(home, count, match, auditor):
    began = time.monotonic()
    async with server_process(home) as server:
        print(f"referee serve: {time.monotonic() - began:.2f} s ({server.cpu_seconds():.2f} of CPU)")
        await asyncio.to_thread(time_pages, server.url, match, auditor, count)
        await asyncio.to_thread(time_commands, home, match, server.url)


def main(count=100_000):
    with TemporaryDirectory() as name:
        home = Path(name)
        asyncio.run(beside_a_server(home, count, *furnish(home, count)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

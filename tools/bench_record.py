"""Measures what a match costs to store and audit, what a commit costs, and listing among many matches.

python -m tools.bench_record [MATCHES_TO_LIST]
"""

import queue
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from referee.admin.listing import MatchQuery, match_page
from referee.audit.batch import audit_target
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.protocol.battle import VerdictKind
from referee.record.battles import VerifyMode
from referee.record.bundle import load_bundle
from referee.record.export import export_bytes
from referee.record.public_entries import SealEntry, start_entries
from sim.build import Kernel, load_kernel
from storage.database import Database, database_url
from storage.logs import Record
from storage.matches import MatchRow, SeatRow, VerdictRow, new_match_id
from storage.rooms import Lease
from storage.writer import Committed, Writer
from storage.writes import AddPlayer, OpenRoom, SaveRid, Write, write_now
from tools.recording import Recorder, Recording

SEEDS = range(1, 7)
TEAM = ("Ada", "Bo", "Cy", "Di")
BATTLES = 60
PLAYERS = 5_000
MINUTE = 60_000
HEAD = "0" * 64


def cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def bytes_in_use(database: Database) -> int:
    with database.read() as connection:
        pages, free, size = (
            connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
            for name in ("page_count", "freelist_count", "page_size")
        )
    return int((pages - free) * size)


def measure_matches(home: Path, kernel: Kernel, verify: VerifyMode) -> None:
    resources, sizes, stored, exported = AuditResources(lambda: kernel), [], [], []
    with Recorder(home, kernel) as recorder:

        def audited(target: str | Path) -> float:
            assert audit_target(target, recorder.database, resources, Trust()).ok
            return cpu_ms(lambda: audit_target(target, recorder.database, resources, Trust()))

        for seed in SEEDS:
            before = bytes_in_use(recorder.database)
            match = Recording(recorder, TEAM, seed=seed, difficulty="HARD", verify=verify).play().seal().id
            sizes.append((bytes_in_use(recorder.database) - before) / 1000)
            with recorder.database.read() as connection:
                (home / "export").write_bytes(export_bytes(load_bundle(connection, match), recorder.keyring))
            stored.append(audited(match))
            exported.append(audited(home / "export"))
    for name, values in (("KB stored", sizes), ("ms to audit", stored), ("ms to audit an export", exported)):
        print(f"{verify}: {name}: median {median(values):.0f}, most {max(values):.0f}")


def measure_commits(home: Path, together: int, intents: int = 4_000) -> None:
    commits: queue.SimpleQueue[Committed] = queue.SimpleQueue()
    leases = [Lease(f"room{number}", "bench") for number in range(together)]

    def run() -> None:
        for seq in range(intents // together):
            for lease in leases:
                record = Record(lease.code, seq, seq, "input", bytes(40), bytes(8))
                ticket = writer.submit([record, SaveRid(lease.code, seq)], lease)
            while commits.get().through < ticket:
                pass

    with Database(database_url(home), write=True) as database:
        writer = Writer(database, commits.put, print)
        writer.submit([OpenRoom(lease.code, lease.owner, b"") for lease in leases])
        commits.get()
        print(f"{together} intents a commit: {1000 * cpu_ms(run) / intents:.0f} us of CPU an intent")
        writer.close()


def index_rows(number: int) -> list[Write]:
    match, players = new_match_id(number * MINUTE), [f"p{(number + seat) % PLAYERS}" for seat in range(3)]
    players.append(f"p{PLAYERS + number}")  # three regulars, and one who plays only this once
    rows: list[Write] = [MatchRow(match, "ROOM", "coop-HARD", number * MINUTE, 1, "victory", 14, bytes(300))]
    rows += [AddPlayer(player, player.encode(), f"Name {player}", number * MINUTE) for player in players]
    rows += [SeatRow(match, seat, player, f"Name {player}") for seat, player in enumerate(players)]
    rows += [
        *start_entries(match, bytes(32)),
        SealEntry(match=match, records=1, head=HEAD, statement=HEAD).queued(),
    ]
    for seq in range(BATTLES):
        caught = seq == 0 and number % 5_000 == 0
        verdict = "mismatch" if caught else "verified"
        rows.append(VerdictRow(match, seq, f"{match}-{seq}", 1, players[seq % 4], verdict, caught, ""))
    return rows


def measure_listing(home: Path, count: int) -> None:
    queries = {
        "newest": MatchQuery(),
        "by player": MatchQuery(player="p7"),
        "by a rare verdict": MatchQuery(verdict=VerdictKind.MISMATCH),
        "by player and verdict": MatchQuery(player="p7", verdict=VerdictKind.VERIFIED),
        "by date and verdict": MatchQuery(until=count // 2 * MINUTE, verdict=VerdictKind.VERIFIED),
    }
    with Database(database_url(home), write=True) as database:
        for first in range(0, count, 2_000):
            with database.write() as connection:
                write_now(
                    connection,
                    [row for n in range(first, min(count, first + 2_000)) for row in index_rows(n)],
                )
        with database.read() as connection:
            for name, query in queries.items():
                took = cpu_ms(lambda query=query: match_page(connection, query))
                print(f"a page of {count:,} matches, {name}: {took:.1f} ms")
    for words in (
        ["matches"],
        ["prune", "--before", "1970-02-01", "--dry-run"],
        ["backup", str(home / "copy")],
    ):
        began = time.monotonic()
        command = [sys.executable, "-c", "from referee.cli import main; main()", *words, "--home", str(home)]
        subprocess.run(command, check=True, capture_output=True)
        print(f"referee {words[0]}: {time.monotonic() - began:.2f} s in all")


def main(count: int = 100_000) -> None:
    kernel = load_kernel()
    with TemporaryDirectory() as name:
        folder = Path(name)
        for verify in VerifyMode:
            measure_matches(folder / verify, kernel, verify)
        for together in (1, 10, 100):
            measure_commits(folder / f"commits{together}", together)
        measure_listing(folder / "listing", count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

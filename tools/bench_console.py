"""Times what each page of the console asks for, on a server with many matches and players.

python -m tools.bench_console [COUNT] [DATABASE_URL]

COUNT is at least 200, as the pages name players by their numbers.
"""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import insert, make_url, update

from referee.admin.context import AdminContext
from referee.admin.disputes import file_dispute
from referee.client.testing import local_server
from referee.protocol.dispute import Dispute, Subject
from sim.build import load_kernel
from storage import tables
from storage.auditors import add_auditor
from storage.clock import now_ms
from storage.matches import MatchRow, SeatRow, VerdictRow, new_match_id
from storage.sightings import Sighting
from storage.writes import AddPlayer, SaveBuild
from tools.recording import Recorder, Recording

REPEATS = 5
BATCH = 2000
PAGES = (
    *(
        "audit/matches",
        "audit/matches?audit=fault",
        "audit/matches?audit=pending",
        "audit/matches?player=p100",
    ),
    *("audit/matches?audit=verified&verdict=mismatch", "audit/matches?audit=incomplete&verdict=verified"),
    *("audit/players?name=nobody", "audit/players/p100", "audit/disputes?status=open"),
    *("audit/matches/{match}?replay=false", "audit/disputes/{match}-0"),
    *("moderation/players", "moderation/players?name=nobody", "moderation/players?banned=true"),
    *(f"moderation/players?{key}={each}" for key in ("signal", "sort") for each in ("linked", "leaving")),
    *("moderation/players?signal=autoplay&sort=timing", "moderation/players?name=nobody&sort=timing"),
    "moderation/players?name=player&sort=timing",
    *("moderation/players?invite=i7", "moderation/players?build=page+3", "moderation/players/p101"),
    *(
        "moderation/log",
        "moderation/log?act=erase",
        "moderation/log?player=p100",
        "moderation/appeals?status=open",
    ),
    *("moderation/builds", "moderation/holds", "moderation/invites", "moderation/rooms", "admin/staff"),
)


def played(number, count, now):
    """A player, and a match of four with a verdict each. One player in 20 has cheated."""
    player, match = f"p{number}", new_match_id(now - 1000 * (count - number))
    build = f"page {number % 10}"
    yield AddPlayer(player, player.encode(), f"Player {number}", now, invite=f"i{number % 1000}")
    yield SaveBuild(player, build)
    for kind, mark in (("address", number // 3), ("device", number)):
        yield Sighting(player, f"{kind}{mark}", kind, build, now, now)
    yield MatchRow(match, "ROOM", "coop-HARD", now, now, "victory", 15)
    for seq in range(4):
        seated, fault = f"p{(number + seq) % count}", seq == 0 and number % 20 == 0
        yield SeatRow(match, seq, seated, f"Player {seated[1:]}")
        yield VerdictRow(match, seq, "b", 1, seated, "mismatch" if fault else "verified", fault, "")


def moderated(count, now):
    """Rows by table. One player in 100 is banned, and has appealed."""
    banned = [f"p{number}" for number in range(0, count, 100)]
    act = {
        "at": now,
        "actor": "bench",
        "role": "admin",
        "act": "note",
        "reason": "",
        "detail": "",
        "unread": False,
    }
    invite = {"note": "", "created": now, "uses_left": 1}
    return {
        tables.bans: [{"player": each, "reason": "cheating", "created": now} for each in banned],
        tables.appeals: [
            {"ban": 1, "player": each, "filed": now, "text": "no", "status": "open"} for each in banned
        ],
        tables.invites: [invite | {"id": f"i{n}", "code_hash": b"%d" % n} for n in range(1000)],
        tables.moderation_log: [act | {"player": f"p{n}"} for n in range(count)],
        tables.conduct: [
            {"player": f"p{n}", "leaving": n % 43, "timing": n % 51, "autoplay": n % 60} for n in range(count)
        ],
    }


async def furnish(recorder, count):
    """Returns the id of the one whole match, and an admin's token."""
    now, match = now_ms(), Recording(recorder, ("A", "B", "C", "D"), difficulty="HARD").play().seal().id
    context = AdminContext(recorder.home, recorder.database, recorder.keyring, kernel=recorder.kernel)
    await file_dispute(context, "player0", Dispute(match_id=match, subject=Subject.BATTLE, round=1))
    for first in range(0, count, BATCH):
        recorder.store(
            [row for n in range(first, min(count, first + BATCH)) for row in played(n, count, now)]
        )
    with recorder.database.write() as connection:
        for table, rows in moderated(count, now).items():
            connection.execute(insert(table), rows)
        connection.execute(update(tables.matches).values(audit="verified", audit_due=2 * now))
        connection.execute(
            update(tables.matches).where(tables.matches.c.number % 500 == 0).values(audit="fault")
        )
        seen = {"noticed": now, "failure": "mismatch in stats", "established": True}
        build = tables.players.select().with_only_columns(tables.players.c.build)
        build = build.where(tables.players.c.id == tables.faults.c.player).scalar_subquery()
        connection.execute(update(tables.faults).values(build=build, **seen))
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")
        return match, add_auditor(connection, "bench", now, "admin")


async def time_pages(url, match, token):
    """The server is in this process, so its CPU time is that of the answer, and of asking."""
    async with httpx.AsyncClient(
        base_url=url, headers={"authorization": f"Bearer {token}"}, trust_env=False
    ) as http:
        for page in PAGES:
            wall, cpu = [], []
            for _ in range(REPEATS):
                began = time.process_time()
                answer = await http.get(f"/api/{page.format(match=match)}", timeout=120)
                wall.append(1000 * answer.raise_for_status().elapsed.total_seconds())
                cpu.append(1000 * (time.process_time() - began))
            print(f"{page}: {median(wall):.0f} ms ({median(cpu):.0f} of CPU)", flush=True)


async def main(count=100_000, db=None):
    with TemporaryDirectory() as name:
        kernel = load_kernel()
        with Recorder(Path(name), kernel, db and make_url(db)) as recorder:
            match, token = await furnish(recorder, int(count))
        async with local_server(kernel, home=Path(name), db=db) as server:
            await time_pages(server.url, match, token)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

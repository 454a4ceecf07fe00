"""What a server does beside its commits."""

import asyncio
import threading

from sqlalchemy import text

from referee.admin import upkeep
from storage import writer
from tests.referee.server.site import eventually
from tests.storage.databases import WAIT_SECONDS, any_db

__all__ = ["any_db"]


async def counts(site):
    query = text("SELECT (SELECT count(*) FROM records) > 0, (SELECT count(*) FROM archives)")
    return tuple(await site.server.node.admin.read(lambda db: db.execute(query).one()))


async def test_a_seal_waits_for_no_fold_and_a_later_server_finishes_it(site, monkeypatch):
    monkeypatch.setattr(upkeep, "unfolded_matches", lambda _: [])
    await site.start()
    (peer,) = await site.briefing()
    await peer.do("g.leave")
    await peer.got("m.receipt")
    assert await counts(site) == (True, 0)
    assert (await site.command("audit", "--all")).exit_code == 0
    await site.stop()
    monkeypatch.undo()
    await site.start()

    async def folded():
        return await counts(site) == (False, 1)

    await eventually(folded)
    assert (await site.command("audit", "--all")).exit_code == 0


async def test_clocks_stand_still_while_a_long_write_keeps_the_others_waiting(site, monkeypatch):
    monkeypatch.setattr(writer, "LONG_CALL_SECONDS", 0)
    await site.start()
    node, gate = site.server.node, threading.Event()
    writing = asyncio.create_task(node.admin.write(lambda _: gate.wait(WAIT_SECONDS), long=True))

    async def stopped():
        return node.commits.outage is not None

    await eventually(stopped)
    gate.set()
    await writing
    assert (await site.get("/healthz")).json()["status"] == "ok"

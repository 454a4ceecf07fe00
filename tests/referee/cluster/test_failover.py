"""Two real server processes. The owner is lost in mid-battle, and the match ends on the other."""

import asyncio
import json
import signal

import pytest

from referee.client import Engines, connect, link
from referee.client.testing import autoplay, offline, start_match
from referee.host.battles import EPOCHS_PER_OWNER
from referee.protocol.battle import Start
from referee.protocol.match import ClockState
from rules.pack.world import Difficulty
from storage.clock import now_ms
from tests.referee.cluster.homes import share_key
from tests.referee.server.peer import PATIENCE, Peer
from tests.referee.server.process import ServerProcess
from tests.referee.server.site import Site, eventually

OWNER = ("--max-rate", "1000", "--time-scale", "5", "--lease", "3s")
OTHER = ("--max-rate", "1000", "--time-scale", "500")
SIGNAL_MS = 500  # allowed for a signal to arrive; far less than the lease


async def answer(server, *words):
    result = await Site(server.home, None, server.db).command(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


async def watcher_at(server, code):
    peer = await Peer.connect(server.url.replace("http", "ws") + "/ws")
    await peer.hello("Watcher", simulate=False)
    await peer.do("room.spectate", code=code)
    return peer


async def lose(owner, how):
    if how == "kill":
        await owner.stop(kill=True)
    elif how == "freeze":
        owner.signal(signal.SIGSTOP)
    else:
        assert (await answer(owner, "drain", "--wait"))["moved"] == 1


async def wake(owner, watcher):
    """Asked for a view and a change while frozen, it gives neither. Then it is of use again."""
    since = len(watcher.frames)
    await watcher.send("g.watch", fieldId=watcher.last["b.start"]["fieldId"])
    await watcher.send("room.leave", rid=watcher.rid + 1)
    owner.signal(signal.SIGCONT)
    assert await watcher.close_code() == 1012
    assert not {"b.start", "room.closed", "ok", "error"} & {each["t"] for each in watcher.frames[since:]}

    async def rejoined():
        return len(await answer(owner, "nodes")) == 2

    await eventually(rejoined)


@pytest.mark.parametrize("how", ["kill", "freeze", "drain"])
async def test_the_match_ends_on_the_other_node_with_a_clean_audit(tmp_path, kernel, db, monkeypatch, how):
    monkeypatch.setattr(link, "LONGEST_RETRY", 0.2)
    engines, heard = Engines(), []
    async with (
        ServerProcess(tmp_path / "a", *OWNER, db=db) as owner,
        ServerProcess(share_key(owner.home, tmp_path / "b"), *OTHER, db=db) as other,
        connect(owner.url, "Ada", engines=engines) as ada,
        connect(other.url, "Bo", engines=engines, listener=heard.append) as bo,
        asyncio.timeout(4 * PATIENCE),
    ):
        match = await start_match([ada, bo], difficulty=Difficulty.ABYSS)
        watcher = await watcher_at(owner, ada.room.code)
        with bo.expecting(Start) as starting:
            await autoplay(ada, bo)
            first = await starting
        await watcher.got("b.snap")
        ada.link.ws_url = bo.link.ws_url  # as a load balancer would
        await lose(owner, how)
        lost = now_ms()
        if how == "freeze":
            async with offline(ada):  # her heartbeat would take 20 s to find out
                pass
        resumed = await bo.until(lambda: next(filter(from_heir, heard), None))
        if how == "freeze":
            await wake(owner, watcher)
        await asyncio.gather(ada.until(lambda: ada.result), bo.until(lambda: bo.result))
        await watcher.close()
    assert resumed.battle_id == first.battle_id
    before, after, *_ = (each for each in heard if isinstance(each, ClockState))
    assert after.at <= before.at + (lost + SIGNAL_MS - before.server_now) * before.rate
    assert not [each for each in bo.verdicts if each.verdict.accuses]
    assert "verified" in {each.verdict for each in bo.verdicts if each.battle_id == first.battle_id}
    assert any("match sealed" in line for line in other.logged)
    assert not [line for line in owner.logged + other.logged if "traceback" in line.lower()]
    assert [(each["match"], each["ok"]) for each in await answer(other, "audit", "--all")] == [(match, True)]


def from_heir(frame):
    return isinstance(frame, Start) and frame.epoch > EPOCHS_PER_OWNER

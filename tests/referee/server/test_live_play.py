"""Faults that other game servers have shipped, as far as they concern sessions."""

import asyncio
import base64
import json
import shutil
import time
from importlib.resources import files

import msgspec

from referee.protocol.battle import hex_digest
from sim.battle import run
from sim.start import expand


def honest_reports(kernel, start):
    """Every progress report of a battle, and then its result."""
    state = start["state"]
    timeline = run(kernel.engine, expand(base64.b64decode(state) if isinstance(state, str) else state))
    head = {key: start[key] for key in ("battleId", "epoch", "simId")}
    reports = [head | {"tick": each.tick, "digest": hex_digest(each.digest)} for each in timeline.checkpoints]
    progress = [
        report | {key: getattr(each.counters, key) for key in ("killed", "total", "leaks")}
        for report, each in zip(reports, timeline.checkpoints, strict=True)
    ]
    return progress, reports[-1] | {"result": msgspec.to_builtins(timeline.result, str_keys=True)}


async def verdict_of(peer):
    return (await peer.got("b.verdict", seat=peer.private["seat"]))["verdict"]


async def test_twenty_results_at_once_all_get_verdicts_while_another_client_pings(site):
    await site.start(time_scale=40)
    peers = [peer for (peer,) in await asyncio.gather(*(site.prep(mode="solo") for _ in range(20)))]
    bystander = await site.player()
    await asyncio.gather(*(peer.do("g.ready", ready=True) for peer in peers))
    results = [honest_reports(site.kernel, await peer.got("b.start"))[1] for peer in peers]
    await asyncio.gather(*(peer.send("b.result", **each) for peer, each in zip(peers, results, strict=True)))
    await bystander.ping()
    assert await asyncio.gather(*map(verdict_of, peers)) == ["verified"] * 20


async def test_a_result_sent_twice_and_again_after_a_restart_settles_once(site):
    await site.start(time_scale=50)
    (peer,) = await site.combat(mode="solo")
    match, (_, result) = peer.room["matchId"], honest_reports(site.kernel, peer.last["b.start"])
    assert [await peer.ask("b.result", rid=rid, **result) for rid in (50, 50, 51)] == ["ok"] * 3
    await peer.sees("m.public", lambda public: (public["phase"], public["round"]) == ("PREP", 2))
    await site.start(time_scale=50)
    again = await site.resume(peer)
    assert [await again.ask("b.result", rid=rid, **result) for rid in (51, 52)] == ["ok"] * 2
    assert again.private == peer.private
    await again.do("room.leave")
    (audit,) = json.loads((await site.command("audit", match, "--json")).stdout)
    (standing,) = json.loads((await site.command("players", "--json")).stdout)
    assert (audit["ok"], standing["verdicts"]) == (True, {"verified": 1})


async def test_a_burst_of_reports_does_not_crowd_out_the_result(site):
    await site.start(time_scale=50, max_rate=40)
    (peer,) = await site.combat(mode="solo")
    progress, result = honest_reports(site.kernel, peer.last["b.start"])
    for report in sorted((progress * 500)[:500], key=lambda report: report["tick"]):
        await peer.send("b.progress", **report)
    await peer.do("b.result", **result)
    assert {error["code"] for error in peer.all("error")} == {"RATE"}
    assert await verdict_of(peer) == "verified"


async def test_a_client_that_returns_after_its_battle_gets_the_present_and_no_second_credit(site):
    await site.start(time_scale=50)
    (peer,) = await site.combat(mode="solo")
    watcher = await site.spectator(peer)
    _, result = honest_reports(site.kernel, peer.last["b.start"])
    peer.socket.transport.pause_reading()
    now = await watcher.sees("m.public", lambda public: (public["phase"], public["round"]) == ("PREP", 2))
    again = await site.resume(peer)
    peer.socket.transport.abort()
    before = await again.got("m.private")
    await again.do("b.result", **result)
    assert again.last["m.public"] == now
    assert again.all("m.private") == [before]


async def test_a_jump_of_the_wall_clock_moves_no_deadline_and_accuses_nobody(site, monkeypatch):
    await site.start(time_scale=30)
    (peer,) = await site.combat(mode="solo")
    match, true_time = peer.room["matchId"], time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: true_time() - 3600 * 10**9)
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 10**9)
    await peer.do("b.result", **honest_reports(site.kernel, peer.last["b.start"])[1])
    assert await verdict_of(peer) == "verified"
    await peer.phase("PREP")
    await peer.do("room.leave")
    assert (await site.command("audit", match)).exit_code == 0


async def test_after_a_change_of_pack_a_match_keeps_its_own_and_an_old_kernel_is_no_fault(site, tmp_path):
    await site.start(time_scale=20)
    (peer,) = await site.prep(mode="solo")
    old = peer.last["welcome"]["packHash"]
    pack = shutil.copytree(files("rules.data"), tmp_path / "pack")
    rules = (pack / "match.toml").read_text(encoding="utf-8")
    (pack / "match.toml").write_text(rules.replace("refreshPrice = 1", "refreshPrice = 2"), encoding="utf-8")
    await site.start(time_scale=20, pack=pack)
    again = await site.resume(peer)
    await again.do("g.ready", ready=True)
    assert again.last["welcome"]["packHash"] != again.last["m.pack"]["packHash"] == old
    assert again.private["shop"]["refreshPrice"] == 1
    assert (await site.get(f"/pack/{old}.json")).json()["match"]["economy"]["refreshPrice"] == 1
    progress, result = honest_reports(site.kernel, await again.got("b.start"))
    await again.do("b.progress", **progress[0] | {"simId": "older", "digest": "0" * 16})
    await again.got("b.refetch", simId=site.kernel.sim_id)
    await again.do("b.result", **result)
    assert await verdict_of(again) == "verified"

"""Keys, commands and unlike nodes."""

import json
import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest

from referee.record import content
from referee.record.errors import UnreadableError
from referee.record.keys import KEY_FILE, Keyring
from storage import nodes
from storage.database import Database, database_url
from tests.referee.cluster.homes import share_key
from tests.referee.server.site import Site, eventually


async def listed(site, *words):
    result = await site.command(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def owns(site, peer):
    async def holds():
        return peer.room["code"] in site.server.node.directory.rooms

    return eventually(holds)


async def test_a_node_with_another_key_or_none_does_not_start(start_node, tmp_path, kernel, db):
    first = await start_node()
    alone = await Site(tmp_path / "other", kernel).start()
    await alone.stop()
    for home in (alone.home, tmp_path / "empty"):
        with pytest.raises(UnreadableError, match=Keyring(first.home).public):
            await Site(home, kernel, db).start()
    assert not (tmp_path / "empty" / KEY_FILE).exists()
    assert len(await listed(first, "nodes")) == 1


async def test_the_key_is_not_rotated_under_another_node(pair):
    first, second = pair
    refused = await first.command("keys", "rotate")
    assert (refused.exit_code, "stop them first" in refused.output) == (2, True)
    await second.stop()
    assert (await first.command("keys", "rotate")).exit_code == 0


async def test_rooms_are_listed_and_closed_from_any_node_or_from_none(pair, tmp_path, db):
    owner, other = pair
    (host,) = await owner.briefing()
    serverless = Site(share_key(owner.home, tmp_path / "serverless"), None, db)
    for site in (other, serverless):
        (room,) = await listed(site, "rooms")
        assert (room["node"], room["phase"]) == (owner.server.node.id, "INFO_CHECK")
        assert room["seats"][0]["connected"]
    (keyless,) = await listed(Site(tmp_path / "keyless", None, db), "rooms")
    assert (keyless["code"], keyless["phase"]) == (host.room["code"], None)
    await listed(other, "rooms", "close", host.room["code"])
    assert (await host.got("room.closed"))["reason"] == "operator"
    assert (await serverless.command("rooms", "close", host.room["code"])).exit_code == 2


async def test_a_ban_reaches_the_node_that_serves_the_player(pair):
    owner, other = pair
    host, guest = await owner.lobby(2)
    idler = await owner.player("Cy")
    await guest.close()
    for peer in (guest, idler):
        await listed(other, "players", "ban", peer.id, "--reason", "cheating")
    assert await idler.close_code() == 4003
    await host.sees("room.state", lambda room: room["seats"][1] is None)
    assert (await (await other.connect()).hello(None, token=guest.token))["code"] == "BANNED"


async def test_a_draining_node_gives_up_its_rooms_and_relays_whoever_still_comes(pair):
    drained, other = pair
    (peer,) = await drained.prep()
    state = await listed(other, "drain", "--node", drained.server.node.id)
    assert state == {"draining": True, "moved": 1, "matches": 0}
    assert await peer.close_code() == 1012
    assert (await drained.get("/healthz")).json()["status"] == "draining"
    again = await drained.resume(peer)
    assert (await again.got("m.private")) == peer.private
    await drained.lobby()
    rooms = {each["id"]: each["rooms"] for each in await listed(other, "nodes")}
    assert rooms == {drained.server.node.id: 0, other.server.node.id: 2}
    await listed(drained, "drain", "--cancel")
    await owns(drained, (await drained.lobby())[0])


async def test_the_last_node_keeps_its_matches_until_another_comes(start_node):
    last = await start_node()
    (peer,) = await last.briefing()
    assert await listed(last, "drain") == {"draining": True, "moved": 0, "matches": 1}
    await peer.do("g.infoReady")
    assert await (await last.player()).ask("room.create") == "BUSY"
    await owns(await start_node(), peer)
    assert (await listed(last, "drain", "--wait"))["matches"] == 0


async def test_a_node_that_stops_needs_no_lease_to_run_out(start_node):
    owner, other = await start_node(lease_seconds=3600), await start_node()
    (peer,) = await owner.briefing()
    await owner.stop()
    await owns(other, peer)


async def test_a_full_node_leaves_a_lost_room_waiting_until_it_has_space(start_node):
    lost, full = await start_node(), await start_node(max_rooms=1)
    (peer,), (host,) = await lost.prep(), await full.lobby()
    await lost.stop()
    await full.server.node.cluster.locator.sweep()
    early = await full.connect()
    assert (await early.hello(None, token=peer.token))["code"] == "BUSY"
    assert await early.close_code() == 1013
    assert list(full.server.node.directory.rooms) == [host.room["code"]]
    await host.do("room.leave")
    await owns(full, peer)
    assert await (await full.resume(peer)).got("m.private") == peer.private


async def test_a_draining_node_plays_on_until_the_others_have_space(start_node):
    drained, full = await start_node(max_rooms=1), await start_node(max_rooms=1)
    (peer,), (host,) = await drained.briefing(), await full.lobby()
    assert await listed(drained, "drain") == {"draining": True, "moved": 0, "matches": 1}
    await peer.do("g.infoReady")
    await host.do("room.leave")
    await owns(full, peer)


async def test_an_evicted_node_stores_nothing_even_before_it_knows(start_node):
    stale, other = await start_node(lease_seconds=3600), await start_node()
    idler = await stale.player()
    await other.server.node.commits.write(lambda db: nodes.leave(db, stale.server.node.id))
    again = await other.resume(idler)
    with pytest.raises(ConnectionError, match="1012"):
        await idler.ask("room.create")
    assert await listed(other, "rooms") == []
    assert await again.ask("room.create", rid=idler.rid) == "ok"


async def test_past_its_lease_a_node_shows_a_room_only_while_the_database_agrees(start_node):
    stale = await start_node(lease_seconds=3600)
    (peer,) = await stale.prep()
    node = stale.server.node
    node.commits.owned_until -= 7200  # as after a freeze, before its next renewal
    await peer.send("g.unitStats")
    await peer.got("m.unitStats")
    await node.commits.write(lambda db: nodes.leave(db, node.id))
    await peer.send("g.unitStats")
    assert await peer.close_code() == 1012
    assert len(peer.all("m.unitStats")) == 1


async def test_an_outage_that_outlasts_every_lease_moves_no_room(start_node, db):
    sites = [await start_node(lease_seconds=2) for _ in range(2)]
    hosts = [(await site.lobby())[0] for site in sites]
    before = await listed(sites[0], "nodes")

    def reporting(status):
        async def holds():
            return {(await site.get("/healthz")).json()["status"] for site in sites} == {status}

        return eventually(holds)

    with Database(database_url(Path(), db), write=True) as database, database.write() as connection:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.exec_driver_sql("LOCK TABLE nodes IN EXCLUSIVE MODE")
        await reporting("lease")
    await reporting("ok")
    for host in hosts:
        await host.do("room.addBot")
    assert await listed(sites[0], "nodes") == before


async def test_a_match_keeps_its_pack_on_a_node_with_another(start_node, tmp_path):
    pack = shutil.copytree(str(files("rules.data")), tmp_path / "pack")
    text = (pack / "modes.toml").read_text()
    (pack / "modes.toml").write_text(text.replace("rewardPercent = ", "rewardPercent = 1", 1))
    old, new = await start_node(), await start_node(pack=pack)
    (host,) = await old.lobby()
    guest, wanted = await new.player("Bo"), host.last["welcome"]["packHash"]
    assert guest.last["welcome"]["packHash"] != wanted
    await guest.do("room.join", code=host.room["code"])
    await guest.do("room.ready", ready=True)
    await host.do("room.start")
    await guest.got("m.pack", packHash=wanted)
    assert (await new.get(f"/pack/{wanted}.json")).content == (await old.get(f"/pack/{wanted}.json")).content
    await old.stop()
    await (await new.resume(host)).got("m.pack", packHash=wanted)


async def test_a_match_goes_to_a_node_of_its_own_release_and_any_node_serves_any_kernel(
    start_node, kernel, monkeypatch
):
    owner, twin, unlike = await start_node(), await start_node(lease_seconds=3600), await start_node()
    with monkeypatch.context() as patch:
        patch.setattr(content, "rules_version", lambda: "other rules")
        unlike.kernel = replace(kernel, sim_id="0" * len(kernel.sim_id))
        await unlike.start(lease_seconds=5, time_scale=5)
    assert (await unlike.get(f"/sim/{kernel.sim_id}.wasm")).content == kernel.wasm
    assert (await unlike.get(f"/sim/{kernel.sim_id}.json")).content == kernel.layout
    assert (await unlike.get("/sim/none.wasm")).status_code == 404
    (peer,) = await owner.prep()
    await owner.stop()
    await (await unlike.resume(peer)).do("g.refresh")
    assert [len(site.server.node.directory.rooms) for site in (twin, unlike)] == [1, 0]
    await twin.stop()
    await (await unlike.resume(peer)).do("g.freeze")

"""Whichever node a client reaches, it sees one server."""

import asyncio

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from referee.admin.peers import authorization
from referee.record.keys import Keyring
from tests.referee.server.site import eventually, reach_prep


async def test_a_guest_plays_through_another_node(pair):
    owner, other = pair
    (host,) = await owner.lobby()
    guest = await other.player("Bo", binary=True, simulate=False)
    await guest.do("room.join", code=host.room["code"].lower())
    await guest.do("room.ready", ready=True)
    await host.do("room.start")
    await asyncio.gather(reach_prep(host), reach_prep(guest))
    for peer in (host, guest):
        await peer.do("g.ready", ready=True)
    assert not (await guest.got("b.start"))["authoritative"]
    assert len(guest.all("welcome")) == 1
    assert not other.server.node.directory.rooms


async def test_a_token_resumes_at_any_node_with_its_rids_and_has_one_holder(pair):
    owner, other = pair
    (peer,) = await owner.prep()
    await peer.do("g.refresh")
    again = await other.resume(peer)
    assert await peer.close_code() == 4001
    assert again.rid == peer.rid
    assert await again.ask("g.refresh", rid=peer.rid) == "ok"
    assert again.private == peer.private
    await owner.resume(peer)
    assert await again.close_code() == 4001


async def test_of_many_who_race_with_one_token_one_opens_a_room(start_node):
    sites = [await start_node() for _ in range(3)]
    first = await sites[0].player()
    await first.close()
    racers = [await site.connect() for site in sites * 2]

    async def race(peer):
        await peer.send("hello", token=first.token, version=1)
        await peer.send("room.create", rid=1)

    await asyncio.gather(*map(race, racers))

    async def one_left():
        return [peer.socket.close_code for peer in racers].count(4001) == len(racers) - 1

    await eventually(one_left)
    (holder,) = (peer for peer in racers if peer.socket.close_code is None)
    await holder.until(lambda frame: frame.get("rid") == 1)
    assert sum(len(site.server.node.directory.rooms) for site in sites) == 1


async def test_a_client_goes_from_node_to_node_on_one_socket_and_its_frames_keep_their_order(start_node):
    sites = [await start_node() for _ in range(3)]
    hosts = [(await site.lobby())[0] for site in sites]
    guest, rid = await sites[0].player("Bo"), 0
    for host in (hosts[1], hosts[2], hosts[0], hosts[2]):
        await guest.send("room.join", code=host.room["code"], rid=rid + 1)
        await guest.send("room.ready", ready=True, rid=rid + 2)
        await guest.send("room.leave", rid=(rid := rid + 3))
    await guest.until(lambda frame: frame.get("rid") == rid)
    assert [frame["rid"] for frame in guest.all("ok")] == list(range(1, 13))
    codes = [frame["code"] for frame in guest.all("room.closed")]
    assert codes == [hosts[each].room["code"] for each in (1, 2, 0, 2)]


async def test_wrong_codes_are_refused_and_then_even_the_right_one(pair):
    owner, other = pair
    (host,) = await owner.lobby()
    guesser = await other.player()
    assert {await guesser.ask("room.join", code=code) for code in ["AAAAAA", "A\0A"] * 5} == {
        "ROOM_NOT_FOUND"
    }
    assert await guesser.ask("room.join", code=host.room["code"]) == "RATE"


async def test_the_owner_sees_a_relayed_client_leave_and_counts_its_address(start_node):
    owner, other = await start_node(max_per_address=2), await start_node()
    (host,) = await owner.lobby()
    guest, late = await other.player("Bo"), await other.player("Cy")
    await guest.do("room.join", code=host.room["code"])
    with pytest.raises(ConnectionError, match="1013"):
        await late.ask("room.join", code=host.room["code"])
    await guest.close()
    await host.sees("room.state", lambda room: room["seats"][1] and not room["seats"][1]["connected"])


async def test_a_node_admits_only_the_header_made_for_it_with_the_shared_key(pair):
    owner, other = pair
    url = owner.server.ws_url.replace("/ws", "/node/ws")
    for_other = authorization(Keyring(other.home), other.server.node.id)
    for headers in ({}, {"authorization": "Bearer x"}, {"authorization": for_other}):
        with pytest.raises(InvalidStatus, match="403"):
            await connect(url, additional_headers=headers, proxy=None)
        async with httpx.AsyncClient(trust_env=False) as http:
            assert (
                await http.post(owner.server.url + "/node/Drain", headers=headers, json={})
            ).status_code == 401
    assert not owner.server.node.admission.draining

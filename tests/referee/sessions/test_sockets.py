import asyncio
import gc

import cbor2
import pytest
from websockets.datastructures import Headers
from websockets.frames import Frame, Opcode

from referee.sessions.http import BoundedHttp
from referee.sessions.sockets import origin_allowed
from referee.sessions.websocket import SocketLink
from referee.settings import Settings
from tests.referee.server.site import eventually

HEAVY_PING = cbor2.dumps({"t": "ping", "junk": [[]] * 65_000})


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("http://example.org", "example.org:80", True),
        ("https://example.org.", "EXAMPLE.org:443", True),
        ("http://[::1]:8400", "[0:0::1]:8400", True),
        ("https://friend.example", "example.org", True),
        ("https://example.org", "example.org:80", False),
        ("http://example.org:8080", "example.org", False),
        ("null", "example.org", False),
    ],
)
def test_origins_are_compared_in_one_form(origin, host, allowed):
    settings = Settings(host="::", allow_origins=("HTTPS://Friend.example.:443/",))
    assert origin_allowed(Headers(origin=origin, host=host), settings) == allowed


def test_a_page_whose_name_was_pointed_at_loopback_is_not_our_own():
    headers = Headers(origin="http://games.example:8400", host="games.example:8400")
    assert not origin_allowed(headers, Settings())
    assert origin_allowed(headers, Settings(host="0.0.0.0"))
    headers["X-Forwarded-For"] = "192.0.2.1"
    assert origin_allowed(headers, Settings())


@pytest.mark.parametrize(
    "flood",
    [Frame(Opcode.BINARY, HEAVY_PING).serialize(mask=True) * 2, b"\x89\x80...." * 20_000],
    ids=["large frames", "control frames"],
)
async def test_a_bystander_is_answered_before_costly_clients(site, flood):
    await site.start(max_rate=40)
    bystander, costly = await site.player(), [await site.connect(binary=True) for _ in range(20)]
    for peer in costly:
        peer.socket.transport.write(flood)
        await peer.send("ping", c="last")
    for _ in range(3):
        await bystander.ping()
    await bystander.send("ping", c="large", padding="x" * 2000)
    await bystander.got("pong", c="large")
    assert not any(pong["c"] == "last" for peer in costly for pong in peer.all("pong"))
    for peer in costly:
        peer.socket.transport.abort()


async def test_large_frames_are_slowed_and_never_lost(site):
    await site.start(max_rate=40)
    peer = await site.player()
    for number in range(30):
        await peer.send("ping", c=number, padding="x" * 60_000 * (number % 2))
    await peer.got("pong", c=29)
    assert [pong["c"] for pong in peer.all("pong")] == list(range(30))


async def test_a_silent_client_is_dropped_and_one_that_answers_pings_is_kept(site):
    await site.start(heartbeat_seconds=0.5)
    silent, alive = await site.player(), await site.player()
    silent.socket.transport.pause_reading()

    async def dropped():
        return "referee_connections 1.0" in (await site.get("/metrics")).text

    await eventually(dropped)
    await alive.ping()
    silent.socket.transport.abort()


async def test_heartbeats_are_answered_while_a_hello_waits_for_storage(site, monkeypatch):
    await site.start()
    stored = asyncio.Event()
    monkeypatch.setattr(site.server.node.commits, "settled", stored.wait)
    peer = await site.connect()
    await peer.send("hello", name="Ada")
    await asyncio.wait_for(await peer.socket.ping(), 30)
    assert not peer.frames
    stored.set()
    await peer.got("welcome")


async def test_connections_are_freed_without_a_collection(site):
    await site.start()
    kinds = SocketLink, BoundedHttp
    gc.collect()
    before = sum(type(each) in kinds for each in gc.get_objects())
    gc.disable()
    try:
        await (await site.player()).close()
        (await site.player()).socket.transport.abort()
        await site.get("/healthz")

        async def freed():
            return sum(type(each) in kinds for each in gc.get_objects()) <= before

        await eventually(freed)
    finally:
        gc.enable()


async def test_look_alikes_are_told_apart_in_the_room_and_its_match(site):
    await site.start()
    host, guest = await site.player("Ada"), await site.player("Ada\u200b")
    await host.do("room.create")
    await guest.do("room.join", code=host.room["code"])
    await guest.do("room.ready", ready=True)
    await host.do("room.start")
    public = await host.phase("INFO_CHECK")
    assert [each["name"] for each in public["players"]] == ["Ada", "Ada\u200b (2)"]


async def test_a_player_stored_with_a_blank_name_still_gets_in(site, monkeypatch):
    await site.start()
    with monkeypatch.context() as patch:
        patch.setattr("referee.sessions.hello.clean_name", str)
        old = await site.player("\u3164")
    again = await site.player("\u3164", token=old.token)
    await again.do("room.create")
    assert again.room["seats"][0]["name"] == "Player"

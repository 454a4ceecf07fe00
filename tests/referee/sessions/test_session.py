import asyncio
import json

import pytest

from tests.referee.server.site import eventually


@pytest.mark.parametrize("binary", [False, True])
async def test_the_server_answers_in_the_encoding_of_the_hello(site, binary):
    await site.start()
    peer = await site.player("Žofia 陈", binary)
    assert peer.last["welcome"].items() >= {"name": "Žofia 陈", "resumed": False, "lastRid": 0}.items()
    await peer.socket.send('{"t": "ping", "c": 1.5}')
    assert (await peer.got("pong"))["c"] == 1.5


async def test_requests_work_without_rids_and_without_waiting(site):
    await site.start()
    peer = await site.connect()
    await peer.send("hello", name="Ada", version=1)
    for kind in ("room.create", "room.addBot", "room.join", "room.start"):
        await peer.send(kind, code="NOPE")
    await peer.phase("INFO_CHECK")
    assert peer.frames[0]["t"] == "welcome"
    assert [error["code"] for error in peer.all("error")] == ["ALREADY_IN_ROOM"]
    assert not peer.all("ok")


async def test_nothing_but_hello_and_ping_comes_first(site):
    await site.start(hello_seconds=0.3)
    peer = await site.connect()
    assert await peer.ask("room.create") == "NO_HELLO"
    assert await peer.close_code() == 4002


@pytest.mark.parametrize("name", [None, "", "  ", "x" * 25, "a\x1b[2J", "a\nb", "\u202eabc", "\u200b"])
async def test_a_bad_name_is_refused_and_may_be_mended(site, name):
    await site.start()
    peer = await site.connect()
    assert (await peer.hello(name))["code"] == "BAD_NAME"
    assert (await peer.hello("<b>'👩‍🚀"))["name"] == "<b>'👩‍🚀"


async def test_another_version_is_refused(site):
    await site.start()
    peer = await site.connect()
    assert (await peer.hello(version=2))["code"] == "BAD_VERSION"
    assert await peer.close_code() == 4003


async def test_an_unknown_token_resumes_nobody(site):
    await site.start()
    peer = await site.connect()
    assert (await peer.hello(None, token="guess"))["code"] == "BAD_TOKEN"
    welcome = await peer.hello("Ada", token="guess")
    assert not welcome["resumed"]
    assert welcome["token"] != "guess"


async def test_a_token_has_one_holder(site):
    await site.start()
    first, other = await site.lobby(2)
    second = await site.resume(first)
    assert await first.close_code() == 4001
    assert (second.id, second.last["welcome"]["resumed"]) == (first.id, True)
    await second.do("room.addBot")
    await other.sees("room.state", lambda room: room["seats"][2])
    assert all(room["seats"][0]["connected"] for room in other.all("room.state"))


async def test_of_many_simultaneous_resumes_one_survives(site):
    await site.start()
    (first,) = await site.lobby()
    rivals = [await site.connect() for _ in range(6)]
    await asyncio.gather(*(rival.send("hello", token=first.token) for rival in rivals))

    async def one_is_left():
        return sorted(rival.socket.close_code or 0 for rival in rivals) == [0] + [4001] * 5

    await eventually(one_is_left)
    (survivor,) = (rival for rival in rivals if rival.socket.close_code is None)
    await survivor.got("room.state")
    assert await survivor.ask("room.addBot", rid=5) == "ok"


async def test_a_repeated_rid_gets_its_first_answer_and_is_not_applied(site):
    await site.start()
    (peer,) = await site.lobby()
    assert await peer.ask("room.addBot", rid=10) == "ok"
    assert await peer.ask("room.kick", rid=11, seat=3) == "BAD_TARGET"
    assert await peer.ask("g.buy", rid=12, slot="first") == "BAD_MSG"
    peer = await site.resume(peer)
    assert peer.rid == 12
    answers = [await peer.ask("room.addBot", rid=rid) for rid in (10, 11, 12, 9)]
    assert answers == ["ok", "BAD_TARGET", "BAD_MSG", "STALE"]
    assert [bool(seat) for seat in peer.room["seats"]] == [True, True, False, False]


async def test_the_last_request_keeps_its_answer_through_a_restart(site):
    await site.start()
    refused, served = await site.player(), await site.player()
    assert await refused.ask("room.start", rid=4) == "NOT_IN_ROOM"
    await served.do("room.create")
    await served.do("room.addBot")
    await site.start()
    refused, served = await site.resume(refused), await site.resume(served)
    assert await refused.ask("room.create", rid=4) == "NOT_IN_ROOM"
    assert await refused.ask("room.create", rid=3) == "STALE"
    assert await served.ask("room.addBot", rid=2) == "ok"
    assert [bool(seat) for seat in served.room["seats"]] == [True, True, False, False]


async def test_answers_come_in_the_order_of_requests_across_rooms(site):
    await site.start()
    peer = await site.player()
    for rid, kind in enumerate(["room.create", "room.leave", "room.ready"] * 10, 1):
        await peer.send(kind, rid=rid)
    await peer.got("error", rid=30)
    assert [frame["rid"] for frame in peer.frames if "rid" in frame] == list(range(1, 31))


async def test_heartbeats_find_a_half_open_socket(site):
    await site.start(heartbeat_seconds=0.3)
    host, frozen = await site.lobby(2)
    frozen.socket.transport.pause_reading()
    await host.sees("room.state", lambda room: not room["seats"][1]["connected"])
    frozen.socket.transport.abort()


async def test_no_token_or_room_code_is_logged_and_no_token_stored(site, caplog):
    caplog.set_level("INFO", "referee")
    await site.start()
    (peer,) = await site.briefing()
    await site.stop()
    logged = json.dumps([vars(record) for record in caplog.records], default=str)
    assert "match started" in logged
    assert peer.token not in logged
    assert peer.room["code"] not in logged
    stored = b"".join(path.read_bytes() for path in site.home.iterdir())
    assert peer.id.encode() in stored
    assert peer.token.encode() not in stored
    assert bytes.fromhex(peer.token) not in stored

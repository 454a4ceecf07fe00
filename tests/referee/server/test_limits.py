import gc
import socket
import weakref
from contextlib import suppress
from typing import get_args

import cbor2
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from referee.protocol.base import type_of
from referee.protocol.catalogue import ClientMessage
from rules.match.match import Match
from tests.referee.protocol.junk import junk_for
from tests.referee.server.site import eventually


async def test_a_frame_over_64_kb_closes_the_socket(site):
    await site.start()
    peer = await site.player()
    assert await peer.ask("room.create", padding="x" * 65_000) == "ok"
    await peer.send("ping", padding="x" * 66_000)
    assert await peer.close_code() == 1009


async def test_too_many_messages_are_refused_and_a_flood_is_closed(site):
    await site.start(max_rate=40)
    peer = await site.player()
    for rid in range(1, 121):
        await peer.send("room.ready", rid=rid)
    await peer.got("error", rid=120)
    codes = [error["code"] for error in peer.all("error")]
    assert set(codes[:39]) == {"NOT_IN_ROOM"}
    assert "RATE" in codes
    with suppress(ConnectionClosed):
        for _ in range(2000):
            await peer.send("ping")
    assert await peer.close_code() == 1008


async def test_one_address_has_only_so_many_connections_and_rooms(site):
    await site.start(max_per_address=2)
    for _ in range(2):
        (host,) = await site.lobby()
        await host.close()
    peer, _ = await site.player(), await site.player()
    assert await peer.ask("room.create") == "LIMIT"
    extra = await site.connect()
    assert await extra.close_code() == 1013
    assert "at most 2 connections" in extra.last["error"]["msg"]
    await peer.close()
    await (await site.resume(host)).do("room.leave")
    await site.peers[-1].do("room.create")


@pytest.mark.parametrize(("proxies", "admitted"), [((), False), (("127.0.0.0/8",), True)])
async def test_only_a_trusted_proxy_can_name_the_address(site, proxies, admitted):
    await site.start(max_per_address=1, trusted_proxies=proxies)
    await site.connect(additional_headers={"X-Forwarded-For": "192.0.2.1"})
    second = await site.connect(additional_headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2"})
    with suppress(ConnectionClosed):
        await second.send("hello", name="Ada")
    assert (await second.until(bool))["t"] == ("welcome" if admitted else "error")


async def test_only_our_pages_and_those_allowed_may_connect(site):
    await site.start(allow_origins=("https://play.example",))
    for origin in (site.server.url, "https://play.example"):
        await site.connect(origin=origin)
    for origin in ("https://play.example.org", "null", "http://127.0.0.1:1", "http://["):
        with pytest.raises(InvalidStatus, match="403"):
            await site.connect(origin=origin)


async def test_guessing_room_codes_is_throttled(site):
    await site.start()
    (host,) = await site.lobby()
    guesser = await site.player()
    answers = [await guesser.ask("room.join", code=f"WRONG{n}") for n in range(12)]
    assert answers == ["ROOM_NOT_FOUND"] * 10 + ["RATE"] * 2
    assert await guesser.ask("room.spectate", code=host.room["code"]) == "RATE"
    await (await site.player()).do("room.join", code=host.room["code"])


@pytest.mark.parametrize("strain", ["lag", "cores"])
async def test_a_strained_server_refuses_new_rooms_and_serves_old_ones(site, strain):
    await site.start(assured_rooms=1)
    (playing,) = await site.briefing()
    newcomer = await site.player()
    setattr(site.server.node.admission, strain, 1e6)
    assert await newcomer.ask("room.create") == "BUSY"
    await playing.do("g.infoReady")
    health = await site.get("/healthz")
    assert (health.status_code, health.json()["status"]) == (200, "busy")


async def test_a_slow_machine_still_opens_its_first_rooms(site):
    await site.start(assured_rooms=2)
    site.server.node.admission.lag = 1e6
    answers = [await (await site.player()).ask("room.create") for _ in range(3)]
    assert [answer == "BUSY" for answer in answers] == [False, False, True]


async def test_a_client_that_stops_reading_is_closed_alone(site):
    await site.start(time_scale=20, max_rate=100_000)
    (stalled,) = await site.prep()
    (other,) = await site.prep()
    stalled.socket.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stalled.socket.transport.pause_reading()

    async def closed():
        for _ in range(200):
            await stalled.send("g.watch", fieldId=f"n:{stalled.id}")
        return site.server.node.directory.known_player(stalled.id).holder is None

    await eventually(closed)
    stalled.socket.transport.abort()
    for peer in (other, stalled):
        assert (await (await site.resume(peer)).got("m.private"))["playerId"] == peer.id


@pytest.mark.parametrize("stage", ["lobby", "briefing", "prep", "combat"])
async def test_junk_in_every_message_is_answered_and_breaks_nothing(site, stage):
    await site.start(time_scale=20, max_rate=100_000)
    peer, vandal = await getattr(site, stage)(2)
    start = vandal.last.get("b.start", {})
    known = [peer.id, f"n:{peer.id}", *(start[key] for key in ("battleId", "simId") if start)]
    for kind in get_args(ClientMessage):
        if type_of(kind) not in ("room.leave", "g.leave", "room.spectate"):
            for fields in junk_for(kind, stage, 12, known * 2):
                vandal.rid += 1
                await vandal.socket.send(cbor2.dumps(fields | {"rid": vandal.rid}))
    await vandal.do("room.export")
    assert "INTERNAL" not in {error["code"] for error in vandal.all("error")}
    await peer.ping()
    assert not peer.all("room.closed")


async def test_a_fault_in_one_match_seals_it_and_spares_the_others(site, monkeypatch, faulty):
    await site.start()
    (victim,), (other,) = await site.briefing(), await site.briefing()
    apply, doomed = Match.apply, victim.room["matchId"]
    monkeypatch.setattr(
        Match,
        "apply",
        lambda match, *given: 1 / 0 if match.setup.match_id == doomed else apply(match, *given),
    )
    assert await victim.ask("g.infoReady") == "INTERNAL"
    assert victim.last["m.result"]["reason"] == victim.last["room.closed"]["reason"] == "error"
    await other.do("g.infoReady")
    monkeypatch.undo()
    assert (await site.command("audit", doomed)).exit_code == 0


async def test_one_player_cannot_swell_the_log_without_end(site, monkeypatch):
    monkeypatch.setattr("referee.record.limits.MAX_SEAT_BYTES", 1000)
    await site.start()
    host, guest = await site.briefing(2)
    answers = [await guest.ask("g.autoplay", on=False) for _ in range(12)]
    assert (answers[:6], answers[-1]) == (["ok"] * 6, "LIMIT")
    await host.do("g.infoReady")
    await guest.do("g.leave")
    await host.sees("m.public", lambda public: public["players"][1]["status"] == "left")


async def test_nothing_of_a_room_or_its_players_is_kept_once_they_are_gone(site):
    await site.start(time_scale=10)
    peers = await site.combat(2, bots=1)
    node = site.server.node
    room = node.directory.find(peers[0].room["code"])
    held = weakref.WeakSet([room, room.host.match, *room.players.values()])
    del room
    gc.collect()  # they are now old, and a busy server collects only young objects
    for peer in peers:
        await peer.do("room.leave")
        await peer.close()

    async def freed():
        gc.collect(1)
        return not held

    await eventually(freed)
    assert not node.directory._created

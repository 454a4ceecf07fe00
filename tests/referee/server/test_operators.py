import gzip
import hashlib
import json
from unittest.mock import Mock

import pytest


async def output(site, *words):
    result = await site.command(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


async def test_a_ban_puts_a_player_out_until_it_is_lifted(site):
    await site.start()
    host, guest = await site.briefing(2)
    await output(site, "players", "ban", guest.id, "--reason", "[red]abuse", "--for", "2d")
    assert await guest.close_code() == 4003
    await host.sees("m.public", lambda public: public["players"][1]["status"] == "left")
    refusal = await (await site.connect()).hello(token=guest.token)
    assert refusal["code"] == "BANNED"
    assert refusal["msg"].endswith("UTC: [red]abuse")
    (listed,) = await output(site, "players", "--name", "P1")
    assert listed["ban"]["expires"] - listed["ban"]["created"] == 2 * 86_400_000
    assert "[red]abuse" in (await site.command("players", "show", guest.id)).stdout
    await site.stop()
    assert await output(site, "players", "unban", guest.id) == {"lifted": True}
    await site.start()
    await site.resume(guest)


async def test_proven_faults_lead_to_a_ban_and_silence_does_not(site):
    await site.start(time_scale=10, ban_after=1)
    silent, liar = await site.combat(2)
    start = {key: liar.last["b.start"][key] for key in ("battleId", "epoch", "simId")}
    await liar.send("b.progress", **start, tick=60, digest="0" * 16, killed=0, total=0, leaks=0)
    assert await liar.close_code() == 4003
    assert (await output(site, "players", "show", liar.id, "--faults"))["history"][0]["fault"]
    await silent.do("g.leave")
    standing = await output(site, "players", "show", silent.id)
    assert (standing["verdicts"], standing["ban"]) == ({"unreported": 1}, None)


async def test_an_invite_lets_in_as_many_as_it_says(site):
    made = await output(site, "players", "invite", "--uses", "1")
    await site.start(invite_only=True)
    revoked = await output(site, "players", "invite")
    await output(site, "players", "revoke", revoked["invite"]["id"])
    peer = await site.player(invite=made["code"])
    for invite in (None, made["code"], revoked["code"]):
        assert (await (await site.connect()).hello(invite=invite))["code"] == "INVITE_REQUIRED"
    await site.resume(peer)
    assert [each["usesLeft"] for each in await output(site, "players", "invites")] == [0]


async def test_a_closed_room_leaves_a_sealed_match(site):
    await site.start(time_scale=5)
    (peer,) = await site.combat(bots=1)
    (room,) = await output(site, "rooms")
    assert (room["code"], room["phase"], room["round"]) == (peer.room["code"], "COMBAT", 1)
    assert room["code"] in (await site.command("rooms")).stdout
    await output(site, "rooms", "close", room["code"])
    assert (await peer.got("room.closed"))["reason"] == "operator"
    assert await output(site, "rooms") == []
    assert (await output(site, "audit", room["matchId"]))[0]["ok"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("players ban nobody", "no player has the id"),
        ("players show nobody", "no player has the id"),
        ("players ban nobody --for soon", "whole number"),
        ("rooms close NOPE", "no room"),
        ("serve --time-scale nan", "--time-scale"),
        ("serve --trusted-proxy proxy.example", "not an IP address"),
        ("serve --allow-origin play.example", "not an origin"),
    ],
)
async def test_bad_usage_names_its_cause(site, words, cause):
    await site.start()
    result = await site.command(*words.split())
    assert result.exit_code == 2
    assert cause in result.stderr


async def test_the_kernel_pack_and_metrics_are_served(site):
    await site.start()
    (peer,) = await site.briefing()
    welcome = peer.last["welcome"]
    module = await site.get(f"/sim/{welcome['simId']}.wasm")
    assert module.content == site.kernel.wasm
    assert "immutable" in module.headers["cache-control"]
    unchanged = await site.get(module.url.path, **{"if-none-match": module.headers["etag"]})
    assert unchanged.status_code == 304
    assert (await site.get(f"/sim/{welcome['simId']}.json")).content == site.kernel.layout
    pack = await site.get(f"/pack/{welcome['packHash']}.json")
    assert hashlib.sha256(pack.content).hexdigest() == welcome["packHash"]
    assert (await site.get("/sim/0123.wasm")).status_code == 404
    metrics = (await site.get("/metrics")).text.splitlines()
    assert {"referee_connections 1.0", "referee_rooms 1.0", "referee_matches 1.0"} <= set(metrics)


async def test_a_pack_is_compressed_once_and_only_for_those_who_accept_that(site, monkeypatch):
    await site.start()
    monkeypatch.setattr(gzip, "compress", compress := Mock(wraps=gzip.compress))
    wanted = (await site.get("/healthz")).json()["packHash"]
    for accepted, used in (("identity", None), ("gzip", "gzip"), ("br, gzip", "gzip")):
        answer = await site.get(f"/pack/{wanted}.json", **{"accept-encoding": accepted})
        assert hashlib.sha256(answer.content).hexdigest() == wanted
        assert (answer.headers.get("content-encoding"), answer.headers["vary"]) == (used, "Accept-Encoding")
    assert compress.call_count == 1


async def test_closing_a_room_does_not_spare_a_cheat_that_is_being_asked_for_evidence(site):
    await site.start(time_scale=2)
    (peer,) = await site.combat()
    start = peer.last["b.start"]
    heading = {key: start[key] for key in ("battleId", "epoch", "simId")}
    total = len(start["spec"]["spawns"])
    await peer.do("b.progress", **heading, tick=60, digest="0" * 16, killed=0, total=total, leaks=0)
    await peer.got("b.challenge")
    await output(site, "rooms", "close", peer.room["code"])
    await peer.got("room.closed")
    assert [verdict["verdict"] for verdict in peer.all("b.verdict")] == ["mismatch"]
    assert (await output(site, "audit", "--all"))[0]["ok"]

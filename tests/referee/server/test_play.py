import json

import jsonschema

from rules.rng import seed_commitment
from tests.referee.server.site import reach_prep


async def test_a_match_is_played_to_a_sealed_result_and_the_room_plays_again(site):
    await site.start(time_scale=500)
    host, guest = await site.briefing(2, bots=1)
    watcher = await site.spectator(host)
    for peer in (host, guest):
        await peer.do("g.autoplay", on=True)
    for peer in (host, guest, watcher):
        result = await peer.got("m.result")
        assert result["playerId"] == (None if peer is watcher else peer.id)
        assert peer.last["m.receipt"] == host.all("m.receipt")[0]
        assert [frame["t"] for frame in peer.frames if result["seed"] in str(frame)] == [
            "m.receipt",
            "m.result",
        ]
    assert seed_commitment(bytes.fromhex(result["seed"])) == host.all("m.public")[0]["seedCommitment"]
    assert {frame["playerId"] for frame in guest.all("m.private")} == {guest.id}
    assert not watcher.all("m.private") + watcher.all("m.brief")
    rounds = {public["round"] for public in watcher.all("m.public") if public["phase"] == "PREP"}
    assert rounds == set(range(1, max(rounds) + 1))
    audit = await site.command("audit", result["matchId"], "--json")
    assert json.loads(audit.stdout)[0]["ok"], audit.stdout
    schema = (await site.get("/protocol.schema.json")).json()
    for frame in host.last.values():
        jsonschema.Draft202012Validator(schema).validate(frame)
    await guest.do("room.ready", ready=True)
    await host.do("room.start")
    assert host.room["matchId"] not in (None, result["matchId"])


async def test_an_intent_shows_its_effect_before_its_ok_and_only_to_its_player(site):
    await site.start(time_scale=20)
    (peer,) = await site.prep(bots=1)
    funds, price = peer.private["funds"], peer.private["shop"]["refreshPrice"]
    await peer.do("g.refresh")
    assert peer.private["funds"] == funds - price
    views = len(peer.all("m.private"))
    assert await peer.ask("g.sell", uid=999) == "BAD_TARGET"
    assert len(peer.all("m.private")) == views
    publics = peer.all("m.public")
    assert all(publics[index] != publics[index + 1] for index in range(len(publics) - 1))


async def test_public_views_are_merged_and_the_last_is_current(site):
    await site.start(time_scale=3)
    host, guest = await site.prep(2)
    since = len(guest.frames)
    for count in range(201):
        await host.send("g.ready", ready=count % 2 == 0)
    await host.ping()
    await guest.sees("m.public", lambda public: public["players"][0]["status"] == "ready")
    assert sum(frame["t"] == "m.public" for frame in guest.frames[since:]) < 100


async def test_the_clock_frame_turns_deadlines_into_countdowns(site):
    await site.start(time_scale=4)
    host, _ = await site.briefing(2)
    assert host.last["m.clock"]["rate"] == 4
    assert host.last["m.public"]["deadline"] == 25_000


async def test_resuming_in_each_phase_brings_the_whole_state(site):
    await site.start(time_scale=5)
    (peer,) = await site.briefing(bots=1)

    async def resumed(phase):
        await peer.close()
        again = await site.resume(peer)
        await again.got("m.private")
        assert again.last["welcome"]["roomCode"] == again.room["code"] == peer.room["code"]
        assert again.last["m.public"]["phase"] == phase
        assert again.last["m.public"]["players"][0]["connected"]
        assert again.last["m.brief"] == peer.last["m.brief"]
        return again

    peer = await resumed("INFO_CHECK")
    await reach_prep(peer)
    before, peer = peer, await resumed("PREP")
    assert peer.private == before.private
    await peer.do("g.ready", ready=True)
    start = await peer.got("b.start")
    peer = await resumed("COMBAT")
    assert (await peer.got("b.start"))["state"] == start["state"]


async def test_a_seat_is_lost_when_its_window_ends_but_a_solo_run_waits(site):
    await site.start(resume_seconds=0.2)
    (solo,), (host, guest) = await site.briefing(mode="solo"), await site.briefing(2)
    await solo.close()
    await guest.close()
    await host.sees("m.public", lambda public: public["players"][1]["status"] == "left")
    assert (await site.resume(guest)).last["welcome"]["roomCode"] is None
    await (await site.resume(solo)).phase("INFO_CHECK")


async def test_the_last_to_leave_abandons_the_match(site):
    await site.start(time_scale=5)
    (peer,) = await site.combat(bots=1)
    watcher = await site.spectator(peer)
    await peer.do("g.leave")
    assert peer.last["m.result"]["reason"] == "abandoned"
    assert peer.last["room.closed"]["reason"] == "left"
    (in_prep,) = await site.prep(bots=1)
    await in_prep.do("g.leave")
    assert [frame["t"] for frame in in_prep.frames[-4:]] == ["m.receipt", "m.result", "room.closed", "ok"]
    assert (await watcher.got("room.closed"))["reason"] == "empty"
    assert (await site.command("audit", "--all")).exit_code == 0


async def test_who_may_watch_what(site):
    await site.start(time_scale=3)
    host, guest = await site.prep(2)
    watcher = await site.spectator(host)
    assert await watcher.ask("g.buy", slot=0) == "NOT_SEATED"
    assert await host.ask("g.watch", fieldId="n:nobody") == "BAD_TARGET"
    for peer in (host, watcher):
        await peer.do("g.watch", fieldId=f"n:{guest.id}")
        assert peer.last["m.field"]["prep"]
    await host.do("g.unitStats")
    await watcher.do("g.unitStats", playerId=host.id)
    assert host.last["m.unitStats"]["units"]  # the cards in the shop
    assert not watcher.last["m.unitStats"]["units"]
    for peer in (host, guest):
        await peer.do("g.ready", ready=True)
    await host.got("b.start")
    assert await host.ask("g.watch", fieldId=f"n:{guest.id}") == "WRONG_PHASE"
    await watcher.do("g.watch", fieldId=f"n:{guest.id}")
    await watcher.got("b.start", fieldId=f"n:{guest.id}", watch=True, authoritative=False)


async def test_a_solo_pause_stops_the_field_clock_until_a_disconnect(site):
    await site.start(time_scale=3)
    (peer,) = await site.combat(mode="solo")
    first = peer.last["b.start"]
    await peer.do("g.pause", on=True)
    paused = await peer.got("b.start", speed=0)
    assert paused["epoch"] > first["epoch"]
    assert peer.last["m.public"]["paused"]
    peer = await site.resume(peer)  # a new holder of the token is no disconnect
    assert (await peer.got("b.start", speed=0))["elapsed"] == paused["elapsed"]
    await peer.close()
    peer = await site.resume(peer)
    assert (await peer.got("b.start"))["speed"] == first["speed"]


async def test_a_failing_bot_does_not_hold_up_an_untimed_match(site, monkeypatch, faulty):
    monkeypatch.setattr("rules.bots.Bot.next_move", lambda *_: 1 / 0)
    await site.start(time_scale=20)
    (peer,) = await site.combat(bots=1)
    assert peer.last["b.start"]["round"] == 1


async def test_a_dispute_is_filed_once_in_the_match_or_after_it(site):
    await site.start(time_scale=20)
    (peer,) = await site.prep(mode="solo")
    dispute = {"matchId": peer.room["matchId"], "subject": "shop", "round": 1, "note": "rigged"}
    await peer.do("g.dispute", **dispute)
    await peer.do("room.leave")
    await site.start()
    again = await site.resume(peer)
    await again.do("g.dispute", **dispute)
    assert again.last["m.dispute"] == peer.last["m.dispute"]
    assert await (await site.player("Stranger")).ask("g.dispute", **dispute) == "NOT_FOUND"


async def test_a_newcomer_is_not_shown_the_result_of_the_match_before(site):
    await site.start(time_scale=500)
    (host,) = await site.briefing()
    await host.do("g.autoplay", on=True)
    await host.got("m.result")
    newcomer = await site.player()
    await newcomer.do("room.join", code=host.room["code"])
    assert not newcomer.all("m.result") + (await site.resume(newcomer)).all("m.result")
    assert await (await site.resume(host)).got("m.result")


async def test_a_sheet_that_cannot_be_built_does_not_end_the_match(site, faulty, monkeypatch):
    await site.start()
    (host,) = await site.briefing()
    monkeypatch.setattr("referee.rooms.requests.loadout_sheets", lambda *_: 1 / 0)
    assert await (await site.spectator(host)).ask("room.sheet", operator="any") == "INTERNAL"
    await host.do("g.infoReady")


async def test_the_last_clock_frame_after_a_restart_is_a_running_one(site):
    await site.start()
    peers = await site.briefing(2)
    await site.start()
    for peer in [await site.resume(each) for each in peers]:
        await peer.do("g.infoReady")
        assert [clock["rate"] for clock in peer.all("m.clock")] == [0, 1]


async def test_a_spectator_resumes_on_the_field_that_they_chose(site):
    await site.start(time_scale=2)
    host, guest = await site.combat(2)
    watcher = await site.spectator(host)
    await watcher.do("g.watch", fieldId=f"n:{guest.id}")
    await watcher.close()
    await host.sees("room.state", lambda room: not room["spectators"][0]["connected"])
    assert (await (await site.resume(watcher)).got("b.start"))["fieldId"] == f"n:{guest.id}"

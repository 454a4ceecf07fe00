import json
import time

import pytest

from rules.loading.load import load_pack
from tests.referee.server.site import eventually


def names(peer):
    return [seat and seat["name"] for seat in peer.room["seats"]]


async def test_seats_fill_from_the_lowest_and_run_out(site):
    await site.start()
    host, _ = await site.lobby(2, bots=2)
    late = await site.player("Late")
    assert await late.ask("room.join", code=host.room["code"]) == "ROOM_FULL"
    assert await host.ask("room.addBot") == "ROOM_FULL"
    assert await host.ask("room.removeBot", seat=1) == "BAD_TARGET"
    await host.do("room.removeBot", seat=2)
    await late.do("room.join", code=f" {host.room['code'].lower()}")
    assert names(late) == ["P0", "P1", "Late", "Bot Dynamo"]


async def test_a_solo_room_has_one_seat(site):
    await site.start()
    (host,) = await site.lobby(mode="solo")
    assert await host.ask("room.addBot") == "ROOM_FULL"
    assert await (await site.player()).ask("room.join", code=host.room["code"]) == "ROOM_FULL"


async def test_only_the_host_arranges_the_room(site):
    await site.start()
    _, guest = await site.lobby(2, bots=1)
    for kind in ("addBot", "removeBot", "kick", "start", "setDifficulty", "setAiPicksLast", "setSpectating"):
        assert await guest.ask(f"room.{kind}", seat=0, difficulty="HARD") == "NOT_HOST"


async def test_guests_must_be_ready_for_the_difficulty_that_is_played(site):
    await site.start()
    host, guest = await site.lobby(2)
    await host.do("room.setDifficulty", difficulty="HARD")
    assert await host.ask("room.start") == "NOT_READY"
    await guest.do("room.ready", ready=True)
    await host.do("room.start")
    assert (await guest.phase("INFO_CHECK"))["difficulty"] == "HARD"
    assert await (await site.player()).ask("room.join", code=host.room["code"]) == "WRONG_PHASE"
    assert await host.ask("room.kick", seat=1) == "WRONG_PHASE"


async def test_a_match_closes_the_gaps_between_seats(site):
    await site.start()
    first, second, third = await site.lobby(3)
    await first.do("room.leave")
    await second.do("room.start")
    assert (await third.got("m.private"))["seat"] == 1
    assert names(third) == ["P1", "P2", None, None]


async def test_a_kicked_player_is_told_and_stays_out(site):
    await site.start()
    host, guest = await site.lobby(2)
    await host.do("room.kick", playerId=guest.id)
    assert (await guest.got("room.closed"))["reason"] == "kicked"
    for kind in ("room.join", "room.spectate"):
        assert await guest.ask(kind, code=host.room["code"]) == "KICKED"
    await guest.do("room.create")


async def test_the_host_passes_on_leaving_and_after_an_absence(site):
    await site.start(host_away_seconds=0.1)
    first, second, third = await site.lobby(3)
    await first.do("room.leave")
    await third.sees("room.state", lambda room: room["hostId"] == second.id)
    await second.close()
    await third.sees("room.state", lambda room: room["hostId"] == third.id)
    assert await third.ask("room.start") == "NOT_READY"


async def test_a_room_closes_with_its_last_player(site):
    await site.start()
    (host,) = await site.lobby(bots=1)
    watcher = await site.spectator(host)
    await host.do("room.leave")
    assert (await watcher.got("room.closed"))["reason"] == "empty"
    assert await host.ask("room.join", code=host.room["code"]) == "ROOM_NOT_FOUND"


async def test_spectators_and_players_change_places(site):
    await site.start()
    host, guest = await site.lobby(2)
    await host.do("room.spectate")
    assert (names(host), host.room["hostId"]) == ([None, "P1", None, None], guest.id)
    assert await host.ask("room.ready", ready=True) == "NOT_SEATED"
    assert await guest.ask("room.spectate") == "BAD_TARGET"
    await host.do("room.join", code=host.room["code"])
    assert (names(host)[0], host.room["spectators"]) == ("P0", [])
    await guest.do("room.setSpectating", on=False)
    assert await (await site.player()).ask("room.spectate", code=host.room["code"]) == "ROOM_FULL"


async def test_an_idle_lobby_expires(site):
    await site.start(idle_seconds=0.2)
    (host,) = await site.lobby()
    assert (await host.got("room.closed"))["reason"] == "idle"


@pytest.mark.parametrize(("stage", "closes"), [("prep", True), ("combat", False)])
async def test_a_match_without_requests_expires_only_while_it_waits_for_one(site, stage, closes):
    await site.start(time_scale=4)
    await getattr(site, stage)(mode="solo")
    (room,) = site.server.node.directory.rooms.values()
    room.presence._active -= 2 * site.server.node.settings.solo_resume_seconds
    room.commit()

    async def woke():
        return room.closed or room.presence.wake_at > time.monotonic()

    await eventually(woke)
    assert room.closed is closes


async def test_a_loadout_is_checked_carried_in_a_file_and_played_with(site):
    await site.start()
    host, guest = await site.lobby(2)
    operator = next(key for key, each in load_pack(None).operators.items() if not each.hidden)
    entries = {operator: {"skill": 1}}
    assert await host.ask("room.loadout", entries={operator: {"skill": 9}}) == "BAD_TARGET"
    await host.do("room.loadout", entries=entries)
    await host.do("room.sheet", operator=operator)
    forms = host.last["room.sheets"]["forms"]
    assert [(form["elite"], form["skill"]) for form in forms] == [(False, 1), (True, 1)]
    await host.do("room.export")
    assert operator not in json.dumps(guest.frames)
    text = "\ufeff" + host.last["room.exported"]["text"].replace("\n", "\r\n")
    await host.do("room.start")
    await guest.do("room.import", text=text)
    assert guest.last["room.loadoutState"]["kept"] == 1
    for peer in (host, guest):
        assert peer.last["m.brief"]["loadout"] == {"entries": entries}

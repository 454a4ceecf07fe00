"""The loadout that a player keeps from room to room."""

import json


async def seat_loadout(peer):
    await peer.do("room.changeLoadout")
    return peer.last["room.loadoutState"]["loadout"]


async def next_room(peer):
    await peer.do("room.leave")
    await peer.do("room.create", mode="solo", difficulty="FUNNY")
    return await seat_loadout(peer)


async def test_changes_add_up_and_outlive_a_lost_answer_and_a_restart(site):
    await site.start()
    [ada] = await site.lobby()
    await ada.send("room.changeLoadout", entries={"tinder": {"skill": 1}})
    await ada.send(
        "room.changeLoadout", entries={"tinder": {"module": "none"}}, ops={"morel": {"potential": 2}}
    )
    await ada.do("room.changeLoadout", notOwned={"tinder": True})
    await ada.do("room.leave")
    await site.start()
    ada = await site.resume(ada)
    await ada.do("room.create", mode="solo", difficulty="FUNNY")
    ada = await site.resume(ada)  # which knows nothing of the loadout
    await ada.do("room.changeLoadout", ops={"morel": {"training": 0}}, notOwned={"tinder": False})
    assert await next_room(ada) == {
        "entries": {"tinder": {"skill": 1, "module": "none"}},
        "ops": {"morel": {"potential": 2, "training": 0}},
    }


async def test_what_the_pack_lacks_is_told_and_kept(site):
    await site.start()
    [ada] = await site.lobby()
    await ada.do("room.changeLoadout", entries={"tinder": {"skill": 1}})
    stored = {
        "entries": {"renamed": {"skill": 1}, "tinder": {"module": "none"}},
        "ops": {"morel": {"training": 0}},
    }
    await ada.do("room.adoptLoadout", loadout=stored)
    await ada.do("room.changeLoadout", ops={"morel": None})
    assert await next_room(ada) == {"entries": {"tinder": {"skill": 1}}}
    assert ada.all("room.loadoutState")[-2]["dropped"] == ["renamed: no such operator"]


async def test_a_reset_in_the_briefing_holds_in_the_next_room(site):
    await site.start()
    [ada] = await site.briefing(mode="solo")
    await ada.do("room.changeLoadout", entries={"tinder": {"skill": 1}})
    await ada.sees("m.brief", lambda brief: brief["loadout"] == {"entries": {"tinder": {"skill": 1}}})
    await ada.do("room.import", text=json.dumps({"v": 1, "entries": {}}), keep=True)
    assert await next_room(ada) == {}


async def test_refused_changes_and_whole_replacements_leave_the_kept_loadout_alone(site):
    await site.start()
    [ada] = await site.lobby()
    await ada.do("room.changeLoadout", entries={"tinder": {"skill": 1}})
    assert await ada.ask("room.changeLoadout", entries={"tinder": {"skill": 9}}) == "BAD_TARGET"
    assert await ada.ask("room.changeLoadout", entries={"tinder": {"skil": 0}}) == "BAD_MSG"
    large = [{"notOwned": [f"{half}{number:060}" for number in range(600)]} for half in "ab"]
    assert [await ada.ask("room.adoptLoadout", loadout=each) for each in large] == ["ok", "LIMIT"]
    await ada.do("room.loadout", entries={"morel": {"module": "none"}})
    assert await seat_loadout(ada) == {"entries": {"morel": {"module": "none"}}}
    assert await next_room(ada) == {"entries": {"tinder": {"skill": 1}}}

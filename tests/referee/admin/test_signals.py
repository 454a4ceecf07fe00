"""What a server learns from `hello`, and what moderators do with it."""

import json

from referee.admin.profiles import PlayerQuery, player_file, player_page
from referee.client.proofs import Proofs
from storage.clock import DAY_MS, now_ms
from storage.conduct import Conduct, Signal, add_conduct
from storage.players import ban, unban
from storage.sightings import forget_old_sightings


async def answer(site, *words):
    result = await site.command(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


async def test_a_new_identity_on_a_banned_players_device_or_address_is_a_lead(site):
    await site.start()
    key = Proofs().public_key
    await site.player("Older")
    cheat = await site.player("Cheat", publicKey=key, client="page", build="7")
    await answer(site, "players", "ban", cheat.id)
    again = await site.player("Again", publicKey=key)
    neighbour = await site.player("Neighbour")
    leads = await answer(site, "players", "--signal", "linked")
    assert [(each["name"], each["signals"]) for each in leads] == [
        ("Neighbour", ["linked"]),
        ("Again", ["linked"]),
    ]
    for player, kinds in ((again, ["device", "address"]), (neighbour, ["address"])):
        links = (await answer(site, "players", "show", player.id))["file"]["links"]
        assert [(each["banned"], each["kind"]) for each in links] == [(cheat.id, kind) for kind in kinds]
    file = (await answer(site, "players", "show", cheat.id))["file"]
    assert file["player"]["build"] == "page 7"
    assert "127.0.0.1" not in json.dumps(file) and key[:16] not in json.dumps(file)

    await site.server.node.admin.write(lambda db: forget_old_sightings(db, now_ms() + 29 * DAY_MS))
    assert len(await answer(site, "players", "--signal", "linked")) == 2
    await site.server.node.admin.write(lambda db: forget_old_sightings(db, now_ms() + 31 * DAY_MS))
    assert await answer(site, "players", "--signal", "linked") == []


async def test_an_invite_admits_nobody_while_one_who_came_by_it_is_banned(site):
    await site.start(invite_only=True)
    made = await answer(site, "players", "invite", "--uses", "5")
    cheat = await site.player("Cheat", invite=made["code"])
    assert [each["id"] for each in await answer(site, "players", "--invite", made["invite"]["id"])] == [
        cheat.id
    ]
    await answer(site, "players", "ban", cheat.id)
    refusal = await (await site.connect()).hello("Again", invite=made["code"])
    assert (refusal["code"], "suspended" in refusal["msg"]) == ("INVITE_REQUIRED", True)
    (line,) = await answer(site, "players", "invites")
    assert (line["admitted"], line["usesLeft"], line["suspended"]) == (1, 4, True)
    await answer(site, "players", "unban", cheat.id)
    await site.player("Friend", invite=made["code"])


async def test_a_renamed_player_can_take_any_name_but_the_old_one(site):
    await site.start()
    rude = await site.player("Rude")
    await answer(site, "players", "rename", rude.id, "Polite", "--reason", "a slur")
    await rude.do("room.create")
    assert rude.room["seats"][0]["name"] == "Polite"
    await rude.do("room.leave")
    for asked, given in (("RUDE", "Polite"), ("Kind", "Kind")):
        assert (await (await site.connect()).hello(asked, token=rude.token))["name"] == given
    (line,) = await answer(site, "moderation", "log")
    assert (line["actor"], line["detail"], line["reason"]) == ("operator", "from Rude to Polite", "a slur")


async def test_players_are_filtered_and_sorted_by_their_shares(any_community):
    community = any_community
    totals = [
        Conduct("once", shared=1, left=1, timed=1, inhuman=1, rounds=9, autoplayed=9),
        Conduct("often", shared=3, left=2, timed=1, inhuman=1, rounds=10, autoplayed=4),
        Conduct("often", shared=2, left=0, timed=1, inhuman=0),
        Conduct("seldom", shared=10, left=3, rounds=10, autoplayed=5),
    ]
    for player in ("often", "seldom", "once"):
        community.join(player, address="shared")
    await community.context.write(lambda db: [add_conduct(db, each) for each in totals])

    def found(**query):
        return [each.id for each in community.read(player_page, PlayerQuery(**query))]

    assert found(signal=Signal.LEAVING) == found(signal=Signal.TIMING) == ["often"]
    assert found(signal=Signal.AUTOPLAY, sort=Signal.LEAVING) == ["seldom"]
    assert found(sort=Signal.AUTOPLAY) == ["seldom", "often", "once"]
    assert community.read(player_file, "often").player.signals == ["leaving", "timing"]
    await community.context.write(lambda db: ban(db, "seldom", "why", now_ms()))
    assert (found(banned=True), found(signal=Signal.LINKED), found(sort=Signal.LINKED)[0]) == (
        ["seldom"],
        ["once"],
        "once",
    )
    pages = [found(sort=Signal.LINKED, offset=offset, limit=2) for offset in range(3)]
    assert pages == [["once", "seldom"], ["seldom", "often"], ["often"]]
    await community.context.write(lambda db: unban(db, "seldom", now_ms()))
    assert found(signal=Signal.LINKED) == []

"""The page says what happened to the player, and why."""
# ruff: noqa: RUF001

import re
import tomllib

import tomli_w
from playwright.async_api import expect

from referee.admin.bans import BanPlayer
from referee.client import connect
from referee.client.testing import local_server
from referee.protocol.room import RoomCreate, RoomJoin, RoomKick, RoomLeave, RoomSetDifficulty, RoomStart
from tests.referee.web.browsing import MISFITS, UPRIGHT, Line, heard, in_reach, next_of
from tests.referee.web.playing import Person, scripted_pack


def losing_pack(folder):
    """Round 1 sends 12 enemies, and round 2 three that are too slow to arrive."""
    file = scripted_pack(folder, rounds=2) / "scripted.toml"
    tables = tomllib.loads(file.read_text())
    tables["enemies"]["snail"] = {"name": "Snail", "stats": {"health": 1000, "moveSpeed": 0.01}}
    for key, enemy, count in (("round", "mule", 12), ("slow", "snail", 3)):
        tables["templates"][key] = {
            "actions": [{"enemy": enemy, "count": count, "interval": 1, "route": "lane"}]
        }
    for waves in tables["modeWaves"].values():
        waves |= {"templates": ["round", "slow"], "combatSeconds": [20, 10]}
    tables["match"]["timers"] |= {"overtime": 20, "overtimeWithBot": 20}
    tables["leaders"]["king"]["pool"]["FUNNY"] = 8000
    archer = tables["operators"]["archer"]
    archer["talent"] |= {"text": "Gains **one** <b>layer</b>.", "differs": ["it never misses"]}
    file.write_text(tomli_w.dumps(tables))
    return folder


async def test_a_defeat_on_an_upright_phone_explains_every_life_point(visitors, kernel, tmp_path):
    async with local_server(kernel, pack=losing_pack(tmp_path / "pack"), time_scale=12) as server:
        page = await visitors.page(UPRIGHT)

        async def fits(*controls):
            assert await page.evaluate(MISFITS) == []
            for control in controls:
                assert await in_reach(control), control

        ada = await Person.arrive(page, server.url, "Ada")
        await fits(ada.button("Play solo"))
        await ada.press("How to play")
        await expect(page.get_by_role("dialog")).to_contain_text(
            re.compile("are lost.*3 copies.*Layers.*up to 10.*Mire")
        )
        await fits()
        await ada.press("Close", "Play solo")
        await fits(ada.button("Start match"))
        await expect(page.get_by_label("Invite link")).to_be_hidden()
        await ada.press("Start match")
        await ada.open_match()
        await ada.reach("PREP", 1)

        await ada.button("Buy Archer", exact=False).tap()
        await expect(ada.details.locator("strong")).to_have_text("one")
        await expect(ada.details).to_contain_text(
            "<b>layer</b>.Unless it says otherwise, a bond gains layers only while"
        )
        await expect(ada.details).to_contain_text("Differs from the official game: It never misses.")
        await fits(ada.prompt, ada.details.get_by_role("button", name="Buy"), ada.button("Ready"))

        line = page.locator(".notes")
        await ada.press("Ready", "Ready anyway")
        await ada.reach("PREP", 2)
        first = (
            "Round 1: −10 life, 20 left. 12 enemies got through. "
            "Each costs 1 life, but a round costs 10 at most."
        )
        await expect(line).to_have_text(first)
        await ada.press("Ready", "Ready anyway")
        await ada.reach("PREP", 3)
        await page.reload()
        second = "Round 2: −3 life, 17 left. 3 enemies got through or still stood at 0:00. Each costs 1 life."
        await expect(line).to_contain_text(second + "New goal: bring down King before your life runs out.")
        await fits(line.locator(".loss"), line.locator(".goal"), ada.tile(2, 3), ada.button("Ready"))
        gate = ada.details.get_by_role("heading", name="Gate A")
        label, foe = await gate.bounding_box(), await ada.details.locator(".foe").first.bounding_box()
        assert label["x"] < foe["x"]  # a label stays in front of its enemies
        await ada.press("Ready", "Ready anyway")

        outcome = page.locator(".outcome")
        await expect(outcome).to_contain_text(
            "DefeatThe team's life ran out, with King at 2000 of 2000 health."
        )
        last = (
            "Round 3: −17 life, none left. "
            "The team had 17 life, and lost 1 to 1 enemy that got through and 16 to overtime."
        )
        await expect(page.get_by_label("Life lost").locator("li")).to_contain_text([first, second, last])
        await expect(page.locator("[data-label=Leaks]")).to_have_text("16")
        await expect(page.locator(".standings")).not_to_contain_text("Least life lost")
        await fits(ada.button("Back to the room"))
        await ada.press("Back to the room", "Past matches")
        await expect(page.locator(".past")).to_contain_text("Defeat, round 3")
        await fits()


async def test_a_turn_that_runs_out_is_announced(visitors, kernel):
    async with local_server(kernel, time_scale=25) as server, connect(server.url, "Ada") as ada:
        await ada.request(RoomCreate())
        bo = await Person.arrive(await visitors.page(), f"{server.url}/#room={ada.room.code}", "Bo")
        await bo.press("Ready")
        await ada.until(lambda: ada.room.seats[1] and ada.room.seats[1].ready)
        await ada.request(RoomStart())
        await bo.press("Menu", "What has happened")
        await expect(bo.page.get_by_role("dialog")).to_contain_text(
            "Time ran out, so a band was taken for you."
        )


async def test_what_happens_in_a_room_is_announced_and_kept_for_one_who_is_away(visitors, stocked_server):
    page = await visitors.page()
    line, news = await Line.of(page), page.get_by_role("log")
    async with connect(stocked_server.url, "Ada") as ada, connect(stocked_server.url, "Cy") as cy:
        await ada.request(RoomCreate())
        code = ada.room.code
        bo = await Person.arrive(page, f"{stocked_server.url}/#room={code}", "Bo")
        await bo.press("Ready")
        await expect(bo.button("Not ready")).to_be_visible()
        await ada.request(RoomSetDifficulty(difficulty="HARD"))
        await expect(news).to_contain_text(
            "The host changed the difficulty to Hard, which takes back your Ready."
        )
        await cy.request(RoomJoin(code=code))
        await ada.request(RoomKick(player_id=cy.player_id))
        await expect(news).to_contain_text("The host removed Cy.")

        await line.cut()
        await ada.request(RoomKick(seat=1))
        line.is_up = True
        await page.reload()
        await expect(page.locator(".departure")).to_have_text(f"The host removed you from room {code}.")
        await bo.press("Dismiss")

        await cy.request(RoomCreate())
        await page.get_by_label("Room code").fill(cy.room.code)
        await bo.press("Watch")
        await expect(page.get_by_text("A seat is open")).to_be_visible()
        await cy.request(RoomLeave())
        await expect(news).to_contain_text("Cy left.")
        await bo.press("Take a seat")
        await expect(news).to_contain_text("You are the host now.")


async def test_matches_that_were_left_closed_or_are_live_read_as_such_even_under_a_ban(
    visitors, stocked_server
):
    page = await visitors.page()
    welcomes = heard(page, "welcome")
    async with connect(stocked_server.url, "Ada") as ada:
        await ada.request(RoomCreate())
        bo = await Person.arrive(page, f"{stocked_server.url}/#room={ada.room.code}", "Bo")
        await bo.press("Ready")
        await ada.until(lambda: ada.room.seats[1] and ada.room.seats[1].ready)
        await ada.request(RoomStart())
        await bo.press("Menu", "Leave the match", "Leave")
        await page.route("**/api/me/matches?*", lambda route: route.abort(), times=1)
        await bo.press("Past matches")
        await expect(page.get_by_role("dialog")).to_contain_text("The server cannot be reached. Trying again")
        await page.locator(".past").click()
        await expect(page.get_by_role("dialog")).to_contain_text("still being played")
        await ada.request(RoomLeave())

    await bo.press("Close", "Play solo", "Start match")
    await bo.reach("INFO_CHECK")
    await stocked_server.node.close_room(next(iter(stocked_server.node.directory.rooms)))
    await expect(page.locator(".outcome h1")).to_have_text("Closed by the operator")

    await BanPlayer((await next_of(welcomes))["playerId"], "a doctored client").run(stocked_server.node.admin)
    await expect(page.get_by_text("You are banned: a doctored client.")).to_be_visible()
    await page.reload()
    await bo.press("Your matches")
    await expect(page.locator(".past b")).to_have_text(["Closed by the operator", "Left"])
    for place, headline in enumerate(("Closed by the operator", "Left")):
        await page.locator(".past").nth(place).click()
        await expect(page.locator(".outcome h1")).to_have_text(headline)
        await expect(bo.button("Dispute")).to_be_visible()
        await expect(page.get_by_role("dialog").get_by_role("alert")).to_have_count(0)
        await bo.press("All matches")

"""Nothing of the player's is lost to a slip, a slow link or an outage."""

import asyncio
import json

from playwright.async_api import expect

from referee.client import connect
from referee.protocol.room import RoomCreate, RoomStart
from rules.match.intents import Ready
from tests.referee.authority import scripted_match
from tests.referee.server.process import ServerProcess
from tests.referee.web.browsing import Line, heard, next_of
from tests.referee.web.playing import Person, scripted_pack


async def kept_loadout(person):
    token = await person.page.evaluate("localStorage.token")
    data = await person.page.request.get(
        f"{person.page.url}api/me/data", headers={"authorization": f"Bearer {token}"}
    )
    return (await data.json())["loadout"]


async def test_a_loadout_outlives_a_lost_answer_a_changed_pack_and_quick_edits(visitors, stocked_server):
    page = await visitors.page()
    line = await Line.of(page)
    ada = await Person.arrive(page, stocked_server.url, "Ada")
    entries = {"guard": {"skill": 1}, "renamed": {"skill": 1}}
    await page.evaluate("(text) => localStorage.loadout = text", json.dumps({"entries": entries}))
    line.cut_after = "room.create"
    await ada.press("Play solo")
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    line.is_up = True
    await expect(page.get_by_role("log")).to_contain_text("renamed: no such operator")
    await ada.press("Loadout")
    await expect(ada.button("Lunge", exact=False)).to_have_attribute("aria-pressed", "true")

    line.held = []
    await ada.button("Parry", exact=False).click()
    await ada.press("Pike")
    await page.get_by_role("group", name="Skill").get_by_role("button").first.click()
    await ada.press("Guard")
    await page.get_by_label("Field the stand-in").click()
    line.release()
    await expect(ada.button("Recruit")).to_be_visible()
    assert await kept_loadout(ada) == {
        "entries": {"guard": {}, "pike": {}, "renamed": {"skill": 1}},
        "notOwned": ["guard"],
    }

    await ada.press("Done", "Start match")
    await ada.reach("INFO_CHECK")
    await ada.press("Loadout", "Reset", "Reset everything")
    await expect(ada.button("Recruit")).to_be_hidden()
    await ada.press("Done", "Menu", "Leave the match", "Leave", "Continue", "Play solo", "Loadout")
    await expect(ada.button("Guard")).to_be_visible()
    assert await kept_loadout(ada) == {}


async def test_a_reward_and_a_piece_are_not_lost_by_a_slip(visitors, stocked_server):
    ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
    page = ada.page
    await ada.start_workshop()
    await ada.held("Keeper").click()
    await expect(ada.button("A free reward is waiting")).to_be_visible()
    await ada.press("Ready")
    for danger in ("free reward", "board is empty", "20 unspent funds"):
        await expect(page.get_by_role("dialog")).to_contain_text(danger)
    await ada.press("Cancel", "Take Captain")

    await ada.held("Keeper").click()
    await ada.held("Captain").hover()
    await expect(ada.details).to_contain_text("Captain")
    await page.keyboard.press("Delete")
    await expect(ada.held("Captain")).to_have_attribute("aria-pressed", "true")
    await page.keyboard.press("Delete")
    await expect(ada.held("Captain")).to_be_hidden()
    await expect(ada.held("Keeper")).to_be_visible()


async def test_a_tab_left_on_the_name_screen_does_not_rename_the_player(visitors, stocked_server):
    page = await visitors.page()
    idle = Person(await page.context.new_page())
    await idle.page.goto(stocked_server.url)
    await idle.page.get_by_label("Your name").fill("Bo")
    ada = await Person.arrive(page, stocked_server.url, "Ada")
    await expect(ada.button("Ada")).to_be_visible()
    await idle.press("Play", "Play here")
    await idle.press("Ada")
    await idle.page.get_by_role("textbox").last.fill("Cy")
    await idle.press("Change")
    await expect(idle.button("Cy")).to_be_visible()


async def test_everyone_is_verified_after_the_server_is_killed_for_long_in_a_battle(visitors, tmp_path):
    """A reporter that ran on for these 14 s would be silent for longer than a field waits."""
    page = await visitors.page()
    verdicts = heard(page, "b.verdict")
    async with (
        ServerProcess(tmp_path / "home", "--pack", str(scripted_pack(tmp_path / "pack"))) as server,
        connect(server.url, "Host") as host,
    ):
        await host.request(RoomCreate())
        bo = await Person.arrive(page, f"{server.url}/#room={host.room.code}", "Bo")
        await bo.press("Ready")
        await host.until(lambda: host.room.seats[1] and host.room.seats[1].ready)
        await host.request(RoomStart())
        await asyncio.gather(scripted_match.reach_prep(host), bo.take_position())
        await host.request(Ready())
        await bo.reach("COMBAT")
        await asyncio.sleep(1)
        await server.stop(kill=True)
        await asyncio.sleep(14)
        await server.start()
        given = {}
        while len(given) < 2:
            verdict = await next_of(verdicts)
            given[verdict["seat"]] = verdict["verdict"]
    assert given == {0: "verified", 1: "verified"}

"""Each control of the player's page, against a real server."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from referee.client import connect
from referee.protocol.room import RoomJoin, RoomReady
from rules.match.intents import InfoReady, PickBand, SkipBand
from tests.referee.web.browsing import PHONE
from tests.referee.web.playing import Person

MARKUP = "<img src=x onerror=a()>"


async def test_a_prep_with_every_kind_of_piece(visitors, stocked_server):
    ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
    page = ada.page
    await ada.start_workshop()
    await ada.press("Take Captain")
    await expect(ada.details).to_contain_text(re.compile(r"12 enemies.*Grunt.*×12"))  # noqa: RUF001

    await ada.held("Keeper").click()
    await ada.tile(2, 4).click()
    await ada.held("Turret").drag_to(ada.tile(3, 4))
    await expect(ada.tile(3, 4)).to_contain_text("Turret")
    for name in ("Sword", "Shield", "Helm"):
        await ada.held(name).drag_to(ada.tile(2, 4))
    await ada.button("Replace Shield", exact=False).click()
    await expect(ada.details).to_contain_text(re.compile(r"Health1000.*Sword.*Helm"))
    await expect(ada.details).not_to_contain_text("Shield")

    await ada.held("Horn").click()
    await ada.tile(1, 5).click()
    await ada.press("Cast")
    await ada.button("Mule Drill", exact=False).click()
    await expect(ada.details).to_contain_text("13 enemies")

    await ada.held("Pebble").click()
    await ada.press("Destroy")
    await expect(ada.held("Pebble")).to_be_hidden()
    await ada.held("Captain").drag_to(page.get_by_role("region", name="Shop"))
    await expect(page.get_by_label("Funds")).to_have_text("21")
    await use_the_keyboard(ada)


async def use_the_keyboard(ada):
    keys = ada.page.keyboard
    await ada.held("Turret").focus()
    await keys.press("Enter")
    await keys.press("ArrowUp")
    await expect(ada.page.locator(".cell.allowed").first).to_be_focused()
    await keys.press("Escape")

    await ada.tile(2, 4).focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        await keys.press(key)
    await expect(ada.tile(2, 5)).to_contain_text("Keeper")
    await keys.press("r")
    await expect(ada.button("Keeper, facing down", exact=False)).to_be_visible()
    await expect(ada.page.locator(".cell.covered")).to_have_count(2)
    await expect(ada.tile(3, 5)).to_have_class(re.compile("covered"))

    for key in "dlf":  # for 1, 5 and nothing
        await keys.press(key)
    await expect(ada.button("Freeze")).to_have_attribute("aria-pressed", "true")
    await expect(ada.page.get_by_label("Funds")).to_have_text("15")


async def test_a_room_from_its_lobby_to_a_teammates_board(visitors, stocked_server):
    ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
    await ada.press("Create a co-op room")
    await ada.button("Add a bot").press("Enter")
    remover = ada.button("Remove Bot", exact=False)
    await expect(remover).to_be_visible()
    await expect(remover).not_to_be_focused()
    await remover.click()
    eve = await Person.arrive(await visitors.page(PHONE), await ada.invite_link(), MARKUP)
    await eve.press("Watch instead")
    await expect(ada.page.get_by_text("Watching:")).to_be_visible()
    await eve.press("Take a seat", "Ready")
    await expect(ada.page.locator(".seat").nth(1)).to_contain_text(MARKUP)

    await ada.press("Start match", "Reroll the opening")
    await eve.press("Agree", "Emotes", "Hello")
    await expect(ada.page.locator(".bubble")).to_have_text("Hello")
    await expect(ada.button("Reroll the opening")).to_be_visible()
    await asyncio.gather(ada.open_match(), eve.press("Autoplay"))
    await ada.page.locator(".draft .card:enabled").first.click()
    await ada.reach("PREP", 1)
    await ada.button(MARKUP, exact=False).click()
    await expect(ada.prompt).to_have_text(f"This is {MARKUP}'s board.")
    await expect(ada.page.locator(".cell .token").first).to_be_visible()
    await expect(ada.details).not_to_contain_text("Next wave")
    await expect(ada.page.locator(".side")).not_to_contain_text("Effects")
    assert await ada.page.locator("img").count() == 0

    await eve.press("Menu", "Leave the match", "Leave")
    await eve.page.get_by_label("Room code").fill(next(iter(stocked_server.node.directory.rooms)).lower())
    await eve.press("Watch")
    await expect(eve.prompt).to_have_text("This is Ada's board.")
    await ada.press("Menu", f"Remove {MARKUP}", "Remove")
    await expect(eve.page.get_by_text("The host removed you")).to_be_visible()


async def test_a_loadout_changes_in_the_briefing_and_a_band_turn_is_passed(visitors, stocked_server):
    async with connect(stocked_server.url, "Bo") as bo:
        ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
        await ada.press("Create a co-op room")
        await bo.request(RoomJoin(code=(await ada.invite_link()).rpartition("=")[2]))
        await bo.request(RoomReady())
        await ada.press("Start match")
        await ada.reach("INFO_CHECK")
        await ada.press("Loadout")
        lunge = ada.button("Lunge", exact=False)
        await lunge.click()
        await expect(lunge).to_have_attribute("aria-pressed", "true")
        await ada.page.reload()
        await ada.press("Loadout")
        await expect(lunge).to_have_attribute("aria-pressed", "true")
        await ada.press("Done", "Ready")

        await bo.request(InfoReady())
        if (await bo.until(lambda: bo.public.draft)).turn == bo.player_id:
            await bo.request(SkipBand())
        await ada.press("Pick later")
        await expect(ada.prompt).to_contain_text("Bo is choosing")
        await bo.request(PickBand(bo.public.draft.options[0]))
        await ada.pick_band()
        await ada.reach("SP_DRAFT")


async def test_a_loadout_is_edited_exported_imported_and_remembered(visitors, stocked_server, tmp_path):
    ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
    page, lunge = ada.page, ada.button("Lunge", exact=False)
    await ada.press("Play solo", "Loadout")
    await lunge.click()
    async with page.expect_download() as saving:
        await ada.press("Export")
    text = (await (await saving.value).path()).read_text()
    assert json.loads(text)["entries"] == {"guard": {"skill": 1}}

    await ada.press("Reset", "Cancel")
    await expect(lunge).to_have_attribute("aria-pressed", "true")
    await ada.press("Reset", "Reset everything")
    await expect(lunge).to_have_attribute("aria-pressed", "false")
    async with page.expect_download() as saving:
        await ada.press("Export")
    await page.get_by_label("Import").set_input_files(await (await saving.value).path())
    await expect(page.get_by_role("dialog")).to_contain_text("Imported 0 settings.")
    saved = tmp_path / "saved.json"
    saved.write_text("[1]")
    await page.get_by_label("Import").set_input_files(saved)
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text(
        "Not a loadout file: it holds some other kind of data."
    )
    saved.write_text(text, "utf-8-sig", newline="\r\n")
    await page.get_by_label("Import").set_input_files(saved)
    await expect(lunge).to_have_attribute("aria-pressed", "true")

    await page.get_by_label("Field the stand-in").click()
    await ada.press("Custom operator")
    await page.get_by_label("Who fills this slot").select_option("Hero, guard")
    await expect(ada.button("Hero")).to_be_visible()
    await ada.press("Custom operator")
    await page.get_by_label("Who fills this slot").select_option("Hero, guard")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text(
        "Hero already fills another slot."
    )
    await expect(page.get_by_label("Who fills this slot")).to_have_value("0")
    await ada.press("Done", "Leave", "Play solo", "Loadout")
    await expect(ada.button("Hero")).to_be_visible()
    await expect(ada.button("Recruit")).to_be_visible()


@pytest.mark.parametrize("lost", ["request", "answer"])
async def test_a_request_is_applied_once_across_a_lost_connection(visitors, stocked_server, lost):
    sockets = []

    def relay(near):
        far = near.connect_to_server()
        sockets.append(near)

        async def cut_at_the_first_bot(text):
            is_cut = len(sockets) == 1 and json.loads(text)["t"] == "room.addBot"
            if is_cut:
                far.on_message(lambda _: near.close())
            if is_cut and lost == "request":
                await near.close()
            else:
                far.send(text)

        near.on_message(cut_at_the_first_bot)

    page = await visitors.page()
    await page.route_web_socket("**/ws", relay)
    ada = await Person.arrive(page, stocked_server.url, "Ada")
    await ada.press("Create a co-op room", "Add a bot")
    await expect(ada.button("Remove Bot", exact=False)).to_be_visible()
    await ada.press("Hard")
    await expect(ada.button("Hard")).to_have_attribute("aria-pressed", "true")
    assert (len(sockets), await page.locator(".seat.open").count()) == (2, 2)


async def test_a_bad_name_is_explained_and_a_second_tab_takes_the_seat(visitors, stocked_server):
    ada = await Person.arrive(await visitors.page(), stocked_server.url, "x" * 25)
    await expect(ada.page.locator("form").get_by_role("alert")).to_contain_text("24")
    await ada.page.get_by_label("Your name").fill("Ada")
    await ada.press("Play", "Create a co-op room")
    link = await ada.invite_link()

    second = Person(await ada.page.context.new_page())
    await second.page.goto(stocked_server.url)
    assert await second.invite_link() == link
    await ada.press("Play here")
    await expect(second.page.get_by_text("You are playing in another tab")).to_be_visible()
    await second.page.keyboard.press("Escape")
    await ada.press("Add a bot")
    await expect(ada.button("Remove Bot", exact=False)).to_be_visible()
    await expect(second.button("Play here")).to_be_visible()

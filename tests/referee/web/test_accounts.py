"""Other devices, replays and records, in a real browser."""

import asyncio
import json
import os
import re
from pathlib import Path

from playwright.async_api import expect

from referee.audit.batch import audit_target
from referee.audit.trust import Trust
from referee.client.testing import local_server
from rules.api import Act
from rules.match.intents import Autoplay, Leave
from storage.matches import all_match_ids
from tests.referee.api.accounts.helpers import audit_all, serving
from tests.referee.web.browsing import DESKTOP, MISFITS, UPRIGHT
from tests.referee.web.playing import Person, scripted_pack
from tools.recording import Recording, player_token

PICTURES = os.environ.get("REFEREE_SCREENSHOTS")  # a folder


async def fits(person, name):
    assert await person.page.evaluate(MISFITS) == []
    if PICTURES:
        await person.page.screenshot(path=Path(PICTURES) / f"{name}-{person.page.viewport_size['width']}.png")


def shown(person, name):
    return person.page.get_by_role("status", name=name, exact=True)


async def signed_in(visitors, url, token, device):
    page = await visitors.page(device)
    await page.add_init_script(f"localStorage.token = '{token}'")
    await page.goto(url)
    return Person(page)


async def test_a_player_moves_to_a_phone_in_a_match_and_it_is_proven_theirs(
    visitors, kernel, resources, tmp_path
):
    async with local_server(
        kernel, pack=scripted_pack(tmp_path / "pack"), time_scale=15, trusted_proxies=("127.0.0.1",)
    ) as server:
        url = server.url.replace("127.0.0.1", "lan.test")
        desk = await Person.arrive(await visitors.page(), url, "Ada")
        await desk.start_solo()
        await desk.post_archer()
        await desk.press("Menu", "Move to another device")
        code = await shown(desk, "Code").inner_text()
        await expect(desk.page.get_by_role("img", name="QR code")).to_be_visible()
        await fits(desk, "offer")

        phone = Person(await visitors.page(UPRIGHT))
        await phone.page.goto(f"{url}/#device={code}")
        await expect(shown(desk, "Check")).to_have_text(await shown(phone, "Check").inner_text())
        await fits(phone, "check")
        await fits(desk, "check")
        await desk.press("It is the same")
        await phone.press("It is the same")
        await expect(phone.tile(2, 3)).to_contain_text("Archer")
        await expect(
            desk.page.get_by_text("You are playing in another tab or on another device")
        ).to_be_visible()
        await desk.page.wait_for_function("() => localStorage.endorsement")

        await phone.press("Ready")
        await phone.reach("PREP", 2)
        await phone.press("Menu", "Leave the match", "Leave", "Continue")
        with server.node.admin.database.read() as db:
            [match] = all_match_ids(db)
        report = await asyncio.to_thread(audit_target, match, server.node.admin.database, resources, Trust())
        assert report.ok
        assert report.signed[0].signed == 1  # the phone's Ready; the desk had signed nothing yet

        await desk.press("Play here")
        await expect(phone.button("Play here")).to_be_visible()
        await phone.press("Play here", "Devices")
        await expect(phone.page.get_by_role("list", name="Devices").get_by_role("listitem")).to_have_count(2)
        await fits(phone, "devices")
        await phone.press("Remove")
        await phone.page.get_by_role("dialog", name="Remove").get_by_role("button", name="Remove").click()
        await expect(phone.page.get_by_role("list", name="Devices").get_by_role("listitem")).to_have_count(1)
        await desk.press("Play here")
        await expect(desk.page.get_by_role("alert").first).to_contain_text("signed out")


async def test_a_player_outlives_cleared_storage_and_cookies_and_then_erases_themselves(
    visitors, stocked_server
):
    page = await visitors.page(UPRIGHT)
    async with page.expect_response("**/browser/remember"):
        ada = await Person.arrive(page, stocked_server.url, "Ada")
    await page.evaluate("localStorage.clear()")  # as Safari does after a week
    await page.reload()
    await expect(ada.button("Ada")).to_be_visible()
    await fits(ada, "home")
    await ada.press("Devices", "Make a recovery code")
    code = await shown(ada, "Recovery code").inner_text()
    await fits(ada, "recovery")

    await page.context.clear_cookies()
    await page.evaluate("localStorage.clear()")
    await page.reload()
    await expect(ada.button("Play")).to_be_visible()
    await fits(ada, "first")
    await ada.press("I have played before")
    for typed, answer in ((code[:-1], "23 characters"), (code[::-1], "No player has this recovery code")):
        await page.get_by_label("Device or recovery code").fill(typed)
        await ada.press("Continue")
        await expect(page.get_by_role("dialog")).to_contain_text(answer)
    await page.get_by_label("Device or recovery code").fill(code.lower())
    await page.keyboard.press("Enter")
    await ada.press("Devices")
    async with page.expect_download() as saved:
        await ada.press("Download")
    data = json.loads(await asyncio.to_thread((await (await saved.value).path()).read_text))
    assert (data["name"], len(data["devices"]["devices"])) == ("Ada", 2)

    await ada.press("Erase", "Erase for good")
    await expect(page.get_by_text("Your data is erased.")).to_be_visible()
    await expect(page.get_by_label("Your name")).to_have_value("")


async def test_a_match_is_watched_disputed_and_shared(visitors, recorder):
    Recording(recorder).rounds(2).seal()
    async with serving(recorder) as site:
        ada = await signed_in(visitors, site.server.url, player_token(0), DESKTOP)
        page = ada.page
        await ada.press("Past matches")
        await page.locator(".past").click()
        await page.get_by_role("link", name="Watch again").click()
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        await page.reload()
        await ada.press("Later round")
        await page.get_by_role("slider", name="Tick").fill("300")
        await expect(page.locator(".viewer time")).to_contain_text("tick 300")
        assert (await page.locator("canvas.battle").bounding_box())["width"] > 600
        await fits(ada, "battle")
        await ada.press("Dispute this moment")
        await expect(page.get_by_label("Note for the auditor")).to_have_value("At 0:10 (tick 300): ")
        await ada.press("File dispute", "Done")
        [dispute] = (await site.get("/api/me/disputes", authorization=f"Bearer {player_token(0)}")).json()
        assert dispute["filing"]["battleId"].endswith("-2-n0")
        await ada.press("Your shop", "Later move")
        await fits(ada, "shop")
        await ada.press("Make a link")

        guest = Person(await visitors.page(UPRIGHT))
        await guest.page.goto(await page.get_by_label("Replay link").input_value())
        await guest.press("Bo", "Play")
        await expect(guest.page.get_by_role("slider", name="Tick")).not_to_have_value("0")
        await guest.press("Pause")
        assert (await guest.page.locator("canvas.battle").bounding_box())["width"] > 300
        await fits(guest, "battle")
        await guest.press("Boards")
        await expect(
            guest.page.get_by_role("region", name="Bo's board").get_by_role("listitem").first
        ).to_be_visible()
        await fits(guest, "boards")
        await guest.button("s shop", exact=False).click()
        await guest.press("Later move")
        await expect(guest.page.get_by_role("list", name="Shop, level 1")).to_contain_text("Bought")
        await fits(guest, "shop")
        await expect(guest.page.locator("main")).not_to_contain_text(re.compile("Dispute|tick 300"))

        assert sockets == []  # one would take the seat from a tab that is playing
        await ada.press("Revoke")
        await expect(ada.button("Make a link")).to_be_visible()
        await guest.page.reload()
        await expect(guest.page.get_by_text("no longer shared")).to_be_visible()


async def test_a_player_lists_themselves_and_anyone_opens_their_record(visitors, recorder, resources):
    played = Recording(recorder).rounds(1)
    played.apply(Act(0, Autoplay(on=True)))
    played.rounds(2)
    for seat in (0, 1):
        played.apply(Act(seat, Leave()))
    played.play().seal()
    async with serving(recorder) as site:
        await audit_all(site, resources)
        ada = await signed_in(visitors, site.server.url, player_token(0), DESKTOP)
        await ada.press("Records")
        await expect(ada.page.get_by_text("Nobody is listed yet.")).to_be_visible()
        await ada.page.get_by_role("link", name="Your profile").click()
        await ada.press("List me")
        await expect(ada.button("Unlist me")).to_be_visible()
        await fits(ada, "profile")

        guest = Person(await visitors.page(UPRIGHT))
        await guest.page.goto(site.server.url)
        await guest.page.get_by_role("link", name="Records").click()
        row = guest.page.get_by_role("list", name="Leaderboard").get_by_role("listitem")
        await expect(row).to_contain_text(re.compile("Ada.*2 rounds.*Autoplay in 1 round"))
        await fits(guest, "records")
        await row.get_by_role("link", name="Ada").click()
        await expect(guest.page.get_by_role("list", name="Best")).to_contain_text("won 0 of 1")
        await fits(guest, "profile")
        await guest.page.get_by_role("link", name="Replay").first.click()
        await expect(guest.page.get_by_role("heading", level=1)).to_have_text("Ada, Player 2")
        await expect(guest.page.get_by_role("slider", name="Tick")).to_be_visible()

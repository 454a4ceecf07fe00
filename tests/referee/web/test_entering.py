"""Getting onto the server, and into a room."""

from playwright.async_api import expect

from referee.client import connect
from referee.client.testing import local_server
from referee.protocol.room import RoomCreate
from storage.players import create_invite
from tests.referee.web.browsing import BLOCK_STORAGE
from tests.referee.web.playing import Person


async def test_with_storage_blocked_and_a_failed_download_a_player_gets_in_and_stays(
    visitors, stocked_server
):
    page = await visitors.page()
    await page.add_init_script(BLOCK_STORAGE)
    await page.route("**/pack/*", lambda route: route.fulfill(status=502), times=1)
    ada = await Person.arrive(page, stocked_server.url, "Ada")
    await expect(page.get_by_text("The game's content could not be loaded")).to_be_visible()
    await expect(page.get_by_text("only until you close this tab")).to_be_visible()
    await ada.press("Create a co-op room")
    link = await ada.invite_link()
    await page.reload()
    assert await ada.invite_link() == link


async def test_a_code_is_taken_however_it_comes_and_a_link_asks_before_it_unseats(visitors, stocked_server):
    async with connect(stocked_server.url, "Bo") as bo:
        await bo.request(RoomCreate())
        code, link = bo.room.code, f"{stocked_server.url}/#room={bo.room.code}"
        ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
        page, shown = ada.page, ada.page.locator(".room-code")
        for typed in (f" {code[:3].lower()} {code[3:]}", f"Join me: {link}."):
            await page.get_by_label("Room code").fill(typed)
            await ada.button("Join").dblclick()
            await expect(shown).to_have_text(code)
            await ada.button("Ready").dblclick(delay=60)
            await expect(ada.button("Not ready")).to_be_enabled()
            await ada.button("Leave").dblclick()
            await expect(ada.button("Play solo")).to_be_visible()
            await expect(page.locator(".toasts p")).to_have_count(0)

        await ada.press("Play solo")
        await expect(shown).to_be_visible()
        await page.goto(link)
        await ada.press("Cancel", "Leave", "Play solo")
        await expect(page.locator(".lobby h1")).to_contain_text("Solo")
        await page.goto(link)
        await ada.press("Leave and join")
        await expect(shown).to_have_text(code)


async def test_an_invite_is_typed_and_the_rooms_link_then_admits_a_friend(visitors, kernel):
    async with local_server(kernel, invite_only=True) as server:
        _, code = await server.node.commits.write(lambda db: create_invite(db, "first", 0))
        ada = await Person.arrive(await visitors.page(), server.url, "Ada")
        for typed, refusal in (("wrong", "needs an invite"), (f" {code} ", "unknown")):
            await expect(ada.page.locator("form").get_by_role("alert")).to_contain_text(refusal)
            await ada.page.get_by_label("Invite code").fill(typed)
            await ada.press("Play")
        await ada.press("Create a co-op room")
        bo = await Person.arrive(await visitors.page(), await ada.invite_link(), "Bo")
        await expect(ada.page.locator(".seat").nth(1)).to_contain_text("Bo")
        assert "invite" not in bo.page.url

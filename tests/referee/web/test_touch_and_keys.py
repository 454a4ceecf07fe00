"""A prep by finger on small screens, and by keyboard alone."""

import pytest
from playwright.async_api import expect

from tests.referee.web.browsing import MISFITS, SMALL_SIDEWAYS, UPRIGHT, in_reach
from tests.referee.web.playing import Person


@pytest.mark.parametrize("device", [UPRIGHT, SMALL_SIDEWAYS], ids=["upright", "sideways"])
async def test_every_action_is_in_reach_of_a_finger(visitors, stocked_server, device):
    ada = await Person.arrive(await visitors.page(device), stocked_server.url, "Ada")
    page, funds = ada.page, ada.page.get_by_label("Funds")

    async def tap(control):
        await expect(control).to_be_enabled()
        assert await in_reach(control), control
        assert await page.evaluate(MISFITS) == []
        await control.tap()

    await ada.start_workshop()
    await tap(ada.button("Take Captain"))
    await tap(ada.button("Take"))
    await tap(ada.held("Keeper"))
    await tap(ada.tile(2, 4))
    await tap(ada.button("Face up"))
    await expect(ada.button("Keeper, facing up", exact=False)).to_be_visible()
    await ada.tile(2, 5).tap(position={"x": 3, "y": 10})  # where an arrow would lie
    await expect(ada.tile(2, 5)).to_contain_text("Keeper")
    await tap(ada.held("Captain"))
    await tap(ada.button("Sell"))
    await expect(funds).to_have_text("21")

    ware = page.locator("button.ware").first
    await tap(ware)
    await tap(ada.button("Refresh", exact=False))
    await expect(funds).to_have_text("20")
    await tap(ware)
    await expect(ware).to_have_attribute("aria-pressed", "true")
    await expect(funds).to_have_text("20")

    await tap(ada.button("Close details"))
    await tap(ada.held("Horn"))
    await tap(ada.tile(1, 5))
    await tap(ada.button("Cast"))
    await tap(ada.button("Mule Drill", exact=False))


async def test_the_keyboard_keeps_its_place(visitors, stocked_server):
    ada = await Person.arrive(await visitors.page(), stocked_server.url, "Ada")
    page, keys = ada.page, ada.page.keyboard
    await ada.start_workshop()
    await ada.button("Take Captain").press("Enter")
    wares = page.get_by_role("region", name="Shop").locator("button.ware")
    await expect(wares.nth(1).locator("kbd")).to_have_text("2")
    await wares.first.press("Enter")
    await expect(wares.first).to_have_text("Sold")
    await expect(wares.first).to_be_focused()

    await ada.held("Keeper").press("Enter")
    await expect(ada.button("Close details")).to_be_visible()
    await keys.press("Escape")
    await expect(ada.button("Close details")).to_be_hidden()

    await ada.held("Horn").press("Enter")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        await keys.press(key)
    await ada.button("Cast").press("Enter")
    await expect(ada.held("Horn")).to_be_hidden()
    await expect(ada.tile(1, 2)).to_be_focused()
    await ada.button("Mule Drill", exact=False).press("Enter")
    await expect(ada.details).to_contain_text("13 enemies")
    assert await page.evaluate("document.activeElement !== document.body")

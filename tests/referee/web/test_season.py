"""The imported season in a browser."""

from playwright.async_api import expect

from referee.client.testing import local_server
from tests.referee.web.browsing import heard
from tests.referee.web.playing import Person

WHOLE_MATCH_MS = 180_000


async def test_a_solo_match_is_played_to_its_result(visitors, kernel, official_folder):
    async with local_server(kernel, pack=official_folder, time_scale=30, seed=1) as server:
        page = await visitors.page()
        verdicts = heard(page, "b.verdict")
        ada = await Person.arrive(page, server.url, "Ada")
        await ada.start_solo()
        await ada.press("Autoplay")
        receipt = page.get_by_role("region", name="Receipt").locator("[data-verdict]")
        await expect(receipt).to_contain_text("Verified", timeout=WHOLE_MATCH_MS)
    given = [verdicts.get_nowait()["verdict"] for _ in range(verdicts.qsize())]
    assert len(given) >= 9  # the shortest solo match
    assert set(given) == {"verified"}

import shutil

import pytest
from playwright.async_api import async_playwright

from referee.client.testing import local_server
from tests.referee.web.browsing import QUIET_FLAGS, Visitors
from tests.referee.web.playing import stocked_pack


@pytest.fixture
async def visitors():
    """Opens pages in the system's Chromium. The test fails if one of them throws or breaks its policy."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs Chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)
        visitors = Visitors(browser)
        yield visitors
        await browser.close()
    assert visitors.faults == []


@pytest.fixture
async def stocked_server(kernel, tmp_path):
    """A server whose first prep has a piece of every kind."""
    async with local_server(kernel, pack=stocked_pack(tmp_path / "pack"), time_scale=10) as server:
        yield server

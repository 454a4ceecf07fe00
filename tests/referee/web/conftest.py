import shutil

import pytest
from playwright.async_api import async_playwright

from tests.referee.web.browsing import QUIET_FLAGS, Visitors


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

import shutil

import pytest

from referee.client.testing import local_server
from tests.referee.web.firefox import firefox
from tests.referee.web.playing import scripted_pack

ENTER = "\ue007"


async def test_a_whole_match_in_firefox(kernel, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox on PATH")
    async with (
        local_server(kernel, pack=scripted_pack(tmp_path / "pack"), time_scale=10) as server,
        firefox(program, tmp_path / "profile") as browser,
    ):
        await browser.open(server.url)
        await browser.click("input[name=name]")
        await browser.type("Ada" + ENTER)
        for label in ("Play solo", "Start match", "Ready"):
            await browser.click("button", label)
        await browser.click(".card:enabled")
        await browser.click("button:enabled", "Take ")
        await browser.find(".top[data-phase=PREP]")
        await browser.click("button.ware", "Archer")
        await browser.drag(".slot:has(.token)", '.cell[aria-label$="row 2, column 3"]')
        await browser.find(".cell", "Archer")
        await browser.click("button", "Ready")
        await browser.find("canvas.battle")
        await browser.find('.top[data-phase=PREP][data-round="2"]')
        await browser.type("g")
        await browser.find(".outcome", "Victory")
        await browser.find("[data-verdict]", "Verified ×2")  # noqa: RUF001
        await browser.find("[aria-label=Checks]", "and they hold")
    assert browser.errors == []

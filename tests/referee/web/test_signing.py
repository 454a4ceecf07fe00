"""The page signs what its player does, and checks the server."""

import asyncio
import json
import sys

from playwright.async_api import expect

from referee.client.testing import local_server
from storage.logs import read_log
from tests.referee.web.browsing import BLOCK_STORAGE, Line, heard, next_of
from tests.referee.web.playing import Person, scripted_pack


async def saved(person, button, path):
    async with person.page.expect_download() as saving:
        await person.button(button, exact=False).click()
    await (await saving.value).save_as(path)
    return path


async def audit(*arguments):
    command = sys.executable, "-c", "from referee.cli import main; main()", "audit", "--json", *arguments
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    return json.loads((await process.communicate())[0])


async def test_on_plain_http_with_storage_blocked_every_move_is_signed_across_a_reload(
    visitors, kernel, tmp_path
):
    pack = scripted_pack(tmp_path / "pack")
    async with local_server(kernel, pack=pack, time_scale=15, trusted_proxies=("127.0.0.1",)) as server:
        page = await visitors.page()
        await page.add_init_script(BLOCK_STORAGE)
        seals = heard(page, "m.receipt")
        ada = await Person.arrive(page, f"http://lan.test:{server.port}", "Ada")
        assert await page.evaluate("[isSecureContext, !!crypto.subtle]") == [False, False]
        await ada.start_solo()
        await ada.post_archer()
        await page.reload()
        await ada.press("Ready")
        await ada.reach("PREP", 2)
        await ada.press("Ready")
        await expect(page.get_by_label("Checks")).to_contain_text("checked the seed, the seal and")
        seal = await next_of(seals)
        log = await server.node.admin.read(lambda db: read_log(db, seal["receipt"]["statement"]["match"]))
        # The server logs a signature only if it holds.
        reports = [record.body for record in log if record.kind == "report"]
        assert (seal["nonces"] != [None], [b"signature" in each for each in reports]) == (True, [True, True])
        receipts = await saved(ada, "Receipts", tmp_path / "receipts.json")
        export = await saved(ada, "Match file", tmp_path / "match")
    [report] = await audit(export, "--receipt", receipts)
    [seat] = report["signed"]
    # Ready in the briefing, a band looked at and taken, a purchase, a move, and Ready twice.
    assert (report["outcome"], seat["signed"]) == ("verified", 7)


async def test_a_swapped_move_is_told_and_a_change_of_device_accuses_nobody(visitors, kernel, tmp_path):
    async with local_server(kernel, pack=scripted_pack(tmp_path / "pack", rounds=2), time_scale=20) as server:
        first = await Person.arrive(await visitors.page(), server.url, "Ada")
        await first.start_solo()
        await first.post_archer()
        token, page = await first.page.evaluate("localStorage.token"), await visitors.page()
        line = await Line.of(page)
        await page.add_init_script(f"localStorage.token = {json.dumps(token)}")
        await page.goto(server.url)
        second = Person(page)
        await second.press("Ready")
        await second.reach("PREP", 2)
        await expect(page.get_by_role("dialog")).to_be_hidden()

        line.doctor_request = lambda frame: frame | {"slot": 1} if frame["t"] == "g.buy" else frame
        await second.button("Buy Archer", exact=False).click()
        await second.press("Ready")
        await expect(page.get_by_role("dialog")).to_contain_text(
            "changes a move that the server accepted from you"
        )
        await page.reload()
        receipts = await saved(second, "Save the receipts", tmp_path / "receipts.json")
    assert [each["statement"]["round"] for each in json.loads(receipts.read_text())][:4] == [0, 1, 2, 3]

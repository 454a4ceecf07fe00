"""The auditor's console, in a real browser."""

import asyncio
import os
import re
import signal
import sys
from datetime import datetime
from pathlib import Path

import httpx
import pytest
from playwright.async_api import expect

from referee.admin.auditors import AddAuditor, RevokeAuditor
from referee.client.testing import boosted, doctoring, local_server, only
from rules.loading.load import load_pack
from tests.referee.authority import scripted_match
from tests.referee.web.browsing import PHONE
from tests.referee.web.judging import Auditor
from tests.referee.web.playing import Person, scripted_pack
from tools.recording import Recorder, Recording, player_token

HOSTILE = "<img src=x onerror=alert(1)>"


async def test_a_player_disputes_a_battle_and_an_auditor_replays_it_and_rules(visitors, kernel, tmp_path):
    async with local_server(kernel, pack=scripted_pack(tmp_path / "pack"), time_scale=16) as server:
        ada = await Person.arrive(await visitors.page(), server.url, "Ada")
        await ada.start_solo()
        await ada.post_archer()
        await ada.press("Ready")
        await ada.reach("PREP", 2)
        await ada.press("Menu", "Dispute")
        await ada.page.get_by_role("combobox", name="Round", exact=True).select_option("1")
        await ada.page.get_by_label("Leaks").fill("3")
        await ada.page.get_by_label("Note for the auditor").fill(HOSTILE)
        await ada.press("File dispute", "Done")

        judge = await Auditor.visit(visitors, f"{server.url}/audit")
        page = judge.page
        await judge.sign_in(await AddAuditor("Judge").run(server.node.admin))
        await judge.follow("Disputes", "Battle of round 1")
        await judge.sees("Complaint", "Ada", HOSTILE, "The replay contradicts the player")
        await expect(page.get_by_role("row", name="Leaks").get_by_role("cell")).to_have_text(
            ["Leaks", "0", "3"]
        )
        await judge.sees("Evidence", "Every logged report equals the re-run")

        slider = page.get_by_role("slider", name="Tick")
        await slider.fill("100")
        await page.keyboard.press("l")
        await page.keyboard.press(",")
        await judge.is_at(129)
        await page.locator("canvas.battle").press("ArrowRight")
        await judge.sees("Unit", "Archer", "Health 1000 / 1000")
        end = int(await slider.get_attribute("max"))
        await slider.fill(str(end - 60))
        await page.get_by_label("Speed").select_option("8")
        await judge.press("Play")
        await judge.is_at(end)

        await judge.rule("Uphold", "At first sight")
        await expect(page.get_by_role("status")).to_have_text("Upheld")
        await judge.rule("Reject", "Nothing leaked")
        await expect(page.get_by_role("status")).to_have_text("Rejected")
        await page.reload()
        rulings = page.locator(".ruling")
        await expect(rulings.locator("blockquote")).to_have_text(["Nothing leaked", "At first sight"])
        await expect(rulings.last).to_contain_text(re.compile("Judge.*superseded.*Signed with the key"))

        await judge.follow("This round in the match")
        await judge.sees("Timeline", "Ada bought Archer", "Ada placed Archer on tile (11, 4)")
        await judge.sees("Audit", "The record holds so far")
        await judge.follow("Disputes")
        await expect(page.get_by_text("There are no open disputes.")).to_be_visible()


@pytest.fixture
async def archive(kernel, tmp_path):
    """A server that holds 26 matches: one a day in January 2024, of which the last has a cheat."""
    pack = load_pack(scripted_match.write_pack(tmp_path / "pack"))
    cheat = {1: only(lambda start: start.round == 1, doctoring(boosted))}
    days = [int(1000 * datetime(2024, 1, day, 12).timestamp()) for day in range(1, 27)]
    with Recorder(tmp_path / "home", kernel, pack=pack) as recorder:
        for day in days[:-1]:
            Recording(recorder, ("Ada",), started=day).seal()
        last = Recording(recorder, ("Ada", HOSTILE), cheats=cheat, started=days[-1]).rounds(1).seal()
    async with local_server(kernel, home=tmp_path / "home") as server:
        yield server, await AddAuditor("Judge").run(server.node.admin), last.id


async def test_an_auditor_finds_a_cheat_whose_name_stays_text(visitors, archive):
    server, token, match = archive
    judge = await Auditor.visit(visitors, f"{server.url}/audit#token={token}", PHONE)
    page = judge.page
    rows = page.locator("tbody tr")
    await expect(rows).to_have_count(25)
    await judge.follow("Next page")
    await expect(rows).to_have_text([re.compile("Jan 1, 2024")])

    await page.get_by_label("From").fill("2024-01-03")
    await page.get_by_label("To", exact=True).fill("2024-01-04")
    await judge.press("Search")
    await expect(rows).to_have_text([re.compile("Jan 4, 2024"), re.compile("Jan 3, 2024")])
    await judge.follow("Clear")
    await expect(rows).to_have_count(25)
    await page.get_by_label("Player").fill("a")
    await page.get_by_label("Verdict").select_option("mismatch")
    await judge.press("Search")
    await expect(page.get_by_text("Several players fit")).to_be_visible()
    await page.get_by_role("link", name="Ada").first.click()
    await expect(page.get_by_text("No match fits this search.")).to_be_visible()
    await page.get_by_label("Player").fill("<img")
    await judge.press("Search")
    await judge.follow("Jan 26, 2024")

    await judge.sees("Audit", "The record holds")
    await judge.press("Round 1")
    await judge.sees("Timeline", f"{HOSTILE} bought Archer")
    await judge.sees("Life points", HOSTILE)
    async with page.expect_download() as saving:
        await judge.press("Export")
    assert match in (await saving.value).suggested_filename
    await expect(page.locator("img")).to_have_count(0)

    await judge.follow("See the evidence")
    await judge.sees("Evidence", f"Battle state from {HOSTILE}", "Attack")
    await page.get_by_role("slider", name="Tick").fill("300")
    await judge.press("First divergence")
    await judge.is_at(60)
    await expect(page.locator('[data-series="Claimed, at fault"] circle')).to_have_count(1)
    await expect(page.locator("img")).to_have_count(0)
    await page.goto(f"{page.url.partition('&tick')[0]}&tick=200")
    await judge.is_at(200)
    await page.goto(f"{server.url}/audit#match=nothing")
    await expect(page.get_by_role("alert")).to_contain_text("no match")


async def test_nothing_is_shown_without_a_token_in_force(visitors, archive):
    server, token, match = archive
    judge = await Auditor.visit(visitors, f"{server.url}/audit#match={match}")
    page = judge.page
    await judge.sign_in(player_token(0))
    await expect(page.get_by_role("alert")).to_contain_text("no auditor's token")
    await judge.sign_in(token)
    await judge.sees("Audit", "The record holds")
    await judge.press("Sign out")
    await page.reload()
    await page.get_by_label("Stay signed in").check()
    await judge.sign_in(token)
    await judge.sees("Audit", "The record holds")

    page = await page.context.new_page()
    await page.goto(f"{server.url}/audit")
    await expect(page.locator("tbody tr")).to_have_count(25)
    await RevokeAuditor("Judge").run(server.node.admin)
    await page.get_by_role("link", name="Disputes").click()
    await expect(page.get_by_role("alert")).to_contain_text("revoked")
    await expect(page.get_by_label("Auditor's token")).to_be_visible()
    assert token not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")


async def test_the_demo_ends_in_the_console_on_the_cheat(visitors, kernel, tmp_path):
    home, pack = tmp_path / "home", scripted_match.write_pack(tmp_path / "pack", rounds=3)
    command = [Path(sys.executable).with_name("referee"), "demo", "--open", "--home", home, "--pack", pack]
    pipe = asyncio.subprocess.PIPE
    environment = os.environ | {"BROWSER": "echo opened %s"}
    demo = await asyncio.create_subprocess_exec(*command, env=environment, stdout=pipe, stderr=pipe)
    try:
        async with asyncio.timeout(180):
            await demo.stdout.readuntil(b"opened ")
            address = (await demo.stdout.readline()).decode().strip()
        judge = await Auditor.visit(visitors, address)
        await expect(judge.page.get_by_role("note")).to_contain_text("Cheat, round 2")
        await judge.is_at(60)
        await judge.sees("Unit", "Archer")
        await judge.sees("Evidence", "Attack")
        assert "token" not in judge.page.url and not httpx.URL(address).query
    finally:
        if demo.returncode is None:
            demo.send_signal(signal.SIGINT)
        _, printed = await demo.communicate()
    assert demo.returncode == 0 and address in printed.decode()

    token = address.rpartition("token=")[2]
    assert not any(token.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    async with local_server(kernel, home=home) as server, httpx.AsyncClient(trust_env=False) as http:
        answer = await http.get(f"{server.url}/api/audit/me", headers={"authorization": f"Bearer {token}"})
    assert answer.status_code == 401

"""Running a community from the console, in a real browser."""

import asyncio
import re

import pytest
from msgspec.structs import replace
from playwright.async_api import expect
from sqlalchemy import update

from referee.admin.auditors import AddAuditor
from referee.admin.disputes import Judgement, file_dispute, rule
from referee.admin.listing import DisputeQuery, dispute_page
from referee.admin.roles import Role
from referee.admin.webhooks import AddWebhook
from referee.client import connect
from referee.client.testing import local_server, own_verdict, start_match
from referee.protocol.dispute import Dispute, Subject
from referee.record.disputes import Decision
from rules.pack.settings import GameMode
from storage.logs import pack_log, read_log
from storage.tables import archives, dispute_records
from tests.referee.admin.community import CHEAT
from tests.referee.admin.receiver import receiving
from tests.referee.authority import scripted_match
from tests.referee.cluster.homes import share_key
from tests.referee.server.site import opened_site
from tests.referee.web.browsing import MISFITS, UPRIGHT
from tests.referee.web.judging import Auditor
from tests.referee.web.playing import Person, scripted_pack
from tools.recording import Recording

SECTIONS = "Matches", "Disputes", "Players", "Appeals", "Clients", "Rooms", "Invites", "Log", "Staff"


async def player_at(visitors, url, token):
    page = await visitors.page(UPRIGHT)
    await page.add_init_script(f"localStorage.token = '{token}'")
    await page.goto(url)
    return Person(page)


async def test_a_cheat_is_caught_and_banned_appeals_and_plays_again(visitors, kernel, tmp_path, url):
    """On PostgreSQL the moderator is at one node, and the player at another."""
    db, settings = (
        url.render_as_string(hide_password=False),
        {"pack": scripted_pack(tmp_path / "pack"), "time_scale": 16},
    )
    async with (
        receiving() as receiver,
        opened_site(tmp_path / "home", kernel, db) as here,
        opened_site(tmp_path / "other", kernel, db) as there,
    ):
        await here.start(**settings)
        if url.get_backend_name() == "sqlite":
            there = here
        else:
            share_key(here.home, there.home)
            await there.start(**settings)
        secret = (await AddWebhook(receiver.url).run(here.server.node.admin)).secret
        token = await AddAuditor("Mod", Role.MODERATOR).run(here.server.node.admin)
        async with connect(there.server.ws_url, "Cheat", reporter=CHEAT) as client:
            await start_match([client], mode=GameMode.SOLO)
            await scripted_match.take_position(client)
            await own_verdict(client)
        cheat = await player_at(visitors, there.server.url, client.welcome.token)
        await cheat.reach("PREP", 2)
        await receiver.hears("accusation.made")

        mod = await Auditor.visit(visitors, f"{here.server.url}/audit#token={token}")
        await mod.page.get_by_label("Player").fill(f" {client.player_id.upper()} ")
        await mod.press("Search")
        await mod.sees("Faults", "attack: referee 250, client 751", "referee-python")
        await mod.sees("About", "referee-page")
        await mod.order("Ban", "Tripled attack")
        await mod.sees("Faults", "The ban rests on it")

        await expect(cheat.page.get_by_role("alert").first).to_contain_text("Tripled attack")
        await expect(cheat.page.get_by_role("region", name="Evidence")).to_contain_text(
            "referee 250, client 751"
        )
        assert await cheat.page.evaluate(MISFITS) == []
        await cheat.page.get_by_label("Why should the ban be lifted?").fill("It was a test build")
        await cheat.press("Send appeal")
        await expect(cheat.page.get_by_text("Waiting for a moderator")).to_be_visible()

        await mod.follow("Appeals")
        await expect(mod.page.get_by_role("heading", level=1)).to_have_text("Appeals")
        await mod.follow("Cheat")
        await mod.sees("Appeals", "It was a test build")
        await mod.rule("Uphold", "So it was")
        await mod.sees("Bans", "Lifted")
        await expect(cheat.page.get_by_text("Your appeal was upheld. So it was.")).to_be_visible()
        await cheat.press("Continue")
        await cheat.start_solo()

        await mod.follow("Log")
        acts = ["Mod.*Lifted a ban", "Mod.*Upheld an appeal.*So it was", "Appealed.*It was a test build"]
        acts += ["Mod.*Banned.*Cheat.*Tripled attack", "referee.*Accused", "token.*Mod", "operator.*webhook"]
        await expect(mod.page.locator("tbody tr")).to_have_text([re.compile(each, re.S) for each in acts])
        await receiver.hears("ban.lifted")
        await receiver.hears("appeal.ruled")
        kinds = sorted(each["type"] for each in receiver.verified(secret))
        assert kinds == ["accusation.made", "appeal.filed", "appeal.ruled", "ban.given", "ban.lifted"]

        await mod.follow("Rooms")
        await mod.order("Close", "Closing time")
        await expect(mod.page.get_by_text("No room is open.")).to_be_visible()


@pytest.fixture
async def disputed(community, kernel):
    """A server with an admin's token, and a match in which the second player cheated and disputes it."""
    match = Recording(community.recorder, cheats={1: CHEAT}).rounds(1).seal().id
    community.recorder.database.close()
    async with local_server(kernel, home=community.recorder.home) as server:
        admin = server.node.admin
        filed = await file_dispute(admin, "player1", Dispute(match_id=match, subject=Subject.BATTLE, round=1))
        yield server, await AddAuditor("Judge", Role.ADMIN).run(admin), match, filed.dispute_id


async def test_drafts_conflicts_links_and_signing_out(visitors, disputed):
    server, token, _, dispute = disputed
    site = server.url.replace("127.0.0.1", "lan.test")  # where there is no clipboard
    judge = await Auditor.visit(visitors, f"{site}/audit#dispute={dispute}&token={token}")
    page = judge.page
    await page.get_by_label("Reasons").fill("Half a thought")
    await page.reload()
    await expect(page.get_by_label("Reasons")).to_have_value("Half a thought")
    await rule(server.node.admin, dispute, Judgement(Decision.REJECTED, "Came first"))
    await judge.press("Uphold")
    await judge.sees("Ruling", "Came first", "has ruled on this dispute meanwhile")
    await expect(page.get_by_label("Reasons")).to_have_value("Half a thought")

    await page.get_by_role("slider", name="Tick").fill("123")
    await expect(page).to_have_url(re.compile(r"&tick=123&unit=\d+$"))
    unit = await page.get_by_role("region", name="Unit").inner_text()
    await judge.press("Copy link")
    await page.get_by_label("Reasons").fill("")
    await page.keyboard.press("Control+V")
    link = await page.get_by_label("Reasons").input_value()
    other = Auditor(await page.context.new_page())
    await other.page.goto(link)
    await other.sign_in(token)
    await other.is_at(123)
    await expect(other.page.get_by_role("region", name="Unit")).to_have_text(unit, use_inner_text=True)

    await other.press("Sign out")
    await expect(page.get_by_label("Auditor's token")).to_be_visible()
    await page.reload()
    await expect(page.get_by_label("Auditor's token")).to_be_visible()


async def test_every_page_fits_a_phone_and_damage_is_shown_as_such(visitors, disputed):
    server, token, match, dispute = disputed
    judge = await Auditor.visit(visitors, f"{server.url}/audit#token={token}", UPRIGHT)
    page, admin = judge.page, server.node.admin

    async def fits():
        await expect(page.get_by_text("Loading…")).to_have_count(0)
        assert await page.evaluate(MISFITS) == []
        assert await page.evaluate("document.documentElement.scrollWidth") <= UPRIGHT["viewport"]["width"]

    for pasted, title in (
        (match, "Match in"),
        (dispute, "Dispute:"),
        (f"{match}-1-n1", "Battle"),
        ("player1", "Bo"),
    ):
        await judge.follow("Matches")
        await page.get_by_label("Player", exact=True).fill(pasted)
        await judge.press("Search")
        await expect(page.get_by_role("heading", level=1)).to_contain_text(title)
        await fits()
    await page.get_by_label("only moderators read").fill("Watch this one")
    await judge.press("Add note", "Rename")
    await page.get_by_label("New name").fill("W" * 24)
    await judge.send("Rename", "Rude")
    await judge.sees("Private notes", "Watch this one")
    await judge.order("Invite", "A friend")
    await expect(page.get_by_role("dialog")).to_contain_text("/#invite=")
    await fits()
    await page.keyboard.press("Escape")
    for section in SECTIONS:
        await judge.follow(section)
        await expect(page.get_by_role("heading", level=1)).to_contain_text(section, ignore_case=True)
        await fits()

    log = await admin.read(lambda db: read_log(db, match))
    await admin.write(lambda db: db.execute(update(dispute_records).values(body=b"junk")))
    for seq, shown in ((6, "Timeline"), (0, "As the list of matches has it")):
        log[seq] = replace(log[seq], body=b"\xff" + log[seq].body[1:])
        await admin.write(lambda db: db.execute(update(archives).values(log=pack_log(log))))
        await page.goto(f"{server.url}/audit#match={match}")
        await page.reload()
        await judge.sees("Audit", "The record does not hold", f"record {seq}")
        await judge.sees(shown, "Ada")
        await judge.sees("Disputes", "Damaged")


async def test_a_player_disputes_the_unite_battle_of_their_leaks_and_reads_the_ruling_mid_match(
    visitors, kernel, tmp_path
):
    async with local_server(kernel, pack=scripted_pack(tmp_path / "pack"), time_scale=32) as server:
        async with (
            connect(server.ws_url, "A") as first,
            connect(server.ws_url, "B") as second,
            connect(server.ws_url, "Leaky") as leaky,
        ):
            clients = [first, second, leaky]
            await start_match(clients)
            await asyncio.gather(*map(scripted_match.take_position, clients))
            await scripted_match.view(leaky, lambda public: public.round == 2)
        player = await player_at(visitors, server.url, leaky.welcome.token)
        await player.press("Menu", "Dispute")
        await player.page.get_by_role("combobox", name="Round", exact=True).select_option("1")
        await player.page.get_by_role("combobox", name="Battle", exact=True).select_option(label="Unite")
        await player.press("File dispute", "Done")
        (line,) = await server.node.admin.read(lambda db: dispute_page(db, DisputeQuery()))
        assert line.filing.battle_id.endswith("-1-u")
        await rule(server.node.admin, line.id, Judgement(Decision.REJECTED, "They did get through"))
        await player.press("Menu", "Dispute")
        await expect(player.page.get_by_role("region", name="Your dispute")).to_contain_text(
            "They did get through"
        )

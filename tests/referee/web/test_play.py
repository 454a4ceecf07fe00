"""Whole battles, fought and reported by real browsers."""

import asyncio
import json
from base64 import b64decode, b64encode

import msgspec
import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from referee.client import connect
from referee.client.testing import boosted, local_server, lying, only, start_match
from referee.protocol.battle import hex_digest
from referee.protocol.room import RoomCreate, RoomSpectate, RoomStart
from referee.record.battles import VerifyMode
from rules.match.intents import Ready
from sim.battle import run
from sim.result import BattleResult
from sim.spec import BattleSpec
from sim.start import compress, expand, starting_record
from tests.referee.authority import scripted_match
from tests.referee.web.browsing import PHONE, Line, heard, next_of
from tests.referee.web.playing import Person, scripted_pack

SCALE = 4  # a scripted battle then takes five seconds


@pytest.fixture
def serve(kernel, tmp_path):
    def serve(hidden_core=False, rounds=1, time_scale=SCALE, **settings):
        pack = scripted_pack(tmp_path / "pack", hidden_core, rounds)
        return local_server(kernel, pack=pack, home=tmp_path / "home", time_scale=time_scale, **settings)

    return serve


async def post_archer_by_touch(person):
    """Facing away, so that the whole wave leaks."""
    ware = person.button("Buy Archer", exact=False)
    await ware.tap()
    await expect(person.details).to_contain_text("Tier 1 sniper")
    await ware.tap()
    await person.held("Archer").tap()
    await person.tile(2, 3).tap()
    await person.button("Face left").tap()
    await expect(person.button("Archer, facing left", exact=False)).to_be_visible()


async def test_two_browsers_and_a_bot_play_a_match_and_every_report_is_verified(visitors, serve):
    async with serve() as server, connect(server.url, "Witness", simulate=False) as witness:
        ada = await Person.arrive(await visitors.page(), server.url, "Ada")
        await ada.press("Create a co-op room")
        link = await ada.invite_link()
        bo = await Person.arrive(await visitors.page(PHONE), link, "Bo")
        await witness.request(RoomSpectate(code=link.rpartition("=")[2]))
        await bo.press("Ready")
        await ada.press("Add a bot", "Start match")
        await asyncio.gather(ada.open_match(), bo.open_match())
        await asyncio.gather(ada.reach("PREP", 1), bo.reach("PREP", 1))
        await asyncio.gather(ada.post_archer(), post_archer_by_touch(bo))
        await asyncio.gather(ada.press("Ready"), bo.press("Ready"))

        await expect(ada.page.locator(".fight[data-kind=normal]")).to_contain_text("Defeated")
        await ada.page.reload()
        await expect(bo.prompt).to_contain_text("must stop what got past Bo")
        await asyncio.gather(ada.reach("PREP", 2), bo.reach("PREP", 2))
        await asyncio.gather(ada.press("Ready"), bo.press("Ready"))
        await expect(bo.page.locator(".fight[data-kind=boss]")).to_contain_text("King")

        def reported():
            verdicts = [
                (each.kind, each.seat, each.verdict) for each in witness.verdicts if each.seat is not None
            ]
            return sorted(verdicts) if any(kind == "boss" for kind, *_ in verdicts) else None

        verdicts = await asyncio.wait_for(witness.until(reported), 60)
        assert {verdict for *_, verdict in verdicts} == {"verified"}
        assert [each[:2] for each in verdicts if each[0] != "boss"] == [
            ("normal", 0),
            ("normal", 1),
            ("unite", 0),
        ]
        await check_papers(ada, witness.public.match_id)


async def check_papers(person, match_id):
    page = person.page
    await expect(page.get_by_role("region", name="Receipt").locator("[data-verdict]")).to_contain_text(
        "Verified"
    )
    async with page.expect_download() as saving:
        await person.press("Receipts")
    receipts = json.loads((await (await saving.value).path()).read_text())
    assert {each["statement"]["match"] for each in receipts} == {match_id}
    await expect(page.get_by_label("Checks")).to_contain_text("and they hold")

    await person.press("Dispute")
    await page.get_by_role("combobox", name="Round", exact=True).select_option("1")
    await page.get_by_label("Leaks").fill("3")
    await page.get_by_label("Note for the auditor").fill("<i>Three</i> got through")
    await person.press("File dispute", "Done", "Back to the room", "Past matches")
    await page.locator(".past").click()
    await expect(page.get_by_role("region", name="Your dispute")).to_contain_text("<i>Three</i> got through")


async def join_as_second(page, server, host):
    await host.request(RoomCreate())
    person = await Person.arrive(page, f"{server.url}/#room={host.room.code}", "Bo")
    await person.press("Ready")
    await host.until(lambda: host.room.seats[1] and host.room.seats[1].ready)
    await host.request(RoomStart())
    return person


@pytest.mark.parametrize("verify", VerifyMode)
async def test_a_page_takes_over_from_a_cheat_and_clears_the_hidden_core(visitors, serve, verify):
    page = await visitors.page()
    cheat = only(lambda start: start.kind == "boss", lying(lambda claim, _: replace(claim, tick=10**6)))
    async with (
        serve(hidden_core=True, time_scale=10, verify=verify) as server,
        connect(server.url, "Cheat", reporter=cheat) as host,
    ):
        bo = await join_as_second(page, server, host)
        await asyncio.gather(scripted_match.take_position(host), bo.take_position())
        for round in (2, 3):
            await bo.reach("PREP", round)
            await expect(page.locator(".goal")).to_contain_text("bring down")
            is_right = await page.get_by_text("right half, mirrored").is_visible()
            await asyncio.gather(host.request(Ready()), bo.press("Ready"))
            if round == 2:
                await expect(page.locator(".halves .own")).to_have_text("Your half" + ", mirrored" * is_right)
        await expect(page.locator(".outcome")).to_contain_text("Hidden core cleared")
        honest = "verified" if verify is VerifyMode.REPLAY else "bounded"
        await expect(page.locator("[data-verdict]")).to_have_text([f"{honest.title()} ×3"])  # noqa: RUF001


async def test_a_spectator_chooses_a_player_and_is_kept_on_them(visitors, serve):
    async with (
        serve(rounds=2, time_scale=5) as server,
        connect(server.url, "Ada") as ada,
        connect(server.url, "Bo") as bo,
    ):
        await start_match([ada, bo])
        eve = await Person.arrive(await visitors.page(PHONE), server.url, "Eve")
        await eve.page.get_by_label("Room code").fill(ada.room.code)
        await eve.press("Watch")
        await eve.reach("INFO_CHECK")
        await asyncio.gather(scripted_match.take_position(ada), scripted_match.take_position(bo))
        await expect(eve.prompt).to_have_text("Watching Ada.")
        field = eve.page.get_by_role("navigation", name="Fields").get_by_role("button", name="Bo")
        await field.tap()
        await expect(eve.prompt).to_have_text("Watching Bo.")
        await expect(field).to_have_attribute("aria-pressed", "true")
        await eve.reach("PREP", 2)
        await expect(eve.prompt).to_have_text("This is Bo's board.")
        await asyncio.gather(ada.request(Ready()), bo.request(Ready()))
        await eve.reach("COMBAT", 2)
        await expect(eve.prompt).to_have_text("Watching Bo.")


CUT_SHORT = """async ([start, end]) => {
    const address = new URL("../client/index.js", document.querySelector("script").src);
    const { Api, Reporter } = await import(address);
    return new Promise((done) => {
        const reporter = new Reporter(new Api(location), ({ message }) => {
            if (message.t !== "b.result") return;
            reporter.follow({ t: "offline" });
            done(message);
        });
        reporter.follow(start);
        reporter.follow(end);
    });
}"""


async def test_a_cut_is_reported_as_the_referee_runs_it_wherever_the_page_had_got_to(visitors, serve, kernel):
    page = await visitors.page()
    starts = heard(page, "b.start")
    async with serve() as server:
        ada = await Person.arrive(page, server.url, "Ada")
        await ada.press("Play solo", "Start match")
        await ada.take_position()
        start = await next_of(starts)
        for seconds, cut in [(0, 0), (0, 59), (2, 60), (2, 61), (9, 60), (9, 100), (9, 0), (9, 10**6)]:
            end = {"t": "b.end", "battleId": start["battleId"], "tick": cut}
            claim = await page.evaluate(CUT_SHORT, [start | {"elapsed": seconds, "speed": 0}, end])
            truth = run(kernel.engine, expand(b64decode(start["state"])), cut)
            assert claim["digest"] == hex_digest(truth.checkpoints[-1].digest)
            assert msgspec.convert(claim["result"], BattleResult) == truth.result


async def test_a_paused_battle_outlives_a_server_restart(visitors, serve):
    page = await visitors.page()
    verdicts = heard(page, "b.verdict")
    async with serve(time_scale=1) as server:
        ada = await Person.arrive(page, server.url, "Ada")
        await ada.start_solo()
        await ada.post_archer()
        await ada.press("Ready", "Pause")
        await expect(ada.prompt).to_have_text("Paused.")
        await page.locator("canvas.battle").press("ArrowRight")
        await expect(page.get_by_role("region", name="Unit")).to_contain_text("Archer")
        await page.keyboard.press("Escape")
        await expect(page.get_by_role("region", name="Unit")).to_be_hidden()
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    async with serve(port=int(server.url.rpartition(":")[2])):
        await expect(page.get_by_text("Reconnecting")).to_be_hidden()
        await ada.press("Resume")
        assert (await next_of(verdicts))["verdict"] == "verified"
        await ada.reach("PREP", 2)
        await expect(ada.tile(2, 3)).to_contain_text("Archer")


async def test_a_page_whose_timers_have_stopped_still_reports(visitors, serve):
    """As in a background tab, which a headless browser does not have."""
    page = await visitors.page()
    verdicts = heard(page, "b.verdict")
    async with serve() as server:
        ada = await Person.arrive(page, server.url, "Ada")
        await ada.start_solo()
        await page.evaluate("""() => {
            for (let id = setTimeout(() => {}); id; id--) clearTimeout(id);
            window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
        }""")
        await page.keyboard.press("g")
        await page.get_by_role("button", name="Ready anyway").dispatch_event("click")
        assert (await next_of(verdicts))["verdict"] == "verified"


async def test_a_page_that_was_given_a_doctored_battle_answers_with_evidence(visitors, serve):
    verdicts = asyncio.Queue()

    def doctor(frame):
        if frame["t"] == "b.start":
            record = starting_record(boosted(msgspec.convert(frame["spec"], BattleSpec)))
            frame["state"] = b64encode(compress(record)).decode()
        elif frame["t"] == "b.verdict":
            verdicts.put_nowait(frame)
        return frame

    page = await visitors.page()
    (await Line.of(page)).doctor = doctor
    async with serve() as server:
        ada = await Person.arrive(page, server.url, "Ada")
        await ada.start_solo()
        await ada.post_archer()
        await ada.press("Ready")
        verdict = await next_of(verdicts)
    assert verdict["verdict"] == "mismatch"
    assert any(
        each["field"] == "stats.attack" and each["claimed"] > each["actual"] for each in verdict["evidence"]
    )

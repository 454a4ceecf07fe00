"""The JSON API and the operator's channel, on a real server."""

import asyncio
import base64
import json
import stat
from contextlib import asynccontextmanager

import httpx
import pytest

from referee.client.testing import boosted, doctoring, local_server, only
from referee.record.disputes import MAX_DISPUTES
from rules.match.private_views import private_view
from rules.state.phases import Phase
from sim.battle import run
from sim.start import expand
from sim.wasm import WasmEngine
from storage.writes import write_now
from tests.referee.record.helpers import answer, command
from tools.recording import Recording, player_token

ADA, BO = player_token(0), player_token(1)


class Site:
    """Ada and Bo have played two rounds, and Bo cheated in the second."""

    def __init__(self, recorder, server, http, played, shop):
        self.server = server
        self.recorder, self.played, self.match, self.shop, self._http = (
            recorder,
            played,
            played.id,
            shop,
            http,
        )

    async def ask(self, path, token, body=None, status=200):
        method, headers = "GET" if body is None else "POST", {"authorization": f"Bearer {token}"}
        response = await self._http.request(
            method, f"/api/{path}", json=body, headers=headers if token else {}
        )
        assert response.status_code == status, response.text
        return response.json() if "json" in response.headers["content-type"] else response.content

    async def command(self, *words, **options):
        db = self.recorder.database.url.render_as_string(hide_password=False)
        return await asyncio.to_thread(answer, *words, "--db", db, home=self.recorder.home, **options)

    async def auditor(self, name="Judge"):
        return (await self.command("auditors", "add", name))["token"]

    async def dispute(self, token, subject, round, status=200, **fields):
        body = {"matchId": self.match, "subject": subject, "round": round, **fields}
        return await self.ask("me/disputes", token, body, status)


@asynccontextmanager
async def serving(recorder, **settings):
    cheat = only(lambda start: start.round == 2, doctoring(boosted))
    played = Recording(recorder, cheats={1: cheat}).play(lambda match: match.phase is Phase.PREP)
    shop = private_view(played.logged.match, 0).shop
    played.rounds(2).seal()
    recorder.database.close()
    db = recorder.database.url.render_as_string(hide_password=False)
    async with (
        local_server(recorder.kernel, home=recorder.home, db=db, **settings) as server,
        httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as http,
    ):
        yield Site(recorder, server, http, played, shop)


@pytest.fixture
async def site(recorder):
    async with serving(recorder) as served:
        yield served


def facts(case):
    return {
        each["field"]: (each["claimed"], each["actual"]) for each in case["filing"]["examination"]["facts"]
    }


async def test_a_dispute_from_filing_to_ruling_and_export(any_recorder, tmp_path):
    async with serving(any_recorder, replay_process=True) as site:
        judge = await site.auditor()
        filed = await site.dispute(BO, "battle", 2, note="<b>unfair</b>\0")
        assert "contradicts the player" in filed["summary"]
        assert await site.dispute(BO, "battle", 2, note="<b>unfair</b>\0") == filed
        (case,) = await site.ask("audit/disputes?status=open", judge)
        assert case["id"] == filed["disputeId"]
        assert case["filing"]["examination"]["differences"][0]["field"] == "stats.attack"
        await site.ask(f"audit/disputes/{case['id']}/rulings", judge, {"decision": "upheld", "note": "hm"})
        await site.command("disputes", "rule", case["id"], "--reject", "--note", "boosted", "--token", judge)
        (mine,) = await site.ask("me/disputes", BO)
        assert (mine["status"], len(mine["rulings"])) == ("rejected", 2)
        assert await site.ask("me/disputes?player=player1", ADA) == []
        (tmp_path / "out").write_bytes(await site.ask(f"me/matches/{site.match}/export", BO))
        (tmp_path / "receipt").write_text(json.dumps(await site.ask(f"me/matches/{site.match}/receipt", BO)))
        (tmp_path / "keys").write_text(json.dumps(await site.ask("keys", None)))
        trust = "--receipt", tmp_path / "receipt", "--key", tmp_path / "keys"
        for report in await site.command("audit", site.match, tmp_path / "out", *trust):
            assert (report["disputes"], report["receiptChecked"], report["notes"]) == (1, True, [])


async def test_shop_and_settlement_disputes_set_claimed_against_actual(site):
    await site.dispute(ADA, "shop", 1, claimed={"roll1": "dragon"})
    await site.dispute(ADA, "settlement", 2, claimed={"lpAfter": 999})
    settlement, shop = await site.ask("me/disputes", ADA)
    assert facts(shop)["roll1"] == ("dragon", ", ".join(slot.id for slot in site.shop.slots if slot))
    assert facts(settlement)["lpAfter"] == (999, private_view(site.played.logged.match, 0).lp)


async def test_a_dispute_must_be_about_something_of_ones_own(site):
    await site.dispute(ADA, "battle", 2, status=400, battleId=f"{site.match}-2-n1")
    for subject in ("battle", "shop", "settlement"):
        await site.dispute(ADA, subject, 9, status=400)
    await site.dispute(ADA, "battle", 1, status=404, matchId="0" * 19)
    await site.dispute(ADA, "weather", 1, status=400)
    await site.dispute(ADA, "battle", 1, status=400, note="x" * 100_000)
    for number in range(MAX_DISPUTES):
        await site.dispute(ADA, "shop", 1, note=str(number))
    await site.dispute(ADA, "shop", 1, status=429)


async def test_players_reach_only_their_own_matches(recorder):
    solo = Recording(recorder, ("Ada",), difficulty="ABYSS").play().seal()
    async with serving(recorder) as site:
        assert [each["id"] for each in await site.ask("me/matches?player=player0", BO)] == [site.match]
        for part in ("result", "verdicts", "receipt", "export"):
            await site.ask(f"me/matches/{solo.id}/{part}", BO, status=404)
        assert (await site.ask(f"me/matches/{solo.id}/result", ADA))["seed"] == solo.seed.hex()
        await site.ask(f"me/matches/{site.match}/result", ADA, status=409)
        assert "mismatch" in [
            each["verdict"] for each in await site.ask(f"me/matches/{site.match}/verdicts", BO)
        ]


async def test_each_token_opens_only_its_own_routes(site):
    judge = await site.auditor()
    address = site.recorder.home / "server.json"
    assert stat.S_IMODE(address.stat().st_mode) == 0o600
    assert await site.ask("audit/me", judge) == {"name": "Judge", "role": "auditor"}
    for token in (None, "wrong", ADA, json.loads(address.read_text())["token"]):
        await site.ask("audit/matches", token, status=401)
    for token in (None, judge):
        await site.ask("me/matches", token, status=401)
        await site.ask("operator/AddAuditor", token, {"name": "Eve"}, status=401)
    await site.command("auditors", "revoke", "Judge")
    await site.ask("audit/me", judge, status=401)


@pytest.fixture
async def site_with_worker(recorder):
    async with serving(recorder, replay_process=True) as served:
        yield served


async def test_the_console_can_rerun_a_battle_on_its_own_kernel(site_with_worker):
    site = site_with_worker
    judge = await site.auditor()
    (found,) = await site.ask("audit/matches?verdict=mismatch", judge)
    timeline = await site.ask(f"audit/matches/{found['id']}", judge)
    assert timeline["phases"][-1]["lp"] == [
        private_view(site.played.logged.match, seat).lp for seat in (0, 1)
    ]
    assert any(line["input"].get("intent", {}).get("t") == "g.buy" for line in timeline["inputs"])
    battle = await site.ask(f"audit/matches/{site.match}/battles/{site.match}-2-n1", judge)
    module, layout = [await site.ask(f"audit/files/{battle[name]}", judge) for name in ("module", "layout")]
    rerun = run(WasmEngine(module, layout), expand(base64.b64decode(battle["state"])))
    assert [f"{each.digest:016x}" for each in rerun.checkpoints] == [
        each["digest"] for each in battle["actual"]
    ]
    assert battle["firstDivergence"] == battle["claimed"][0]["tick"] == 60
    assert (await site.ask(f"audit/matches/{site.match}/audit", judge))["ok"]
    for path in (
        "matches/nope",
        "matches/nope/audit",
        f"matches/{site.match}/battles/x",
        "files/x",
        "disputes/x",
    ):
        await site.ask(f"audit/{path}", judge, status=404)
    for path in (
        "matches?limit=0",
        "matches?since=soon",
        "matches?colour=red",
        "matches/%00",
        "disputes?status=x",
    ):
        await site.ask(f"audit/{path}", judge, status=400)


async def test_a_live_match_can_be_disputed_but_keeps_its_seed(site):
    judge = await site.auditor()
    admin = site.server.node.admin
    live = await asyncio.to_thread(lambda: Recording(Borrowed(site.recorder, admin), seed=2).rounds(1))
    await site.dispute(ADA, "battle", 1, matchId=live.id)
    await site.dispute(ADA, "shop", 3, status=400, matchId=live.id)
    shown = json.dumps([await site.ask(f"audit/matches/{live.id}{part}", judge) for part in ("", "/audit")])
    assert live.seed.hex() not in shown
    assert base64.b64encode(live.seed).decode() not in shown
    await site.ask(f"audit/matches/{live.id}/export", judge, status=409)
    await site.ask(f"me/matches/{live.id}/export", ADA, status=409)


class Borrowed:
    """A recorder that stores through a running server's writer."""

    def __init__(self, recorder, admin):
        self.kernel, self.content, self._admin = recorder.kernel, recorder.content, admin
        self.keyring = recorder.keyring

    def store(self, writes):
        self._admin._writer.run(lambda connection: write_now(connection, writes)).result()


async def test_prune_gives_space_back_while_the_server_runs(recorder):
    Recording(recorder, started=1).rounds(6).seal()
    async with serving(recorder) as site:
        before = recorder.database.file.stat().st_size
        freed = (await site.command("prune", "--before", "2021-01-01"))["logBytes"]
        assert before - recorder.database.file.stat().st_size > freed / 2 > 0


async def test_upkeep_runs_beside_a_live_server(site, tmp_path):
    assert (await site.command("backup", tmp_path / "backup"))["matches"] == 1
    new = (await site.command("keys", "rotate"))["key"]
    await site.dispute(ADA, "battle", 1)
    assert (await site.ask("me/disputes", ADA))[0]["signature"]["key"] == new
    assert (await site.command("prune", "--yes", "--before", "2999-01-01"))["disputed"] == 1
    elsewhere = "auditors", "add", "Eve", "--db", f"sqlite:///{site.recorder.database.file}"
    assert "in use" in command(*elsewhere, home=tmp_path / "other", status=2).output


async def test_an_outline_is_the_timeline_without_its_words(site):
    judge, path = await site.auditor(), f"audit/matches/{site.match.upper()}"
    whole, outline = await site.ask(path, judge), await site.ask(f"{path}?replay=false", judge)
    assert outline["inputs"] == [line | {"text": None} for line in whole["inputs"]] != whole["inputs"]
    assert (outline["phases"], outline["battles"][:2]) == (whole["phases"], whole["battles"][:2])

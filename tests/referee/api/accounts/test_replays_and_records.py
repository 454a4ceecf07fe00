"""Replays, their links, leaderboards and profiles, on recorded matches."""

import base64
import json

from sqlalchemy import delete, update

from referee.admin import own_matches
from rules.api import Act, private_view
from rules.match.intents import Leave
from rules.state.phases import Phase
from sim.battle import run
from sim.start import expand
from sim.wasm import WasmEngine
from storage import tables
from tests.referee.api.accounts.helpers import ask, audit_all, serving
from tools.recording import Recording, player_id, player_token

ADA, BO = player_token(0), player_token(1)


def left_after(recorder, *rounds, seed=1):
    """A match that Ada, and then Bo, leave after so many rounds."""
    played = Recording(recorder, seed=seed)
    for seat, count in enumerate(rounds):
        played.rounds(count).apply(Act(seat, Leave()))
    return played.play().seal()


async def test_a_player_watches_each_round_and_shares_it_until_they_revoke_the_link(any_recorder):
    played = Recording(any_recorder).play(lambda match: match.phase is Phase.PREP)
    shops = [private_view(played.logged.match, seat).shop for seat in (0, 1)]
    played.play(lambda match: match.phase is Phase.COMBAT)
    boards = [private_view(played.logged.match, seat).board for seat in (0, 1)]
    played.rounds(2).seal()
    live = Recording(any_recorder, seed=2).rounds(1)
    own = f"me/matches/{played.id}"
    async with serving(any_recorder) as site:
        for token, shop in zip((ADA, BO), shops, strict=True):
            first = (await ask(site, f"GET {own}/replay", token))["rounds"][0]
            assert [slot and slot["id"] for slot in first["steps"][0]["slots"]] == [
                slot and slot.id for slot in shop.slots
            ]
            assert any("buys" in step["text"] or "bought" in step["text"] for step in first["steps"][1:])
        for seat, board in enumerate(boards):
            assert board and [unit["uid"] for unit in first["boards"][str(seat)]["units"]] == [
                each.uid for each in board
            ]

        stranger = (await site.player("Cy")).token
        for path, token, status in ((own, stranger, 404), (f"me/matches/{live.id}", ADA, 409)):
            for request in ("GET {}/replay", f"GET {{}}/replay/battles/{played.id}-1-n0", "POST {}/link"):
                await ask(site, request.format(path), token, status=status)

        dispute = {"matchId": played.id, "subject": "shop", "round": 1, "note": "a private word"}
        await ask(site, "POST me/disputes", BO, dispute)
        link = (await ask(site, f"POST {own}/link", BO))["link"]
        assert [each["link"] for each in await ask(site, "GET me/links", BO)] == [link]
        assert (await ask(site, f"POST {own}/link", BO))["link"] == link
        shared = await ask(site, f"GET replays/{link}")
        assert (shared["seat"], [each["name"] for each in shared["seats"]]) == (1, ["Ada", "Bo"])
        line = shared["rounds"][1]["battles"][0]
        battle = await ask(site, f"GET replays/{link}/battles/{line['battleId']}")
        for private in ("a private word", player_id(0), player_id(1), '"room"', "verified"):
            assert private not in json.dumps([shared, battle])
        module, layout = [(await site.get(f"/files/{battle[name]}")).content for name in ("module", "layout")]
        result = run(WasmEngine(module, layout), expand(base64.b64decode(battle["state"]))).result
        assert (result.tick, result.counters.killed) == (battle["result"]["tick"], line["outcome"]["killed"])
        await ask(site, f"GET replays/{link}/battles/{live.id}-1-n0", status=404)

        await ask(site, f"DELETE {own}/link", ADA)
        await ask(site, f"GET replays/{link}")
        await ask(site, f"DELETE {own}/link", BO)
        assert (await ask(site, f"POST {own}/link", BO))["link"] != link
        await ask(site, f"GET replays/{link}", status=404)


async def test_records_hold_only_verified_matches_of_players_who_chose_to_be_listed(any_recorder, resources):
    short, long = left_after(any_recorder, 1, 1), left_after(any_recorder, 2, 3, seed=2)
    board = f"leaderboard?pack={any_recorder.content.pack_hash}&mode=coop&difficulty=FUNNY"
    async with serving(any_recorder) as site:

        async def leaders():
            return [(row["name"], row["match"], row["rounds"]) for row in await ask(site, f"GET {board}")]

        await ask(site, "PUT me/listing", ADA, {"listed": True})
        assert await leaders() == await ask(site, "GET leaderboards") == []
        await audit_all(site, resources)
        assert await leaders() == [("Ada", long.id, 2)]
        [row] = await ask(site, f"GET {board}")
        replay = await ask(site, f"GET replays/{row['replay']}")
        assert [each["name"] for each in replay["seats"]] == ["Ada", "Player 2"]
        for hidden in (f"replays/{long.id}-1", f"profiles/{player_id(1)}"):
            await ask(site, f"GET {hidden}", status=404)
        assert len((await ask(site, "GET me/profile", BO))["latest"]) == 2

        await ask(site, "PUT me/listing", BO, {"listed": True})
        assert await leaders() == [("Bo", long.id, 3), ("Ada", long.id, 2)]
        assert await ask(site, f"GET {board.replace('FUNNY', 'HARD')}") == []
        [counts] = await ask(site, "GET leaderboards")
        assert (counts["players"], counts["victories"]) == (2, 0)
        [record] = (await ask(site, f"GET profiles/{player_id(1)}"))["boards"]
        assert (record["matches"], record["best"]["match"], record["best"]["autoplayed"]) == (2, long.id, 0)

        def tamper(db):
            db.execute(update(tables.seats).where(tables.seats.c.match == long.id).values(name="Eve"))
            db.execute(update(tables.matches).values(audit_due=0))

        await site.server.node.admin.write(tamper)
        await audit_all(site, resources)
        assert await leaders() == [("Ada", short.id, 1), ("Bo", short.id, 1)]
        await ask(site, f"GET replays/{row['replay']}", status=404)

        await ask(site, "PUT me/listing", ADA, {"listed": False})
        assert (await site.command("players", "ban", player_id(1), "--reason", "spam")).exit_code == 0
        assert await leaders() == []


async def test_the_list_of_matches_reads_no_log_once_they_are_indexed(recorder, resources, monkeypatch):
    left_after(recorder, 1, 1)
    async with serving(recorder) as site:

        async def endings(*, with_logs):
            with monkeypatch.context() as patch:
                if not with_logs:
                    patch.delattr(own_matches, "read_log")
                return [each["own"]["left"] for each in await ask(site, "GET me/matches", ADA)]

        assert await endings(with_logs=False) == [True]
        await site.server.node.admin.write(
            lambda db: db.execute(delete(tables.results))
        )  # as after an upgrade
        assert await endings(with_logs=True) == [True]
        await audit_all(site, resources)
        assert await endings(with_logs=False) == [True]

import asyncio
import json
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

import httpx
from sqlalchemy import MetaData, select

from referee.admin.accounts.own_data import tidy_accounts
from referee.admin.appeals import MAX_APPEALS
from referee.host.events import Stop
from storage.database import Database, database_url
from storage.rooms import list_rooms
from tests.referee.admin.receiver import receiving
from tests.referee.cluster.conftest import start_node
from tests.referee.record.helpers import answer, command
from tests.referee.server.site import reach_prep
from tests.storage.databases import any_db

__all__ = ["any_db", "start_node"]

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1"
NAME, FORMER, NOTE = "Quillonette", "Zarabanda", "my landlord is Mr Vexworth"


def plain(cell):
    with suppress(zlib.error, TypeError):
        return zlib.decompress(cell)
    return cell if isinstance(cell, bytes) else str(cell).encode()


def places_of(words, site):
    """Every table and file that holds one of the words, in any case, compressed or not."""
    found = {each.name: each.read_bytes() for each in site.home.iterdir()}
    with Database(database_url(site.home, site.db)) as database, database.read() as connection:
        (schema := MetaData()).reflect(connection)
        for name, table in schema.tables.items():
            found[name] = b" ".join(plain(cell) for row in connection.execute(select(table)) for cell in row)
    return {
        place for place, data in found.items() if any(word.lower().encode() in data.lower() for word in words)
    }


async def erase(site, player, *more):
    result = await site.command("players", "erase", f" {player.upper()} ", "--yes", "--json", *more)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


async def test_names_and_notes_go_and_the_matches_and_the_ban_stay(site, tmp_path):
    await site.start(time_scale=10)
    first = await site.player(FORMER)
    await first.do("room.create", mode="solo", difficulty="FUNNY")
    await first.do("room.start")
    await site.command("rooms", "close", first.room["code"])
    person, mate = await site.player(NAME, token=first.token), await site.player("Mate")
    await mate.do("room.create", mode="coop", difficulty="FUNNY")
    await person.do("room.join", code=mate.room["code"])
    await person.do("room.ready", ready=True)
    await mate.do("room.start")
    match = (await person.sees("room.state", lambda room: room["matchId"]))["matchId"]
    await asyncio.gather(reach_prep(person), reach_prep(mate))
    await site.command("players", "ban", person.id, "--reason", "abuse")
    room = site.server.node.directory.find(mate.room["code"])
    room.turn(lambda: room.tell(Stop("the lobby stays, with the match's result")))
    await mate.got("m.receipt")
    filed = await site.post(
        "/api/me/disputes", person.token, matchId=match, subject="shop", round=1, note=NOTE
    )
    assert filed.status_code == 200, filed.text
    assert {"players", "rooms", "names"} <= places_of([NAME, FORMER], site)
    assert places_of([NOTE], site)
    assert "--yes" in (await site.command("players", "erase", person.id)).stderr

    assert await erase(site, person.id) == {"player": person.id, "erased": True, "kept": [], "pruned": 0}
    assert places_of([NAME, FORMER, NOTE], site) == set()
    await mate.do("room.addBot")
    await site.command("export", match, "-o", str(file := tmp_path / "out"))
    exported = zlib.decompress(file.read_bytes().partition(b"\n")[2])
    assert [word.encode() in exported for word in (NAME, NOTE, "Mate")] == [False, False, True]
    for words in (["--all"], [str(file)]):
        assert (await site.command("audit", *words)).exit_code == 0
    await site.start()
    assert (await (await site.connect()).hello(token=person.token))["code"] == "BANNED"
    assert places_of([NAME, FORMER, NOTE], site) == set()


async def test_what_moderators_knew_goes_and_the_log_keeps_only_the_acts(site):
    await site.start()
    async with receiving() as down:
        await site.command("webhooks", "add", down.url)
    person = await site.player(FORMER, client="Quirkware")
    await site.command("players", "rename", person.id, NAME)
    await site.command("players", "note", person.id, f"{NAME} says {NOTE}")
    await site.command("players", "ban", person.id)
    assert (await site.post("/api/me/appeals", person.token, text=NOTE)).status_code == 200
    words = [NAME, FORMER, NOTE, "Quirkware"]
    assert {"moderation_log", "appeals", "deliveries", "sightings"} <= places_of(words, site)
    await erase(site, person.id)
    assert places_of(words, site) == set()
    log = json.loads((await site.command("moderation", "log", "--player", person.id, "--json")).stdout)
    assert [each["act"] for each in log] == ["erase", "appeal", "ban", "note", "rename"]


async def test_a_banned_player_erases_their_own_words_but_not_the_case_against_them(site):
    async def listed(*arguments):
        return json.loads((await site.command(*arguments, "--json")).stdout)

    await site.start()
    person = await site.player(NAME, client="Quirkware")
    await site.command("players", "note", person.id, "a third identity")
    await site.command("players", "ban", person.id, "--reason", "spam")
    await site.player("Fresh")
    for _ in range(MAX_APPEALS):
        appeal = (await site.post("/api/me/appeals", person.token, text=NOTE)).json()
        await site.command("moderation", "rule", str(appeal["id"]), "--reject", "--note", "no")
    async with httpx.AsyncClient(
        trust_env=False, headers={"authorization": f"Bearer {person.token}"}
    ) as http:
        assert (await http.delete(f"{site.server.url}/api/me/data")).status_code == 200
    await tidy_accounts(site.server.node.admin)

    assert places_of([NAME, NOTE, "Quirkware"], site) == set()
    assert [each["name"] for each in await listed("players", "--signal", "linked")] == ["Fresh"]
    reasons = [each["reason"] for each in await listed("moderation", "log", "--actor", "operator")]
    assert reasons == ["no"] * MAX_APPEALS + ["spam", "a third identity"]
    assert (await site.post("/api/me/appeals", person.token, text="once more")).json()["code"] == "LIMIT"
    await erase(site, person.id)
    assert places_of(["a third identity"], site) == set()
    assert await listed("players", "--signal", "linked") == []


async def test_a_match_that_is_running_on_another_node_stores_the_name_no_more(site, start_node, url):
    owner = await (start_node() if url.host else site.start(time_scale=5))
    other = await start_node() if url.host else site
    person = await owner.player(NAME)
    await person.do("room.create", mode="coop", difficulty="FUNNY")
    await person.do("room.start")
    await erase(other, person.id)
    await reach_prep(person)
    assert places_of([NAME], owner) == set()
    await person.do("g.leave")
    await person.got("m.receipt")
    await owner.stop()
    assert places_of([NAME], owner) == set()


async def test_a_stored_room_forgets_the_name_and_the_address_without_a_server(site):
    await site.start()
    person = await site.player(NAME)
    await person.do("room.create", mode="coop", difficulty="FUNNY")
    await site.stop()
    await erase(site, person.id)
    assert places_of([NAME], site) == set()
    with Database(database_url(site.home, site.db)) as database, database.read() as connection:
        assert [each.creator for each in list_rooms(connection)] == [None]
    await site.start()
    assert (await site.resume(person)).room["seats"][0]["name"] == "Erased player"


def test_matches_of_format_1_are_listed_and_pruned_on_request(tmp_path):
    (home := tmp_path / "home").mkdir()
    shutil.copy(FORMAT_1 / "referee.db", home)
    command("keys", "rotate", home=home)
    (case,) = answer("disputes", home=home)
    player, note = case["filing"]["player"], case["filing"]["note"]
    played = {each["id"]: each["ended"] for each in answer("matches", "--player", player, home=home)}
    assert answer("players", "erase", player, "--yes", home=home)["kept"] == sorted(played)
    assert note and note.encode() not in (home / "referee.db").read_bytes()
    assert {each["outcome"] for each in answer("audit", "--all", home=home)} == {"verified"}
    assert "--prune" in command("players", "erase", player, "--yes", home=home).stdout
    left = answer("players", "erase", player, "--yes", "--prune", home=home)["kept"]
    assert left == [match for match, ended in played.items() if ended is None] != sorted(played)
    command("audit", "--all", home=home)

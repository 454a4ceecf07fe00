"""What is kept for those who lose their room, and how friends get into one."""

import httpx
import pytest

from referee.admin.bans import BanPlayer
from referee.client import RefusedError, connect
from referee.client.testing import local_server, start_match
from referee.protocol.room import RoomCreate, RoomJoin, RoomKick, RoomLeave, RoomSpectate
from storage.players import create_invite


async def test_one_who_was_removed_while_away_is_told_why_even_after_a_restart(kernel, tmp_path):
    async with local_server(kernel, home=tmp_path) as server, connect(server.url, "Ada") as ada:
        await ada.request(RoomCreate())
        code = ada.room.code
        async with connect(server.url, "Bo") as bo:
            await bo.request(RoomJoin(code=code))
        await ada.request(RoomKick(player_id=bo.player_id))
        assert ada.room.kicked == (bo.player_id,)
    async with local_server(kernel, home=tmp_path) as server:
        async with connect(server.url, token=bo.token) as back:
            assert (back.welcome.departure.code, back.welcome.departure.reason) == (code, "kicked")
            await back.request(RoomCreate())
            await back.request(RoomLeave())
        async with connect(server.url, token=bo.token) as back:
            assert back.welcome.departure is None


async def test_one_who_was_away_too_long_is_told_why(kernel):
    async with local_server(kernel, resume_seconds=0.05) as server, connect(server.url, "Ada") as ada:
        await ada.request(RoomCreate())
        async with connect(server.url, "Bo") as bo:
            await bo.request(RoomJoin(code=ada.room.code))
            await ada.until(lambda: ada.room.seats[1])
        await ada.until(lambda: not ada.room.seats[1])
        async with connect(server.url, token=bo.token) as back:
            assert (back.welcome.departure.code, back.welcome.departure.reason) == (ada.room.code, "expired")


@pytest.mark.parametrize("stay", [False, True])
async def test_a_room_outlives_its_last_player_only_for_a_watcher_who_asked(kernel, stay):
    async with (
        local_server(kernel) as server,
        connect(server.url, "Ada") as ada,
        connect(server.url, "Eve") as eve,
    ):
        await ada.request(RoomCreate())
        code = ada.room.code
        await eve.request(RoomSpectate(code=code, stay=stay))
        await ada.request(RoomLeave())
        if stay:
            await eve.request(RoomJoin(code=code))
            assert eve.room.host_id == eve.player_id
            await eve.request(RoomLeave())
        with pytest.raises(RefusedError, match="no room"):
            await eve.request(RoomJoin(code=code))


async def post(server, path, client, method="POST"):
    async with httpx.AsyncClient(base_url=server.url, trust_env=False) as http:
        return await http.request(method, path, headers={"authorization": f"Bearer {client.token}"})


async def test_a_players_invites_are_few_and_end_with_a_ban(kernel):
    async with local_server(kernel, invite_only=True) as server:
        _, code = await server.node.commits.write(lambda db: create_invite(db, "first", 0))
        async with connect(server.url, "Ada", invite=code) as ada:
            assert (await post(server, "/api/me/invites", ada)).json()["code"] == "NOT_IN_ROOM"
            await ada.request(RoomCreate())
            answers = [await post(server, "/api/me/invites", ada) for _ in range(6)]
            assert [each.status_code for each in answers] == [200] * 5 + [429]
        async with connect(server.url, "Bo", invite=answers[0].json()["code"]):
            await BanPlayer(ada.player_id, "cheating").run(server.node.admin)
        with pytest.raises(RefusedError, match="this invite is unknown"):
            async with connect(server.url, "Cy", invite=answers[0].json()["code"]):
                pass


async def test_the_list_of_matches_says_how_each_ended_for_the_player(kernel):
    async with local_server(kernel) as server, connect(server.url, "Ada") as ada:
        await start_match([ada])
        [live] = (await post(server, "/api/me/matches", ada, "GET")).json()
        await ada.request(RoomLeave())
        [over] = (await post(server, "/api/me/matches", ada, "GET")).json()
    assert (live["reason"], live["own"]) == (None, None)
    assert (over["reason"], over["own"]) == (
        "abandoned",
        {"left": True, "victory": False, "eliminatedRound": 0},
    )

import asyncio
import re
import socket
from pathlib import Path
from random import Random

import pytest

from referee.client import ClientError, ClosedError, RefusedError, connect, testing
from referee.client.link import addresses
from referee.client.testing import offline, own_verdict, start_match
from referee.protocol.battle import Snapshot, Start
from referee.protocol.codec import Encoding
from referee.protocol.match import UnitStats
from referee.protocol.room import RoomAddBot, RoomCreate, RoomJoin
from rules.match.intents import Freeze, Pause
from rules.match.views import UnitStatsView
from rules.pack.settings import GameMode
from tests.referee.authority import scripted_match
from tests.referee.client.sdk_site import patient


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("ws://h:1/ws", ("ws://h:1/ws", "http://h:1")),
        ("http://h:1/", ("ws://h:1/ws", "http://h:1")),
        ("https://h/game", ("wss://h/game/ws", "https://h/game")),
    ],
)
def test_either_address_will_do(url, expected):
    assert addresses(url) == expected


@patient
async def test_a_bad_address_or_name_is_explained(sdk_site):
    await sdk_site.start()
    with pytest.raises(ClientError, match="not the address"):
        await connect("localhost:8400", "Ada").__aenter__()
    with pytest.raises(RefusedError, match="BAD_NAME"):
        await sdk_site.client("")
    await sdk_site.stop()
    with pytest.raises(ClosedError, match="cannot connect"):
        await sdk_site.client()


@pytest.mark.parametrize("encoding", list(Encoding))
@patient
async def test_a_match_is_played_and_every_battle_verified(sdk_site, encoding):
    await sdk_site.start(time_scale=100)
    clients = [await sdk_site.client(f"P{seat}", encoding=encoding) for seat in range(4)]
    await start_match(clients)
    assert all(result.victory for result in await scripted_match.play_all(clients))
    given = [(verdict.kind, verdict.verdict) for verdict in clients[3].verdicts]
    assert sorted(given) == [(kind, "verified") for kind in ["boss"] * 2 + ["normal"] * 4 + ["unite"]]


@patient
async def test_a_refusal_has_its_code_and_a_question_its_answer(sdk_site):
    client = await (await sdk_site.start()).client()
    with pytest.raises(RefusedError) as refusal:
        await client.request(RoomJoin(code="NOSUCH"))
    assert refusal.value.code == "ROOM_NOT_FOUND"
    await start_match([client])
    await scripted_match.reach_prep(client)
    assert isinstance(await client.ask(UnitStats(), UnitStatsView), UnitStatsView)


@patient
async def test_no_intent_is_lost_or_repeated_when_sockets_break(sdk_site):
    """Freezing toggles, so one loss or repeat would show. Each cut falls during or after a request."""
    client = await (await sdk_site.start(max_rate=1000)).client()
    await start_match([client])
    await scripted_match.reach_prep(client)
    random = Random(1)
    for turn in range(30):
        request = asyncio.create_task(client.request(Freeze()))
        await asyncio.sleep(random.choice((0, 0, 0.0005, 0.002)))
        async with offline(client):
            pass
        await request
        await client.ask(UnitStats(), UnitStatsView)  # after the views that a resume brings
        assert client.private.shop.frozen == (turn % 2 == 0)
    assert client.resumes == 30


@patient
async def test_requests_beyond_the_rate_limit_wait_their_turn(sdk_site):
    client = await (await sdk_site.start(max_rate=10)).client()
    await start_match([client])
    await scripted_match.reach_prep(client)
    await asyncio.gather(*(client.request(Freeze()) for _ in range(15)))
    assert client.private.shop.frozen


@patient
async def test_a_request_too_large_for_a_frame_is_refused_and_the_session_goes_on(sdk_site):
    client = await (await sdk_site.start()).client()
    with pytest.raises(RefusedError, match="at most 65536 bytes"):
        await client.request(RoomJoin(code="x" * 70_000))
    await client.request(RoomCreate())
    assert client.resumes == 0


@patient
async def test_a_local_server_is_reached_past_a_proxy(sdk_site, monkeypatch):
    await sdk_site.start()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert (await sdk_site.client()).welcome.name == "Ada"


@patient
async def test_a_token_used_elsewhere_ends_the_first_client(sdk_site):
    first = await (await sdk_site.start()).client()
    await first.request(RoomCreate())
    second = await sdk_site.client(None, token=first.token)
    with pytest.raises(ClosedError, match="4001"):
        await first.until(lambda: first.result)
    with pytest.raises(ClosedError):
        await first.request(RoomAddBot())
    await second.request(RoomAddBot())  # its rids go on from the first one's
    assert second.player_id == first.player_id


@patient
async def test_it_gives_up_when_its_patience_ends(sdk_site):
    client = await (await sdk_site.start()).client(patience=0.2)
    await sdk_site.stop()
    with pytest.raises(ClosedError, match="no connection"):
        await client.request(RoomCreate())


@patient
async def test_a_failing_probe_is_raised_to_its_caller_alone(sdk_site):
    client = await (await sdk_site.start()).client()
    waiting = asyncio.create_task(client.until(lambda: client.room and 1 / 0))
    await client.request(RoomCreate())
    with pytest.raises(ZeroDivisionError):
        await waiting
    await client.request(RoomAddBot())


async def in_battle(sdk_site, **options):
    client = await sdk_site.client(**options)
    await start_match([client], mode=GameMode.SOLO)
    with client.expecting(Start) as start:
        await scripted_match.take_position(client)
        return client, await start


@patient
async def test_a_battle_is_verified_across_a_drop_and_a_pause(sdk_site):
    client, _ = await in_battle(await sdk_site.start(time_scale=8))
    async with offline(client):
        pass
    await client.request(Pause(on=True))
    await asyncio.sleep(0.2)
    await client.request(Pause(on=False))
    assert (await own_verdict(client)).verdict == "verified"


@patient
async def test_a_battle_is_verified_across_a_restart(sdk_site):
    client, start = await in_battle(await sdk_site.start(time_scale=8))
    with client.expecting(Start, lambda again: again.epoch > start.epoch) as again:
        await sdk_site.start()
        assert (await again).battle_id == start.battle_id
    assert (await own_verdict(client)).verdict == "verified"


@patient
async def test_a_client_that_does_not_simulate_is_streamed_its_battle(sdk_site):
    client, start = await in_battle(await sdk_site.start(), simulate=False)
    snapshot = await client.next(Snapshot, lambda snapshot: snapshot.gt > 0)
    assert not start.authoritative and snapshot.scene.units
    assert (await client.until(lambda: client.verdicts))[0].verdict == "server_run"


@patient
async def test_the_manuals_examples_run(sdk_site, capsys):
    page = (Path(__file__).parents[3] / "docs" / "sdk.md").read_text()
    names = vars(testing) | {"__name__": "manual"}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    await names["main"]((await sdk_site.start(time_scale=200)).server.ws_url)
    assert "['verified', 'verified']" in capsys.readouterr().out
    await names["test_a_doctored_battle_is_caught"]()

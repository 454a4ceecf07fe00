"""Heavy reads stay out of the server's process, and one asker cannot fill their queue."""

import asyncio
import os
import threading

import httpx
import psutil
import pytest

from referee.audit.queue import JobContext, ReplayQueue
from referee.audit.turns import MAX_WAITING, MAX_WAITING_EACH, Requester, Turns
from referee.record.errors import RecordError
from rules.refusal import RefusedError
from tests.referee.server.process import ServerProcess
from tools.recording import Recording, player_token

ADA = Requester("Ada")


def process_id(_):
    return os.getpid()


def die(_):
    os._exit(1)


def find_damage(_):
    raise RecordError(7, "it is damaged")


async def test_jobs_run_in_another_process_which_is_replaced_if_it_dies(recorder):
    replays = ReplayQueue(JobContext(recorder.home, recorder.database), apart=True)
    first = await replays.run(ADA, process_id)
    assert first == os.getpid()  # nobody waits for the process to start
    async with asyncio.timeout(60):
        while first == os.getpid():
            first = await replays.run(ADA, process_id)
    with pytest.raises(RecordError, match="it is damaged") as raised:
        await replays.run(ADA, find_damage)
    assert (raised.value.seq, await replays.run(ADA, process_id)) == (7, first)
    with pytest.raises(RefusedError, match="died"):
        await replays.run(ADA, die)
    second = await replays.run(ADA, process_id)
    await replays.close()
    assert len({os.getpid(), first, second}) == 3
    assert not psutil.pid_exists(second)


async def test_one_asker_leaves_room_for_others(recorder):
    replays, go = ReplayQueue(JobContext(recorder.home, recorder.database)), threading.Event()
    askers = [ADA] * (MAX_WAITING_EACH + 1) + [Requester("Bo")]
    asked = asyncio.gather(
        *(replays.run(each, lambda _: go.wait()) for each in askers), return_exceptions=True
    )
    await asyncio.sleep(0)
    go.set()
    *served, refused, other = await asked
    assert (served, refused.code, other) == ([True] * MAX_WAITING_EACH, "BUSY", True)


async def test_many_tokens_keep_out_neither_an_auditor_nor_another_player():
    turns, go, served = Turns(), asyncio.Event(), []

    async def ask(requester):
        async with turns.turn(requester):
            await go.wait()
            served.append(requester.name)

    flood = [Requester(f"token{number}") for number in range(12) for _ in range(MAX_WAITING_EACH)]
    assert len(flood) > MAX_WAITING
    asked = asyncio.gather(*map(ask, [*flood, ADA, Requester("Judge", True)]), return_exceptions=True)
    await asyncio.sleep(0)
    go.set()
    assert (await asked)[-2:] == [None, None]
    assert (served[1], served.index("Ada"), len(served)) == ("Judge", 13, MAX_WAITING + 1)


async def test_a_request_that_is_given_up_passes_its_turn_on():
    turns = Turns()

    async def ask(work):
        async with turns.turn(ADA):
            await work()

    running, waiting, last = (
        asyncio.create_task(ask(work)) for work in (asyncio.Event().wait,) * 2 + (lambda: asyncio.sleep(0),)
    )
    await asyncio.sleep(0)
    running.cancel()
    waiting.cancel()
    await asyncio.wait_for(last, 10)


async def test_a_killed_server_leaves_no_worker_behind(recorder):
    match = Recording(recorder).rounds(0).seal().id
    recorder.database.close()
    before = set(psutil.Process().children(recursive=True))
    async with ServerProcess(recorder.home) as server, httpx.AsyncClient(trust_env=False, timeout=60) as http:
        headers = {"authorization": f"Bearer {player_token(0)}"}
        assert (await http.get(f"{server.url}/api/me/matches/{match}/export", headers=headers)).is_success
        assert len(set(psutil.Process().children(recursive=True)) - before) > 1
        # This reads the server's standard error to its end, which a surviving worker would hold open.
        await asyncio.wait_for(server.stop(kill=True), 30)

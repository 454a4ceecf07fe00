"""Faults that other game servers shipped, against a real one."""

import asyncio

import pytest
from msgspec.structs import replace

from referee.client import Reporter
from referee.client.testing import own_verdict, start_match
from referee.protocol.battle import Refetch, Result, Start
from referee.protocol.session import Error, Ping, Pong
from tests.referee.authority import scripted_match
from tests.referee.authority.rounds import BOUNDS, REPLAY
from tests.referee.client.sdk_site import patient
from tests.referee.record.helpers import answer


class Hoarder(Reporter):
    """Sends nothing by itself."""

    def poll(self, now):
        self.suspend()


def true_reports(kernel, start):
    """One for each checkpoint, the last being the result."""
    paced = replace(start, elapsed=0, speed=2)
    reporter = Reporter(kernel.engine, paced, 0)
    reports = []
    while not (reports and isinstance(reports[-1], Result)):
        reports += filter(None, [reporter.poll(reporter.wake_at)])
    return reports


async def fought(sdk_site, kernel, seats=1):
    """Hoarders whose first battle is over and settled, each with its reports."""
    clients = [await sdk_site.client(f"P{seat}", reporter=Hoarder) for seat in range(seats)]
    await start_match(clients)

    async def fight(client):
        with client.expecting(Start) as coming:
            await scripted_match.take_position(client)
            start = await coming
        await scripted_match.view(
            client, lambda public: public.round > 1 or public.phase in ("UNITE", "SETTLE")
        )
        return client, true_reports(kernel, start)

    return await asyncio.gather(*map(fight, clients))


@patient
async def test_twenty_results_together_all_get_verdicts_while_another_player_pings(sdk_site, kernel):
    await sdk_site.start(time_scale=100)
    tables = await asyncio.gather(*(fought(sdk_site, kernel, seats=4) for _ in range(5)))
    players = [player for table in tables for player in table]
    bystander = await sdk_site.client()
    for client, reports in players:
        client.link.send(reports[-1])
    assert (await bystander.ask(Ping(c=1), Pong)).c == 1
    given = await asyncio.gather(*(own_verdict(client, "normal") for client, _ in players))
    assert [verdict.verdict for verdict in given] == ["verified"] * 20


@patient
async def test_a_catch_up_burst_that_hits_the_rate_limit_keeps_its_result(sdk_site, kernel):
    ((client, reports),) = await fought(await sdk_site.start(time_scale=100), kernel)
    with client.expecting(Error) as refused:
        for report in [*reports[:-1] * 5, reports[-1]]:
            client.link.send(report)
        assert (await refused).code == "RATE"
    assert (await own_verdict(client)).verdict == "verified"


@patient
async def test_a_result_sent_twice_and_after_a_restart_is_acknowledged_and_settled_once(sdk_site, kernel):
    ((client, reports),) = await fought(await sdk_site.start(time_scale=100), kernel)
    await client.request(reports[-1])
    await client.request(reports[-1])
    before = await scripted_match.view(client, lambda public: (public.phase, public.round) == ("PREP", 2))
    funds = client.private.funds
    await sdk_site.start()
    await client.request(reports[-1])
    assert [verdict.verdict for verdict in client.verdicts] == ["verified"]
    assert (client.public.round, client.public.players[0].lp, client.private.funds) == (
        2,
        before.players[0].lp,
        funds,
    )


@patient
async def test_a_client_on_an_old_kernel_is_told_to_refetch_and_not_accused(sdk_site, kernel):
    ((client, reports),) = await fought(await sdk_site.start(time_scale=100), kernel)
    refetch = await client.ask(replace(reports[-1], sim_id="0" * 16, digest="f" * 16), Refetch)
    assert refetch.sim_id == kernel.sim_id and not client.verdicts
    await client.request(reports[-1])
    assert (await own_verdict(client)).verdict == "verified"


@pytest.mark.parametrize(
    ("before", "after", "verdict"), [(REPLAY, BOUNDS, "verified"), (BOUNDS, REPLAY, "bounded")]
)
@patient
async def test_a_match_keeps_its_way_of_verifying_across_a_restart(sdk_site, before, after, verdict):
    client = await (await sdk_site.start(verify=before)).client()
    await start_match([client])
    await sdk_site.start(verify=after)
    await client.until(lambda: client.resumes)
    await scripted_match.take_position(client)
    assert (await own_verdict(client)).verdict == verdict


@patient
async def test_a_boss_field_that_the_referee_cannot_run_ends_the_match_as_an_error(
    sdk_site, monkeypatch, tmp_path
):
    monkeypatch.setattr("referee.authority.runs.run_boss_fields", lambda *_: 1 / 0)
    client = await (await sdk_site.start(time_scale=100)).client()
    await start_match([client])
    result = await scripted_match.play_through(client)
    assert result.reason == "error" and result.players[0].alive
    assert [verdict.verdict for verdict in client.verdicts] == ["verified", "server_run"]
    assert (await asyncio.to_thread(answer, "audit", "--all", home=tmp_path / "home"))[0]["ok"]

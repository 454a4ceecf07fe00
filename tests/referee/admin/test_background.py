"""Background audits, and what the lists make of them."""

import asyncio

import pytest
from msgspec.structs import replace
from sqlalchemy import update

from referee.admin.accusations import notice_faults
from referee.admin.background import audit_next, compare_with_stored
from referee.admin.context import AdminContext
from referee.admin.listing import MatchQuery, match_page
from referee.admin.profiles import player_file, player_history
from referee.audit import jobs, review_process
from referee.audit.report import AuditOutcome
from referee.audit.review import Review, review_match
from referee.audit.turns import Requester
from referee.client.testing import local_server
from referee.record.battles import VerifyMode
from storage.database import Database
from storage.logs import pack_log, read_log
from storage.tables import archives, matches
from tests.referee.admin.community import CHEAT
from tests.referee.server.site import eventually
from tools.recording import Recording


def listed(community, outcome):
    return community.read(match_page, MatchQuery(audit=outcome))


async def audit_all(community, resources):
    async def review(match):
        return review_match(match, community.recorder.database, resources)

    while await audit_next(community.context, review):
        pass


async def test_lists_show_a_believed_lie_with_its_liar_and_a_record_altered_later(any_community, resources):
    community, recorder = any_community, any_community.recorder
    honest = Recording(recorder).rounds(1).seal().id
    lied = Recording(recorder, verify=VerifyMode.BOUNDS, cheats={1: CHEAT}).rounds(1).seal().id
    Recording(recorder).rounds(1)
    assert [each.id for each in listed(community, "pending")] == [lied, honest]
    await audit_all(community, resources)
    assert [each.id for each in listed(community, "verified")] == [honest]
    (line,) = listed(community, "fault")
    assert (line.id, line.liars) == (lied, ["player1"]) and "was believed" in line.finding
    await notice_faults(community.context, None)
    assert [(each.kind, each.round) for each in community.read(player_history, "player1").faults] == [
        ("lie", 1)
    ]

    log = community.read(read_log, honest)
    log[9] = replace(log[9], at=log[9].at + 1)
    altering = update(archives).where(archives.c.match == honest).values(log=pack_log(log))
    await community.context.write(lambda db: db.execute(altering))
    fresh = await community.context.replays.run(Requester("Judge", True), jobs.audit, honest)
    await compare_with_stored(community.context, fresh)
    await audit_all(community, resources)
    assert [each.id for each in listed(community, "fault")] == [lied, honest]

    await community.context.write(lambda db: db.execute(update(matches).values(audit_due=0)))  # a week on
    await audit_all(community, resources)
    await notice_faults(community.context, None)
    assert [act for _, act in community.acts()] == ["audit.fail", "accusation", "audit.fail"]
    assert community.read(player_file, "player0").player.conduct.shared == 2


async def test_later_rules_take_nothing_from_a_verified_match(community, resources):
    match = Recording(community.recorder, ("Ada",)).rounds(1).seal().id
    await audit_all(community, resources)
    await community.context.write(lambda db: db.execute(update(matches).values(audit_due=0)))
    assert await audit_next(community.context, lambda _: asyncio.sleep(0, Review(AuditOutcome.INCOMPLETE)))
    assert [each.id for each in listed(community, "verified")] == [match]


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
async def test_nodes_share_the_matches_and_take_over_one_that_is_given_back(any_community, url):
    community, recorder, seen = any_community, any_community.recorder, []
    ids = [Recording(recorder, ("Ada",)).seal().id for _ in range(6)]
    begun = asyncio.Event()

    async def hang(_):
        begun.set()
        await asyncio.Event().wait()

    async def review(match):
        seen.append(match)
        return Review(AuditOutcome.VERIFIED)

    async def node():
        with Database(url, write=True) as own:
            while await audit_next(AdminContext(recorder.home, own, recorder.keyring), review):
                pass

    stopping = asyncio.create_task(audit_next(community.context, hang))
    await begun.wait()
    await asyncio.gather(*(asyncio.to_thread(asyncio.run, node()) for _ in range(3)))
    assert sorted(seen) == sorted(ids[1:])
    stopping.cancel()
    await asyncio.wait([stopping])
    await node()
    assert sorted(seen) == sorted(ids)


async def test_a_server_audits_in_a_process_of_its_own(community, kernel, monkeypatch):
    monkeypatch.setattr(review_process, "NICENESS", 0)  # or a loaded machine would starve it
    match = Recording(community.recorder, ("Ada",)).rounds(1).seal().id
    community.recorder.database.close()
    async with local_server(kernel, home=community.recorder.home, background_audits=True) as server:
        verified = MatchQuery(audit="verified", id=match)
        await eventually(lambda: server.node.admin.read(lambda db: match_page(db, verified)))

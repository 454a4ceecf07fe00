"""Disputes and appeals, and what their rulings do to a ban."""

from functools import partial

import pytest
from sqlalchemy import delete, update

from referee.admin.accusations import notice_faults
from referee.admin.appeals import MAX_APPEALS, RuleOnAppeal, file_appeal
from referee.admin.bans import BanPlayer, UnbanPlayer
from referee.admin.disputes import Judgement, file_dispute, rule
from referee.admin.holds import BanPolicy
from referee.admin.listing import DisputeQuery, dispute_page
from referee.admin.standing import standing_of
from referee.protocol.dispute import Dispute, Subject
from referee.record.disputes import Decision
from rules.refusal import RefusedError
from storage import tables
from storage.faults import counting_faults
from storage.logs import read_log
from storage.matches import player_verdict_counts
from tests.referee.admin.community import CHEAT
from tools.recording import Recording

ADA = "player0"
UPHELD, REJECTED = Decision.UPHELD, Decision.REJECTED


def cheated(community):
    return Recording(community.recorder, ("Ada",), cheats={0: CHEAT}).rounds(1).seal().id


async def dispute(community, match, subject=Subject.BATTLE, note=""):
    complaint = Dispute(match_id=match, subject=subject, round=1, note=note)
    return (await file_dispute(community.context, ADA, complaint)).dispute_id


def standing(community):
    return community.read(partial(standing_of, ADA))


async def appeal(community, text="It was my brother"):
    return await community.context.write(partial(file_appeal, ADA, text))


async def test_an_upheld_dispute_sets_its_verdict_aside_and_lifts_the_ban_that_needed_it(any_community):
    community, mod = any_community, any_community.staff()
    first, second = cheated(community), cheated(community)
    await notice_faults(community.context, BanPolicy(2, None))
    assert community.ban_of(ADA).reason == "proven faults: 2"
    assert standing(community).faults[0].evidence[0].field == "stats.attack"
    log = community.read(read_log, first)

    await rule(mod, await dispute(community, first, Subject.SHOP), Judgement(UPHELD, "another matter"))
    assert community.ban_of(ADA)
    case = await dispute(community, first)
    await rule(mod, case, Judgement(UPHELD, "a bad download"))
    assert community.ban_of(ADA) is None and community.read(read_log, first) == log
    assert [each.match for each in community.read(counting_faults, ADA)] == [second]
    assert community.read(player_verdict_counts, ADA) == {"mismatch": 1, "set_aside": 1}
    assert [(each.text, each.unread) for each in standing(community).notices[:2]] == [
        ("Your ban was lifted.", True),
        ("Your dispute of the battle of round 1 was upheld.", True),
    ]

    await rule(mod, case, Judgement(REJECTED, "on second thoughts"))
    assert len(community.read(counting_faults, ADA)) == 2


@pytest.mark.parametrize("for_faults", [False, True])
async def test_a_moderators_ban_is_lifted_only_if_it_rested_on_the_verdict(community, for_faults):
    match, mod = cheated(community), community.staff()
    await notice_faults(community.context, BanPolicy(1, None))
    await BanPlayer(ADA, "in the place of the automatic one", for_faults=for_faults).run(mod)
    case = await dispute(community, match)
    await rule(mod, case, Judgement(UPHELD, "so it was"))
    assert (community.ban_of(ADA) is None) == for_faults
    await rule(mod, case, Judgement(REJECTED, "it was not"))
    assert len(community.read(counting_faults, ADA)) == (1 if for_faults else 0)


async def test_rivals_retries_and_blank_notes_store_no_ruling(community):
    match, one, other = cheated(community), community.staff("One"), community.staff("Other")
    case = await dispute(community, match)
    first = Judgement(REJECTED, "no", supersedes=None)
    for judgement in (first, first, Judgement(REJECTED, "no")):
        (given,) = (await rule(one, case, judgement)).rulings
    with pytest.raises(RefusedError, match="One has ruled on this dispute meanwhile, and it is rejected"):
        await rule(other, case, Judgement(UPHELD, "yes", supersedes=None))
    for blank in (" \n", "\u200b"):
        with pytest.raises(RefusedError, match="blank"):
            await rule(other, case, Judgement(UPHELD, blank))
    with pytest.raises(RefusedError, match="you filed this dispute before, and it was rejected"):
        await dispute(community, match)
    assert await dispute(community, match, note="new facts") != case

    await rule(other, case, Judgement(UPHELD, "yes", supersedes=given.seq))
    late = await rule(one, case, first)
    assert (late.status, len(late.rulings)) == ("upheld", 2)


@pytest.mark.parametrize("damage", [lambda table: update(table).values(body=b"junk"), delete])
async def test_a_damaged_dispute_keeps_its_place_in_the_queue(community, damage):
    matches = [cheated(community) for _ in range(3)]
    ids = [await dispute(community, match) for match in matches]
    records = tables.dispute_records
    await community.context.write(lambda db: db.execute(damage(records).where(records.c.match == matches[1])))
    page = community.read(dispute_page, DisputeQuery(status="open"))
    assert [(each.id, each.name, bool(each.damaged)) for each in page] == [
        (ids[0], "Ada", False),
        (ids[1], "Ada", True),
        (ids[2], "Ada", False),
    ]


async def test_a_ban_may_be_appealed_a_few_times_one_at_a_time(any_community):
    community, mod = any_community, any_community.staff()
    community.join(ADA)
    with pytest.raises(RefusedError, match="not banned"):
        await appeal(community)
    await BanPlayer(ADA, "abuse").run(mod)
    for _ in range(MAX_APPEALS):
        assert standing(community).may_appeal
        filed = await appeal(community)
        assert await appeal(community) == filed
        with pytest.raises(RefusedError, match="still waiting"):
            await appeal(community, "and another thing")
        for _ in range(2):
            await RuleOnAppeal(filed.id, REJECTED, "no").run(mod)
    with pytest.raises(RefusedError, match="was rejected by Mod meanwhile"):
        await RuleOnAppeal(filed.id, UPHELD, "yes").run(community.staff("Other"))
    with pytest.raises(RefusedError, match="appealed 3 times"):
        await appeal(community)
    assert community.ban_of(ADA) and len(standing(community).notices) == MAX_APPEALS


async def test_an_appeal_lifts_only_the_ban_that_it_was_against(community):
    mod = community.staff()
    community.join(ADA)
    await BanPlayer(ADA, "first").run(mod)
    early = await appeal(community)
    await BanPlayer(ADA, "second").run(mod)
    with pytest.raises(RefusedError, match="lapsed"):
        await RuleOnAppeal(early.id, UPHELD, "yes").run(mod)
    await RuleOnAppeal((await appeal(community)).id, UPHELD, "yes").run(mod)
    assert not await UnbanPlayer(ADA).run(mod)
    assert community.acts(player=ADA)[-3:] == [(ADA, "appeal"), ("Mod", "appeal.uphold"), ("Mod", "unban")]

"""Telling a broken client from a cheat."""

from functools import partial

import pytest

from referee.admin.accusations import failure_of, notice_faults
from referee.admin.builds import build_failures
from referee.admin.erasure import erase_rows
from referee.admin.holds import BanPolicy, ReviewHold
from referee.admin.profiles import hold_lines
from referee.admin.roles import player_actor
from referee.protocol.battle import Discrepancy, Verdict, VerdictKind
from storage.clock import DAY_MS, now_ms
from storage.faults import counting_faults
from storage.players import ban

AT_ONCE = BanPolicy(1, 3600)
VETERANS = ["a", "b", "c"]


def held(community):
    return sorted(each.player for each in community.read(hold_lines))


async def test_bans_are_held_once_established_players_of_one_build_fail_alike(any_community):
    community = any_community
    for player in VETERANS:
        community.join(player, matches=5)
    await community.fail("a", AT_ONCE)
    await community.fail("b", AT_ONCE)
    assert community.ban_of("a") and community.ban_of("b")
    await community.fail("c", AT_ONCE)
    assert held(community) == VETERANS and not any(map(community.ban_of, VETERANS))

    community.join("new")
    community.join("elsewhere", build="page 2")
    community.join("unlike")
    await community.fail("new", AT_ONCE)
    await community.fail("elsewhere", AT_ONCE)
    await community.fail("unlike", AT_ONCE, "out_of_bounds")
    assert (
        held(community) == [*VETERANS, "new"] and community.ban_of("elsewhere") and community.ban_of("unlike")
    )
    worst = community.read(build_failures)[0]
    assert (worst.build, worst.users, worst.players, worst.established, worst.widespread) == (
        "page 1",
        5,
        4,
        3,
        True,
    )

    await erase_rows(community.context, "new", "asked for")  # which is no review
    await ReviewHold("a", False, "our bug").run(community.staff())
    assert community.read(counting_faults, "a") == []
    ban = await ReviewHold("new", True, "no bug of ours").run(community.staff())
    assert ban.expires - ban.created == pytest.approx(3_600_000, abs=60_000)
    await community.fail("b", AT_ONCE, "out_of_bounds")  # a hold covers no other failure
    assert held(community) == ["c"] and community.ban_of("b")


@pytest.mark.parametrize(
    "identity",
    [{}, {"matches": 4}, {"matches": 5, "days_ago": 1}, {"matches": 5, "address": "one"}],
    ids=["new", "few matches", "made yesterday", "one address"],
)
async def test_a_cheat_earns_no_hold_with_further_identities(community, identity):
    for player in "abcd":
        community.join(player, **identity)
        await community.fail(player, AT_ONCE)
    assert held(community) == [] and all(map(community.ban_of, "abcd"))


@pytest.mark.parametrize("erased_first", [False, True])
async def test_a_cheat_earns_no_hold_by_erasing_the_address_of_its_identities(community, erased_first):
    for player in VETERANS:
        community.join(player, build="", matches=5, address="one")
        erase = partial(
            erase_rows, community.context.acting_for(player_actor(player)), player, "by the player"
        )
        if erased_first:
            await erase()
        await community.fail(player, AT_ONCE)
        await erase()
    assert held(community) == [] and all(map(community.ban_of, VETERANS))


async def test_a_ban_that_was_served_yesterday_ends_being_established(community):
    for player in VETERANS:
        community.join(player, matches=5)
        yesterday = now_ms() - DAY_MS
        await community.context.write(
            partial(ban, player=player, reason="", now=yesterday, expires=yesterday + 1)
        )
        await community.fail(player, AT_ONCE)
    assert held(community) == [] and all(map(community.ban_of, VETERANS))


async def test_an_established_cheat_earns_no_hold_by_failing_often(community):
    community.join("a", matches=5)
    for _ in range(5):
        await community.fail("a", BanPolicy(5, None))
    await notice_faults(community.context, AT_ONCE)
    assert community.acts() == [("referee", "accusation")] * 5 + [("referee", "ban")]


def test_failures_are_alike_whatever_the_unit_and_the_values():
    def failure(field, unit):
        evidence = (Discrepancy(unit=unit, field=field, actual=1, claimed=len(unit)),)
        facts = {"battle_id": unit, "field_id": "f", "kind": "normal", "round": 1, "seat": 0}
        return failure_of(Verdict(verdict=VerdictKind.MISMATCH, evidence=evidence, **facts))

    assert failure("timers[0]", "a") == failure("timers[3].left", "bb") != failure("stats.attack", "a")

"""Three archers deal 600 on ticks 0, 30, 60 ..., so the twentieth volley, at 570, empties 12,000."""

import pytest
from msgspec.structs import replace

from referee.client.cheating import lying, skewing
from referee.protocol.battle import End, Pool, Result
from sim.result import Ending
from tests.referee.authority.rounds import (
    BOTH,
    BOUNDS,
    boss,
    by_hand,
    frames,
    honest,
    verdicts,
    virtual_round,
)
from tests.sim.builders import LANE
from tools.cheats import ending_early
from tools.virtual_round import Network


def damage(outcome):
    return [result.counters.by for result in outcome.results]


def test_an_exact_kill_split_between_players_ends_the_round_at_once(kernel):
    played = virtual_round(kernel, boss()).run()
    (outcome,) = played.outcomes
    assert (outcome.won, outcome.tick, damage(outcome)) == (True, 571, [(4000, 4000), (4000,)])
    assert played.settled_at == pytest.approx(571 / 60, abs=0.01)
    assert frames(played, 2, End) == [End(battle_id="m1/boss:1", reason="victory", tick=571)]
    assert frames(played, 2, Pool)[-1] == Pool(
        hp=0, max=12_000, team_lp=16, acked={"boss:0": 8000, "boss:1": 4000}
    )


def test_the_pool_never_shows_the_future(kernel):
    played = virtual_round(kernel, boss(), network=Network(latency=0)).run(5.1)
    assert frames(played, 0, Pool)[-1].hp == 12_000 - 10 * 600
    assert not frames(played, 0, End)


@BOTH
def test_a_client_that_ran_past_the_end_runs_again_to_it(kernel, mode):
    played = virtual_round(kernel, boss(), mode, {0: skewing(head_start=3)}).run()
    assert verdicts(played) == {0: honest(mode), 2: honest(mode)}


def test_reports_past_the_end_are_ignored(kernel):
    played, claims = by_hand(kernel, boss())
    played.run(9).send(0, replace(claims[555], tick=585, killed=9))  # held, until the end sweeps it away
    played.run(10).send(0, replace(claims[555], tick=600, killed=9))
    played.send(0, replace(claims[571], tick=572))
    played.send(0, claims[571])
    assert verdicts(played.run()) == {0: "verified", 2: "verified"}


@BOTH
def test_a_result_is_awaited_six_seconds_after_the_end(kernel, mode):
    silent_at_last = lying(lambda claim, _: None if isinstance(claim, Result) else claim)
    played = virtual_round(kernel, boss(), mode, {0: silent_at_last})
    assert verdicts(played.run(15.4)) == {2: honest(mode)}
    assert played.outcomes
    assert verdicts(played.run(15.9)) == {0: "unreported", 2: honest(mode)}
    assert played.outcomes[0].won


@BOTH
def test_a_leader_killed_in_three_game_seconds_is_accepted(kernel, mode):
    played = virtual_round(kernel, boss([(0, 1)], pool=1600), mode).run()
    (outcome,) = played.outcomes
    assert outcome.won and verdicts(played) == {0: honest(mode)}
    assert outcome.tick == 91


@BOTH
def test_it_is_a_defeat_when_every_leader_gets_through(kernel, mode):
    played = virtual_round(kernel, boss(route=LANE), mode).run()
    (outcome,) = played.outcomes
    assert not outcome.won and {result.ending for result in outcome.results} == {Ending.CLEARED}
    assert set(verdicts(played).values()) == {honest(mode)}


@BOTH
def test_overtime_drains_the_team(kernel, mode):
    (outcome,) = virtual_round(kernel, boss(pool=10**6, life=7, overtime=600), mode).run().outcomes
    assert (outcome.won, outcome.tick) == (False, 600 + (7 - 4) * 60)


@pytest.mark.parametrize("ending", [Ending.CLEARED, Ending.CUT])
def test_under_bounds_a_premature_result_hands_the_field_on(kernel, ending):
    played = virtual_round(kernel, boss(), BOUNDS, {0: ending_early(ending), 2: ending_early(ending)}).run()
    assert verdicts(played) == {0: "out_of_bounds", 1: "bounded", 2: "out_of_bounds"}
    assert damage(played.outcomes[0]) == [(4000, 4000), (4000,)]


def test_a_field_that_the_referee_took_over_has_its_damage_acknowledged(kernel):
    played = virtual_round(kernel, boss(), BOUNDS)
    played.run(2).disconnect(2)
    assert frames(played.run(5.1), 0, Pool)[-1].acked["boss:1"] == 2000


def without_life(claim, _):
    return claim if isinstance(claim, Result) else replace(claim, life_lost=None)


@BOTH
@pytest.mark.parametrize("conduct", [lying(without_life), skewing(0.2), lying(lambda *_: None)])
def test_life_is_paid_whatever_a_client_leaves_out_or_holds_back(kernel, mode, conduct):
    """The escort is through at tick 150 and costs both life points, long before the pool is empty."""
    played = virtual_round(kernel, boss([(0,)], pool=4000, life=2), mode, {0: conduct}).run()
    (outcome,) = played.outcomes
    assert (outcome.won, outcome.results[0].counters.life_lost) == (False, 2)
    assert 150 <= outcome.tick <= 151
    assert not any(verdict.verdict.accuses for verdict in played.verdicts)


@BOTH
def test_invented_damage_never_reaches_the_pool(kernel, mode):
    played, claims = by_hand(kernel, boss([(0,), (2,)]), mode)
    played.run(2).send(0, replace(claims[120], boss_dmg=5000, by=(5000,)))
    assert frames(played.run(2.6), 2, Pool)[-1].acked["boss:0"] == 1000
    assert verdicts(played.run())[0] == "mismatch"

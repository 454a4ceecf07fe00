"""Three archers deal 600 on ticks 0, 30, 60 ..., so the twentieth volley, at 570, empties 12,000."""

import pytest
from msgspec.structs import replace

from referee.client.cheating import lying, skewing
from referee.protocol.battle import End, Pool, Result
from sim.result import Ending
from tests.referee.authority.cheats import ending_early
from tests.referee.authority.rounds import (
    BOTH,
    BOUNDS,
    REPLAY,
    arena,
    boss,
    by_hand,
    frames,
    honest,
    truth,
    verdicts,
)
from tests.sim.builders import LANE
from tools.arena import Network


def damage(outcome):
    return [result.counters.by for result in outcome.results]


def test_an_exact_kill_split_between_players_ends_the_round_at_once(kernel):
    played = arena(kernel, boss()).run()
    (outcome,) = played.outcomes
    assert (outcome.won, outcome.tick, damage(outcome)) == (True, 571, [(4000, 4000), (4000,)])
    assert played.settled_at == pytest.approx(571 / 60, abs=0.01)
    assert frames(played, 2, End) == [End(battle_id="m1/boss:1", reason="victory", tick=571)]
    assert frames(played, 2, Pool)[-1] == Pool(
        hp=0, max=12_000, team_lp=16, acked={"boss:0": 8000, "boss:1": 4000}
    )


def test_under_bounds_an_exact_kill_ends_the_round_with_the_report_of_it(kernel):
    played = arena(kernel, boss(), BOUNDS).run()
    (outcome,) = played.outcomes
    assert (outcome.won, damage(outcome)) == (True, [(4000, 4000), (4000,)])
    assert 585 <= outcome.tick <= 588  # the checkpoint after the volley, and the way there


def test_under_bounds_fields_without_clients_end_on_the_checkpoint(kernel):
    (outcome,) = arena(kernel, boss(), BOUNDS, absent=[0, 1, 2], time_scale=1000).run().outcomes
    assert (outcome.won, outcome.tick, damage(outcome)) == (True, 585, [(4000, 4000), (4000,)])


def test_the_pool_never_shows_the_future(kernel):
    played = arena(kernel, boss(), network=Network(latency=0)).run(5.1)
    assert frames(played, 0, Pool)[-1].hp == 12_000 - 10 * 600
    assert not frames(played, 0, End)


@BOTH
def test_a_client_that_ran_past_the_end_runs_again_to_it(kernel, mode):
    played = arena(kernel, boss(), mode, {0: skewing(head_start=3)}).run()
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
    played = arena(kernel, boss(), mode, {0: silent_at_last})
    assert verdicts(played.run(15.4)) == {2: honest(mode)}
    assert bool(played.outcomes) == (mode is REPLAY)
    assert verdicts(played.run(15.9)) == {0: "unreported", 2: honest(mode)}
    assert played.outcomes[0].won


@BOTH
def test_a_leader_killed_in_three_game_seconds_is_accepted(kernel, mode):
    played = arena(kernel, boss([(0, 1)], pool=1600), mode).run()
    (outcome,) = played.outcomes
    assert outcome.won and verdicts(played) == {0: honest(mode)}
    # Under bounds, one field is credited the whole pool in five game seconds and no less.
    assert outcome.tick == (91 if mode is REPLAY else 150)


def test_damage_beyond_the_budget_is_credited_later_even_in_silence(kernel):
    played, claims = by_hand(kernel, boss([(0, 1)], pool=12_000), BOUNDS)
    played.run(0.25).send(0, replace(claims[15], boss_dmg=9000, by=(9000, 0)))
    assert frames(played.run(1.1), 0, Pool)[-1].acked == {"boss:0": 12_000 * 60 // 150}
    assert frames(played.run(3), 0, Pool)[-1].acked == {"boss:0": 9000}


def test_life_beyond_the_budget_is_charged_later(kernel):
    played, claims = by_hand(kernel, boss([(0, 1)], life=20), BOUNDS)
    played.run(0.25).send(0, replace(claims[15], life_lost=500))
    assert frames(played.run(1.1), 0, Pool)[-1].team_lp == 20 - 10 - 2
    assert frames(played.run(6), 0, End) == [End(battle_id="m1/boss:0", reason="defeat", tick=300)]


def test_a_finished_field_is_held_until_its_damage_is_credited(kernel):
    """The leader is through at tick 90, having taken 1,200. The budget covers that at tick 150."""
    short = boss([(0, 1)], pool=1200, escort=False, route=replace(LANE, start=(9, 3)))
    played = arena(kernel, short, BOUNDS)
    assert verdicts(played.run(2)) == {0: "bounded"} and not played.outcomes
    (outcome,) = played.run().outcomes
    assert (outcome.won, outcome.tick, outcome.results[0].tick) == (True, 150, 90)


@BOTH
def test_it_is_a_defeat_when_every_leader_gets_through(kernel, mode):
    played = arena(kernel, boss(route=LANE), mode).run()
    (outcome,) = played.outcomes
    assert not outcome.won and {result.ending for result in outcome.results} == {Ending.CLEARED}
    assert set(verdicts(played).values()) == {honest(mode)}


@BOTH
def test_overtime_drains_the_team(kernel, mode):
    (outcome,) = arena(kernel, boss(pool=10**6, life=7, overtime=600), mode).run().outcomes
    assert (outcome.won, outcome.tick) == (False, 600 + (7 - 4) * 60)


def test_lethal_damage_reported_after_the_last_life_leaves_the_defeat(kernel):
    battles = boss([(0, 1)], pool=4000, life=1, overtime=300, escort=False)
    assert truth(kernel, battles)[0].won  # at tick 271, and the life would have lasted until 360
    played = arena(kernel, battles, BOUNDS, network=Network(latency=1)).run()
    (outcome,) = played.outcomes
    assert (outcome.won, outcome.tick) == (False, 360)
    assert outcome.results[0].counters.boss_dmg < 4000
    assert verdicts(played) == {0: "bounded"}


def test_the_pool_wins_a_tie(kernel):
    """One report takes both the last life and the last of the pool."""
    played, claims = by_hand(kernel, boss([(0, 1)], pool=2400, life=3), BOUNDS)
    played.run(2.6).send(0, replace(claims[150], boss_dmg=2400, by=(1200, 1200), life_lost=3))
    (outcome,) = played.run().outcomes
    assert outcome.won and outcome.results[0].counters.life_lost == 3


@pytest.mark.parametrize("ending", [Ending.CLEARED, Ending.CUT])
def test_under_bounds_a_premature_result_hands_the_field_on(kernel, ending):
    played = arena(kernel, boss(), BOUNDS, {0: ending_early(ending), 2: ending_early(ending)}).run()
    assert verdicts(played) == {0: "out_of_bounds", 1: "bounded", 2: "out_of_bounds"}
    assert damage(played.outcomes[0]) == [(4000, 4000), (4000,)]


def test_a_field_that_the_referee_took_over_has_its_damage_acknowledged(kernel):
    played = arena(kernel, boss(), BOUNDS)
    played.run(2).disconnect(2)
    assert frames(played.run(5.1), 0, Pool)[-1].acked["boss:1"] == 2000


def test_a_proven_cheat_loses_what_it_was_credited(kernel):
    def inflate(claim, _):
        return (
            replace(claim, boss_dmg=3000, by=(3000, 0), killed=claim.tick // 120 * 9)
            if claim.tick <= 120
            else claim
        )

    played = arena(kernel, boss(), BOUNDS, {0: lying(inflate)}).run()
    assert verdicts(played)[0] == "out_of_bounds"
    assert frames(played, 2, Pool)[9].acked["boss:0"] < 3000 == frames(played, 2, Pool)[5].acked["boss:0"]


def test_a_cheat_caught_by_the_clock_loses_its_credit_too(kernel):
    played, claims = by_hand(kernel, boss([(0,), (2,)]), BOUNDS)
    played.run(2).send(0, replace(claims[120], boss_dmg=5000, by=(5000,)))
    assert frames(played.run(2.6), 2, Pool)[-1].acked["boss:0"] == 5000
    played.send(0, claims[600])
    assert frames(played.run(3.2), 2, Pool)[-1].acked["boss:0"] < 2000
    assert played.verdicts[0].bound == "clock"

import pytest
from msgspec.structs import replace

from referee.authority.round import RoundAuthority
from referee.client.cheating import boosted, doctoring
from referee.protocol.battle import Pool, Start
from referee.record.battles import LoggedStart
from sim.result import Ending
from tests.referee.authority.rounds import (
    BOTH,
    BOUNDS,
    REPLAY,
    ROUNDS,
    boss,
    by_hand,
    frames,
    honest,
    normal,
    truth,
    unite,
    verdicts,
    virtual_round,
)
from tools.cheats import on_progress


def restarted(played, at, back=(0, 1, 2), **changes):
    played.run(at).restart(**changes)
    for seat in back:
        played.run(at + 0.1).connect(seat)
    return played


@BOTH
@pytest.mark.parametrize("kind", ROUNDS)
def test_a_battle_goes_on_in_a_new_epoch(kernel, mode, kind):
    battles = ROUNDS[kind]()
    played = restarted(virtual_round(kernel, battles, mode), 5).run()
    assert set(verdicts(played).values()) == {honest(mode)}
    before, after = frames(played, 0, Start)
    assert after.epoch > before.epoch and after.authoritative
    assert sum(isinstance(entry, LoggedStart) for entry in played.entries) == len(battles.fields)
    assert len(played.outcomes) == len(truth(kernel, battles))


@BOTH
def test_a_demotion_sticks(kernel, mode):
    cheat = on_progress(lambda claim, _: replace(claim, killed=99))
    played = restarted(virtual_round(kernel, unite(), mode, {0: cheat}), 5).run()
    assert verdicts(played) == {0: "out_of_bounds", 1: honest(mode)}
    assert not frames(played, 0, Start)[-1].authoritative


def test_a_cheat_that_was_being_asked_for_evidence_gets_its_verdict(kernel):
    class Mute(doctoring(boosted)):
        def testify(self, tick):
            return None

    played = virtual_round(kernel, normal([0]), others={0: Mute})
    assert not played.run(2).verdicts
    (verdict,) = restarted(played, 2).run().verdicts
    assert (verdict.verdict, verdict.tick, verdict.differences[-1].field) == ("mismatch", 60, "digest")


@BOTH
@pytest.mark.parametrize("kind", ROUNDS)
def test_a_finished_round_is_neither_settled_nor_judged_again(kernel, mode, kind):
    played, claims = by_hand(kernel, ROUNDS[kind](), mode)
    played.run(11).send(0, claims[max(claims)])
    before = list(played.run().entries), list(played.outcomes)
    restarted(played, played.now).send(0, claims[max(claims)])
    assert (played.run().entries, played.outcomes) == before
    assert played.authority.done


@pytest.mark.parametrize("kind", ROUNDS)
def test_a_result_that_the_restart_swallowed_still_earns_its_verdict(kernel, kind):
    played = virtual_round(kernel, ROUNDS[kind]())
    played.run(9.4).disconnect(0, noticed=False)
    assert played.run(11.5).outcomes and 0 not in verdicts(played)
    assert verdicts(restarted(played, 11.5).run())[0] == "verified"
    assert played.outcomes == truth(kernel, ROUNDS[kind]())


@BOTH
def test_players_who_stay_away_are_not_waited_for_long(kernel, mode):
    played = restarted(virtual_round(kernel, normal([0]), mode), 5, back=()).run()
    assert verdicts(played) == {None: "server_run"}
    assert played.outcomes == truth(kernel, normal([0]))
    assert played.settled_at == pytest.approx(11 if mode is REPLAY else 17, abs=0.1)


def test_credited_damage_survives(kernel):
    played = restarted(virtual_round(kernel, boss(), BOUNDS), 5.1, back=())
    played.run(5.2).connect(9)
    assert frames(played.run(5.3), 9, Pool)[0].acked == {"boss:0": 4000, "boss:1": 2000}


@BOTH
def test_a_cut_that_is_given_again_adds_no_verdict(kernel, mode):
    played = virtual_round(kernel, normal([0]), mode)
    played.run(3.5).tell(RoundAuthority.cut, "m1/n:0", 210)
    played.restart()
    played.tell(RoundAuthority.cut, "m1/n:0", 210)
    assert [verdict.verdict for verdict in played.run().verdicts] == ["unreported"]
    assert [outcome.result.tick for outcome in played.outcomes] == [210]


@BOTH
def test_a_battle_keeps_its_starting_record_when_a_release_builds_another(kernel, mode):
    battles = normal([0])
    (field,) = battles.fields
    rebuilt = replace(battles, fields=(replace(field, spec=replace(field.spec, seed=field.spec.seed + 1)),))
    played = restarted(virtual_round(kernel, battles, mode), 5, battles=rebuilt).run()
    assert verdicts(played) == {0: honest(mode)}
    assert len({start.state for start in frames(played, 0, Start)}) == 1


@BOTH
def test_a_result_repeated_on_a_clock_that_went_back_is_held(kernel, mode):
    played, claims = by_hand(kernel, normal([0]), mode)
    restarted(played, 10.9, lost_seconds=5).run(11.2)
    played.send(0, replace(claims[660], epoch=frames(played, 0, Start)[-1].epoch))
    assert verdicts(played.run()) == {0: honest(mode)}
    assert played.settled_at == pytest.approx(16, abs=0.1)


def test_the_answer_to_an_end_that_a_restart_undid_is_no_fault(kernel):
    _, claims = by_hand(kernel, boss())
    played = restarted(virtual_round(kernel, boss(), BOUNDS, {0: None}, absent=[1]), 9, back=[0]).run(9.2)
    assert claims[571].result.ending is Ending.CUT
    played.send(0, replace(claims[571], epoch=frames(played, 0, Start)[-1].epoch))
    assert verdicts(played.run())[0] == "unreported"

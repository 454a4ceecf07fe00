"""Races, in virtual time. Normal and unite battles end at tick 660, which is 11 real seconds."""

import pytest
from msgspec.structs import replace

from referee.authority import runs
from referee.authority.bounds import Limits
from referee.authority.round import RoundAuthority
from referee.client.cheating import boosted, doctoring, lying, skewing
from referee.protocol.battle import End, Events, Refetch, Result, Snapshot, Start
from referee.record.battles import LoggedReport, LoggedStart
from sim.kernel.codes import EventKind
from sim.result import Ending
from sim.start import expand, starting_record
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
from tools.virtual_round import Network


@BOTH
@pytest.mark.parametrize("kind", ROUNDS)
@pytest.mark.parametrize("scale", [0.05, 1, 1000])
def test_honest_clients_pass_at_any_time_scale(kernel, mode, kind, scale):
    played = virtual_round(kernel, ROUNDS[kind](), mode, time_scale=scale).run()
    assert set(verdicts(played).values()) == {honest(mode)}
    assert played.authority.done


def test_each_battle_logs_its_start_and_only_its_final_report(kernel):
    battles = normal([0])
    started, reported, _ = virtual_round(kernel, battles).run().entries
    assert isinstance(started, LoggedStart)
    assert expand(started.state) == starting_record(battles.fields[0].spec)
    assert (reported.report.tick, reported.clock, reported.failed) == (660, 660, False)


def test_under_bounds_every_credited_report_is_logged(kernel):
    entries = virtual_round(kernel, normal([0]), BOUNDS).run().entries
    assert [entry.report.tick for entry in entries if isinstance(entry, LoggedReport)] == list(
        range(60, 661, 60)
    )


@pytest.mark.parametrize("kind", ROUNDS)
@pytest.mark.parametrize("conduct", [None, doctoring(boosted), skewing(0.1), skewing(10)])
def test_under_replay_no_client_moves_the_outcome_or_its_time(kernel, kind, conduct):
    battles = ROUNDS[kind]()
    played = virtual_round(kernel, battles, others={0: conduct}).run()
    assert played.outcomes == truth(kernel, battles)
    assert played.settled_at == pytest.approx(virtual_round(kernel, battles).run().settled_at, abs=0.02)


@BOTH
def test_a_field_without_clients_is_run_by_the_referee(kernel, mode):
    played = virtual_round(kernel, normal([0]), mode, absent=[0]).run()
    assert verdicts(played) == {None: "server_run"}
    assert played.outcomes == truth(kernel, normal([0]))
    assert played.settled_at == pytest.approx(11, abs=0.02)


@BOTH
@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("early", [1.9, 2.1, 3.5])
def test_a_true_result_is_held_for_the_clock_however_early(kernel, mode, scale, early):
    played, claims = by_hand(kernel, normal([0]), mode, time_scale=scale)
    played.run(11 / scale - early).send(0, claims[660])
    assert not verdicts(played.run(11 / scale - 0.1)) and not played.outcomes
    assert len(frames(played, 0, Start)) == (2 if early > 2 else 1)
    assert verdicts(played.run()) == {0: honest(mode)}
    assert played.outcomes == truth(kernel, normal([0]))


@BOTH
@pytest.mark.parametrize("kind", ROUNDS)
def test_a_false_report_far_ahead_is_accused_at_once(kernel, mode, kind):
    played, claims = by_hand(kernel, ROUNDS[kind](), mode)
    played.run(1).send(0, replace(claims[420], digest="0" * 16))
    (verdict,) = played.run(1.1).verdicts
    assert (verdict.seat, verdict.verdict, verdict.bound) == (0, "out_of_bounds", "clock")


@BOTH
@pytest.mark.parametrize("kind", ROUNDS)
@pytest.mark.parametrize("slept", [4, 30])
def test_a_server_whose_machine_slept_accuses_nobody(kernel, mode, kind, slept):
    played = virtual_round(kernel, ROUNDS[kind](), mode)
    played.run(2).sleep(slept)
    assert set(verdicts(played.run()).values()) == {honest(mode)}
    assert played.outcomes == truth(kernel, ROUNDS[kind]())


def test_a_held_lie_is_not_washed_out_by_the_truth_after_it(kernel):
    played, claims = by_hand(kernel, normal([0]))
    for claim in (replace(claims[60], digest="0" * 16), claims[120]):
        played.run(0.5).send(0, claim)
    assert verdicts(played.run()) == {0: "mismatch"}


def test_a_result_after_settlement_earns_its_verdict_once(kernel):
    played, claims = by_hand(kernel, normal([0]))
    played.run(9).send(0, claims[540])
    assert played.run(20).outcomes and not played.verdicts
    for _ in range(3):
        played.send(0, claims[660])
    assert verdicts(played.run()) == {0: "verified"}
    assert len(played.outcomes) == 1


@BOTH
def test_stale_and_repeated_reports_change_nothing(kernel, mode):
    played, claims = by_hand(kernel, normal([0]), mode)
    played.run(11)
    lie = {"killed": 99}
    for claim in (
        claims[300],
        claims[300],
        replace(claims[300], **lie),
        replace(claims[120], **lie),
        replace(claims[360], epoch=0, **lie),
        replace(claims[360], battle_id="m0/n:0", **lie),
        claims[660],
    ):
        played.send(0, claim)
    assert verdicts(played.run()) == {0: honest(mode)}


@BOTH
@pytest.mark.parametrize("tick", [300, 120])
def test_a_false_result_cannot_hide_behind_an_old_tick(kernel, mode, tick):
    played, claims = by_hand(kernel, normal([0]), mode)
    played.run(6).send(0, claims[300])
    played.send(0, replace(claims[660], tick=tick, result=replace(claims[660].result, tick=tick)))
    assert verdicts(played.run()) == {0: "out_of_bounds"}


@pytest.mark.parametrize("tick", [61, 720])
def test_progress_where_the_battle_has_no_checkpoint_is_a_mismatch(kernel, tick):
    played, claims = by_hand(kernel, normal([0]))
    played.run(10).send(0, replace(claims[60], tick=tick) if tick < 660 else claims[600])
    played.run(12).send(0, replace(claims[600], tick=tick))
    (verdict,) = played.run().verdicts
    assert (verdict.verdict, verdict.tick, verdict.differences[0].field) == ("mismatch", tick, "tick")


@BOTH
def test_a_client_on_another_kernel_is_told_to_refetch_and_not_accused(kernel, mode):
    played, claims = by_hand(kernel, normal([0]), mode)
    played.run(2).send(0, replace(claims[60], sim_id="old", digest="0" * 16, killed=50))
    played.run(11).send(0, claims[660])
    assert verdicts(played.run()) == {0: honest(mode)}
    assert frames(played, 0, Refetch) == [Refetch(battle_id="m1/n:0", sim_id=kernel.sim_id)]


@BOTH
def test_a_tab_that_returns_after_twelve_silent_seconds_earns_nothing(kernel, mode):
    played, claims = by_hand(kernel, normal([0]), mode, time_scale=0.5)
    played.run(2).send(0, claims[60])
    assert not played.run(13.9).verdicts
    assert verdicts(played.run(14.1)) == {0: "unreported"}
    played.connect(0)
    played.run(22).send(0, replace(claims[660], digest="0" * 16))
    played.run()
    again = frames(played, 0, Start)[-1]
    assert (again.authoritative, again.elapsed) == (False, pytest.approx(14.1, abs=0.05))
    assert verdicts(played) == {0: "unreported"}
    assert played.outcomes == truth(kernel, normal([0]))


def test_under_bounds_a_trickle_of_late_reports_does_not_hold_the_round(kernel):
    played = virtual_round(kernel, normal([0]), BOUNDS, {0: skewing(0.1)}).run()
    assert verdicts(played) == {0: "unreported"}
    assert played.settled_at == pytest.approx(15 + 12, abs=0.05)  # the time limit, and the silence


@pytest.mark.parametrize(("mode", "verdict"), [(REPLAY, "verified"), (BOUNDS, "unreported")])
def test_a_player_who_drops_and_resumes(kernel, mode, verdict):
    played = virtual_round(kernel, normal([0]), mode)
    played.run(3).disconnect(0)
    played.run(7).connect(0)
    assert verdicts(played.run()) == {0: verdict}
    assert played.outcomes == truth(kernel, normal([0]))


def test_under_replay_a_player_who_arrives_in_mid_battle_takes_the_field(kernel):
    played = virtual_round(kernel, normal([0]), absent=[0])
    played.run(7).connect(0)
    assert verdicts(played.run()) == {0: "verified"}


@BOTH
@pytest.mark.parametrize("make", [unite, lambda: boss([(0, 1)])])
def test_a_shared_field_passes_to_the_partner_for_good(kernel, mode, make):
    played = virtual_round(kernel, make(), mode)
    played.run(3).disconnect(0)
    played.run(4).connect(0)
    assert verdicts(played.run()) == {0: "unreported", 1: honest(mode)}
    roles = {seat: [(s.epoch, s.authoritative) for s in frames(played, seat, Start)] for seat in (0, 1)}
    assert roles == {0: [(1, True), (2, False)], 1: [(1, False), (2, True)]}


@BOTH
def test_only_the_authority_is_heard(kernel, mode):
    played, claims = by_hand(kernel, unite(), mode)
    for seat in (1, 2):
        played.run(5).send(seat, replace(claims[60], killed=99))
    played.run(11).send(0, claims[660])
    assert verdicts(played.run()) == {0: honest(mode)}


def test_when_both_partners_cheat_each_gets_a_verdict(kernel):
    played = virtual_round(kernel, unite(), others=dict.fromkeys((0, 1), doctoring(boosted))).run()
    assert verdicts(played) == {0: "mismatch", 1: "mismatch"}
    assert played.outcomes == truth(kernel, unite())


@BOTH
def test_a_pause_freezes_the_field_and_the_silence(kernel, mode):
    played = virtual_round(kernel, normal([0]), mode)
    played.run(4).pause(True)
    played.run(104).pause(False)
    assert verdicts(played.run()) == {0: honest(mode)}
    assert played.settled_at == pytest.approx(111, abs=0.1)
    clocks = [(start.epoch, start.speed, start.elapsed) for start in frames(played, 0, Start)]
    assert clocks == [(1, 2, 0), (2, 0, 8), (3, 2, 8)]


@BOTH
def test_a_stall_that_clients_cannot_know_of_accuses_nobody(kernel, mode):
    played = virtual_round(kernel, normal([0]), mode)
    played.run(2).stop_clock(True)
    played.run(9).stop_clock(False)
    assert verdicts(played.run()) == {0: honest(mode)}
    assert played.settled_at == pytest.approx(18, abs=0.1)


@BOTH
def test_leaving_cuts_a_field_short(kernel, mode):
    played = virtual_round(kernel, normal(), mode)
    played.run(3.5).tell(RoundAuthority.cut, "m1/n:0", 210)
    cut, whole = played.run().outcomes
    assert (cut.result.tick, cut.result.ending, cut.result.counters.killed) == (210, Ending.CUT, 4)
    assert whole == truth(kernel, normal())[1]
    assert verdicts(played) == {0: "unreported", 1: honest(mode)}
    assert frames(played, 0, End) == [End(battle_id="m1/n:0", reason="left", tick=210)]


def test_the_end_of_the_match_waits_briefly_for_verdicts(kernel):
    late = Network(latency=1)
    played = virtual_round(
        kernel, normal(), others={1: lying(lambda c, _: None if isinstance(c, Result) else c)}, network=late
    )
    played.run(11.1).tell(RoundAuthority.close)
    assert verdicts(played.run(13.5)) == {0: "verified"}
    assert played.run(13.7).authority.done
    assert verdicts(played) == {0: "verified", 1: "unreported"}


def test_the_public_view_follows_the_run_and_never_a_lie(kernel):
    shown = virtual_round(kernel, normal([0]), others={0: doctoring(boosted)}).run().shown
    assert shown == virtual_round(kernel, normal([0])).run().shown
    assert [(live.counters["m1/n:0"].killed, live.counters["m1/n:0"].total) for live in shown[:2]] == [
        (0, 5),
        (1, 5),
    ]


def test_a_watcher_gets_a_replica_on_the_field_clock(kernel):
    played = virtual_round(kernel, normal())
    played.run(1).connect(7)
    played.run(5).tell(RoundAuthority.watch, 7, "n:1")
    starts = [(s.field_id, s.elapsed, s.watch, s.authoritative) for s in frames(played.run(), 7, Start)]
    assert starts == [("n:0", 2, True, False), ("n:1", 10, True, False)]


@BOTH
def test_a_client_that_cannot_simulate_is_streamed_the_battle(kernel, mode):
    played = virtual_round(kernel, normal([0]), mode, absent=[0])
    played.connect(0, simulates=False)
    assert verdicts(played.run()) == {None: "server_run"}
    times = [snapshot.gt for snapshot in frames(played, 0, Snapshot)]
    assert times == sorted(set(times)) and len(times) == pytest.approx(110, abs=3)
    events = [event for frame in frames(played, 0, Events) for event in frame.events]
    assert sum(event.kind == EventKind.FALL for event in events) == 5


@BOTH
@pytest.mark.parametrize("kind", ["normal", "boss"])
def test_a_fault_of_ours_accuses_nobody_and_spares_the_other_fields(kernel, mode, kind):
    sound = normal() if kind == "normal" else boss([(0,), (1,)], pool=2000)
    first = sound.fields[0]
    broken = replace(first, spec=replace(first.spec, routes=()))
    played = virtual_round(kernel, replace(sound, fields=(broken, sound.fields[1])), mode).run()
    assert verdicts(played) == {None: "server_run", 1: honest(mode)}
    outcome = played.outcomes[0]
    assert (outcome.result if kind == "normal" else outcome.results[0]) == runs.blank_result(first.spec)
    assert played.outcomes[1] == truth(kernel, sound)[1] if kind == "normal" else outcome.won


def test_a_fault_in_a_bound_leaves_the_field_to_the_referee(kernel, monkeypatch):
    monkeypatch.setattr(Limits, "check", lambda *_: 1 / 0)
    played = virtual_round(kernel, normal([0]), BOUNDS).run()
    assert verdicts(played) == {0: "unreported"}
    assert played.outcomes == truth(kernel, normal([0]))


@BOTH
def test_a_result_reached_during_an_outage_may_be_repeated_after_it(kernel, mode):
    played, claims = by_hand(kernel, normal([0]), mode)
    played.run(5).pause(True)
    played.run(12).pause(False)
    played.run(12.1).send(0, replace(claims[660], epoch=3))
    assert verdicts(played.run()) == {0: honest(mode)}
    assert played.settled_at == pytest.approx(18, abs=0.1)


@BOTH
@pytest.mark.parametrize("escape", ["disconnect", "stop simulating"])
def test_a_held_lie_gets_its_verdict_though_its_sender_is_gone(kernel, mode, escape):
    played, claims = by_hand(kernel, unite(), mode)
    played.run(1).send(0, replace(claims[120], killed=99))
    played.run(1.1)
    played.disconnect(0) if escape == "disconnect" else played.connect(0, simulates=False)
    assert verdicts(played.run()) == {0: "out_of_bounds", 1: honest(mode)}


@BOTH
@pytest.mark.parametrize("broken", [1, 2])
def test_a_boss_round_that_is_lost_without_a_field_of_ours_is_no_defeat(kernel, mode, broken):
    sound = boss([(0,), (1,)], pool=10**6, life=3)
    fields = [replace(each, spec=replace(each.spec, routes=())) for each in sound.fields[:broken]]
    played = virtual_round(kernel, replace(sound, fields=(*fields, *sound.fields[broken:])), mode)
    played.run(60)
    assert played.spoiled and not played.outcomes and played.authority.done

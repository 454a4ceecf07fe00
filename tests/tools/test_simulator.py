"""The simulator finds nothing wrong with the server, and finds each fault that is planted in it."""

import json
import os
import subprocess
import sys

import pytest

from referee.authority import by_replay, early
from referee.host.battles import Battles
from referee.host.views import Views
from referee.protocol.battle import Discrepancy
from referee.rooms.commits import Commits
from referee.rooms.player import LivePlayer
from rules.api import private_view
from storage.writes import Statements
from tools.simulator.run import Simulator

SEEDS = int(os.environ.get("REFEREE_SIMULATOR_SEEDS", "20"))


@pytest.fixture(scope="module")
def simulator(kernel):
    with Simulator(kernel) as simulator:
        yield simulator


def test_the_server_keeps_its_promises(simulator):
    outcomes = {seed: simulator.run(seed) for seed in range(1, SEEDS + 1)}
    assert {seed: each.violations for seed, each in outcomes.items() if each.violations} == {}
    assert len({kind for each in outcomes.values() for kind in each.faults}) > 15


def test_restarts_from_missing_stale_and_damaged_snapshots_keep_them_too(simulator):
    unmet = {"missing snapshot", "stale snapshot", "damaged snapshot"}
    for seed in range(1, 40):
        outcome = simulator.run(seed, only="bad_snapshot")
        assert outcome.violations == [], seed
        if not (unmet := unmet - set(outcome.faults)):
            break
    assert not unmet


def test_a_seed_repeats_exactly_in_another_process():
    def run(hash_seed):
        command = [sys.executable, "-m", "tools.simulator", "--seed", "5", "--seeds", "3", "--json"]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}))

    assert run("1") == run("2")


def acknowledging_before_the_commit(patch):
    patch.setattr(Commits, "after", lambda _self, _ticket, then: then())


def forgetting_the_rids(patch):
    patch.setattr(LivePlayer, "reconcile", lambda *_: None)


def accusing_a_true_early_report(patch):
    patch.setattr(early, "compare", lambda *_: (Discrepancy(field="tick", actual=0, claimed=1),))


def believing_every_report(patch):
    patch.setattr(by_replay, "compare", lambda *_: ())


def showing_the_first_seats_shop(patch):
    attend = Views.attend

    def leaky(self, player, *rest):
        viewer = attend(self, player, *rest)
        self._output.send((player,), private_view(self._match, 0))
        return viewer

    patch.setattr(Views, "attend", leaky)


def ignoring_a_lost_lease(patch):
    patch.setattr(Statements, "lost_leases", lambda *_: set())


def waiting_for_ever_for_a_verdict(patch):
    patch.setattr(Battles, "done", False)
    patch.setattr("tools.simulator.run.LONGEST_RUN", 200)


@pytest.mark.parametrize(
    ("plant", "only", "words"),
    [
        (acknowledging_before_the_commit, "commit_hangs", "before it was durable"),
        (forgetting_the_rids, "crash", "request"),
        (accusing_a_true_early_report, "host_sleep", "honest"),
        (believing_every_report, "wall_clock_step", "a lie of"),
        (showing_the_first_seats_shop, "second_tab", "wrong seat"),
        (ignoring_a_lost_lease, "second_owner", "durable"),
        (waiting_for_ever_for_a_verdict, "wall_clock_step", "never"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_planted_fault_is_caught(simulator, monkeypatch, plant, only, words):
    plant(monkeypatch)
    caught = next(
        (seed for seed in range(1, 120) if words in " ".join(simulator.run(seed, only=only).violations)), None
    )
    assert caught is not None

"""`referee audit --scheduler`, on real Dask workers."""

import os
import socket
import sqlite3

import pytest
from sqlalchemy import text

from tests.referee.record.helpers import answer, command
from tools.alterations import disputed_match
from tools.recording import Recording

distributed = pytest.importorskip("distributed")
from referee.audit import batch, scheduler  # noqa: E402


@pytest.fixture(scope="module")
def dask(kernel):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def watch_worker():
    """From now on the worker has no SQLite, and notes what it audits."""
    audit, batch.audited = batch.audit, []

    def noting(bundle, *rest):
        batch.audited.append(bundle.match)
        return audit(bundle, *rest)

    batch.audit, sqlite3.connect, sqlite3.dbapi2.connect = noting, None, None


def test_workers_without_the_database_report_as_this_machine_does(recorder, dask):
    sealed = [disputed_match(recorder), *(Recording(recorder).rounds(1).seal().id for _ in range(2))]
    broken, live = Recording(recorder).rounds(0).seal().id, Recording(recorder).rounds(1).id
    with recorder.database.write() as connection:
        connection.execute(text("UPDATE archives SET log = x'00' WHERE \"match\" = :id"), {"id": broken})
        connection.execute(text("UPDATE seats SET name = 'Eve' WHERE \"match\" = :id"), {"id": sealed[1]})
    dask.run(watch_worker)
    there = answer("audit", "--all", "--scheduler", dask.scheduler.address, home=recorder.home, status=1)
    assert there == answer("audit", "--all", "--jobs", 1, home=recorder.home, status=1)
    assert {each["match"] for each in there if each["ok"]} == {sealed[0], sealed[2], live}
    audited = [match for each in dask.run(lambda: batch.audited).values() for match in each]
    assert sorted(audited) == sorted(sealed)


def test_workers_of_another_release_are_refused(recorder, dask, monkeypatch):
    Recording(recorder).rounds(0).seal()
    monkeypatch.setattr(scheduler, "rules_version", lambda: "newer")
    refused = command("audit", "--all", "--scheduler", dask.scheduler.address, home=recorder.home, status=2)
    assert "install one release" in refused.stderr


def test_a_scheduler_that_is_not_there_is_named(recorder, monkeypatch):
    Recording(recorder).rounds(0).seal()
    monkeypatch.setattr(scheduler, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "nonsense://127.0.0.1"):
            refused = command("audit", "--all", "--scheduler", address, home=recorder.home, status=2)
            assert f"no Dask scheduler answers at {address}" in refused.stderr


def test_a_match_that_kills_its_workers_costs_only_itself(recorder, dask):
    fatal, sound = (Recording(recorder).rounds(0).seal().id for _ in range(2))

    class Fatal(distributed.WorkerPlugin):
        def setup(self, worker):
            audit = batch.audit
            batch.audit = lambda bundle, *rest: os._exit(1) if bundle.match == fatal else audit(bundle, *rest)

    dask.register_plugin(Fatal())
    dask.cluster.scheduler.allowed_failures = 0
    reports = answer(
        "audit", fatal, sound, "--scheduler", dask.scheduler.address, home=recorder.home, status=3
    )
    assert [each["ok"] for each in reports] == [False, True]
    assert "died" in reports[0]["unconfirmed"][0]["message"]


def test_an_audit_ends_when_its_workers_vanish(recorder, dask, monkeypatch, request):
    Recording(recorder).rounds(0).seal()
    submit = scheduler._Dispatcher.submit

    def submit_to_nobody(self, target):
        monkeypatch.setattr(scheduler, "WORKER_SECONDS", 0.5)
        dask.cluster.scale(0)  # a worker that is only retired may come back
        dask.cluster.sync(dask.cluster._correct_state)
        request.addfinalizer(lambda: (dask.cluster.scale(2), dask.wait_for_workers(2)))
        return submit(self, target)

    monkeypatch.setattr(scheduler._Dispatcher, "submit", submit_to_nobody)
    ended = command("audit", "--all", "--scheduler", dask.scheduler.address, home=recorder.home, status=2)
    assert "has had no worker" in ended.stderr

import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import text

from storage import logs, matches, players, rooms
from storage.errors import StorageError
from storage.logs import Record
from storage.matches import MatchRow
from storage.rooms import Lease
from storage.writer import _Batch
from storage.writes import AddPlayer, CloseRoom, FinishMatch, OpenRoom, SavePlayer, SaveRid, SaveRoom
from tests.storage.databases import WAIT_SECONDS

A, B = Lease("AAAA", "node"), Lease("BBBB", "node")


def record(match, seq, at=0):
    return Record(match, seq, at, "input", b"body %d" % seq, b"link")


def log_of(database, match):
    with database.read() as connection:
        return logs.read_log(connection, match)


def open_rooms(writing):
    for lease in (A, B):
        assert writing.store([OpenRoom(lease.code, lease.owner, b"")], lease) == []


def hold(writing):
    """Keeps the writer busy, so that what is submitted next forms one group."""
    gate = threading.Event()
    writing.writer.run(lambda _: gate.wait(WAIT_SECONDS))
    return gate


def test_waiting_batches_share_one_commit_and_keep_their_order(database, writing):
    open_rooms(writing)
    gate = hold(writing)
    tickets = [writing.writer.submit([record("m", n), SaveRoom("AAAA", b"%d" % n)], A) for n in range(50)]
    gate.set()
    assert writing.commits.get(timeout=WAIT_SECONDS).through == tickets[-1]
    assert log_of(database, "m") == [record("m", n) for n in range(50)]
    assert writing.run(lambda c: rooms.find_room(c, "AAAA")).state == b"49"


def test_the_commit_window_grows_with_the_rooms_that_write(writing):
    def windows(leases):
        return [round(1000 * writing.writer._window_after([_Batch(1, (), each)])) for each in leases]

    assert windows([A, A, None, B]) == [2, 2, 2, 4]
    assert windows(Lease(f"ROO{n}", "node") for n in range(5)) == [6, 8, 10, 12, 12]
    assert windows([A] * 8)[-1] == 2


def test_a_rid_never_goes_down(writing):
    writing.store([AddPlayer("p", b"hash", "Ann", 5), SaveRid("p", 2**53), SaveRid("p", 7)])
    writing.store([SavePlayer("p", "安", "AAAA", b"notes")])
    stored = writing.run(lambda c: players.player_by_id(c, "p"))
    assert stored == players.PlayerRow("p", "安", 5, 2**53, "AAAA", b"notes")


def test_a_stale_owner_loses_that_room_alone(database, writing):
    open_rooms(writing)
    assert writing.run(lambda c: rooms.claim_room(c, A, "other")).lease == Lease("AAAA", "other", 2)
    assert writing.run(lambda c: rooms.claim_room(c, A, "third")) is None
    gate = hold(writing)
    stale = writing.writer.submit([record("a", 0)], A)
    last = writing.writer.submit([record("b", 0)], B)
    gate.set()
    assert [(each.ticket, each.lease) for each in writing.wait(last)] == [(stale, A)]
    assert (log_of(database, "a"), log_of(database, "b")) == ([], [record("b", 0)])


def test_a_taken_code_is_refused_and_a_released_one_is_not(writing):
    open_rooms(writing)
    assert writing.store([OpenRoom("AAAA", "other", b"")], Lease("AAAA", "other"))
    gate = hold(writing)
    writing.writer.submit([CloseRoom("AAAA")], A)
    last = writing.writer.submit([OpenRoom("AAAA", "node", b"again")], A)
    gate.set()
    assert writing.wait(last) == []
    assert writing.run(lambda c: rooms.find_room(c, "AAAA")).state == b"again"


def test_an_unstorable_batch_stops_its_room_and_no_other(database, writing):
    open_rooms(writing)
    gate = hold(writing)
    writing.writer.submit([record("a", 0), record("a", 1, at=2**70)], A)
    writing.writer.submit([record("b", 0)], B)
    last = writing.writer.submit([record("a", 2)], A)
    gate.set()
    assert [each.lease for each in writing.wait(last)] == [A, A]
    assert (log_of(database, "a"), log_of(database, "b")) == ([], [record("b", 0)])
    assert writing.outages.empty()


def test_a_finished_log_reads_the_same_even_if_its_commit_is_repeated(database, writing):
    writing.store([MatchRow("m", "AAAA", "solo-FUNNY", 1), record("m", 0)])
    for _ in range(2):
        assert writing.store([record("m", 1), FinishMatch("m", 9, "victory", 14, b"receipt")]) == []
        assert log_of(database, "m") == [record("m", 0), record("m", 1)]
        assert writing.run(logs.unfolded_matches) == ["m"]
        writing.run(lambda c: logs.fold_log(c, "m", logs.build_archive(c, "m")))
        assert log_of(database, "m") == [record("m", 0), record("m", 1)]
    assert writing.run(matches.unfinished_matches) == []
    assert writing.run(lambda c: c.scalar(text("SELECT count(*) FROM records"))) == 0


def test_a_failed_call_changes_nothing(writing):
    def ban_then_fail(connection):
        players.ban(connection, "p", "cheating", 1)
        raise LookupError

    with pytest.raises(LookupError):
        writing.run(ban_then_fail)
    assert writing.run(lambda c: players.ban_history(c, "p")) == []


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_locked_database_is_an_outage_that_loses_nothing(database, writing):
    with closing(sqlite3.connect(database.file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        writing.writer.submit([record("m", 0)])
        assert writing.outages.get(timeout=WAIT_SECONDS) == "database is locked"
        assert writing.writer.outage_reason == "it is locked"
        last = writing.writer.submit([record("m", 1)])
        with pytest.raises(StorageError, match="locked"):
            writing.run(lambda _: None)
        assert writing.commits.empty()
    assert writing.wait(last) == []
    assert writing.outages.get_nowait() is None
    assert log_of(database, "m") == [record("m", 0), record("m", 1)]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_a_full_database_is_an_outage_that_loses_nothing(database, writing):
    driver = writing.run(lambda c: c.connection.driver_connection)
    driver.execute("PRAGMA max_page_count=1")
    big = Record("m", 0, 0, "input", bytes(100_000), b"")
    ticket = writing.writer.submit([big])
    assert "full" in writing.outages.get(timeout=WAIT_SECONDS)
    assert writing.commits.empty()
    driver.execute("PRAGMA max_page_count=100000")
    assert writing.wait(ticket) == []
    assert log_of(database, "m") == [big]


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
def test_a_dropped_connection_is_an_outage_that_loses_nothing(database, writing):
    backend = writing.run(lambda c: c.scalar(text("SELECT pg_backend_pid()")))
    with database.read() as connection:
        connection.execute(text(f"SELECT pg_terminate_backend({backend}, 5000)"))
    assert writing.store([record("m", 0)]) == []
    assert "connection" in writing.outages.get_nowait()
    assert writing.outages.get_nowait() is None
    assert log_of(database, "m") == [record("m", 0)]

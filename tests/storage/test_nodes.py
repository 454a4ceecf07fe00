import time

import pytest
from sqlalchemy.exc import OperationalError

from storage import nodes
from storage.database import Database
from storage.errors import StorageError
from storage.nodes import NodeRow
from storage.players import player_by_id
from storage.rooms import Lease, find_room
from storage.writer import EVICTED
from storage.writes import AddPlayer, HoldPlayer, OpenRoom, SaveRid

pytestmark = pytest.mark.parametrize("url", ["postgres"], indirect=True)

HOUR = 3_600_000


def row(name, url="http://node"):
    same = dict.fromkeys(("machine", "rules", "sim_id", "module", "layout", "pack"), "x")
    return NodeRow(id=name, url=url, adopts=True, **same)


def evict_eventually(writing):
    for _ in range(500):
        if evicted := writing.run(lambda db: nodes.evict(db, "b")):
            return evicted
        time.sleep(0.02)
    return []


def test_only_a_lease_that_has_run_out_is_evicted_and_it_can_be_renewed_until_then(database):
    with database.write() as db:
        for name, lease in {"a": -1, "b": -1, "c": HOUR, "d": -1}.items():
            nodes.join(db, row(name), lease)
        assert nodes.renew(db, row("d"), HOUR)
        assert nodes.evict(db, by="b") == ["a"]
        assert not nodes.renew(db, row("a"), HOUR)
        assert [nodes.pin(db, each) for each in "abcd"] == [False, True, True, True]


def test_a_restart_at_the_same_address_need_not_wait(database):
    with database.write() as db:
        for each in (row("old"), row("new"), row("peer", "http://peer")):
            nodes.join(db, each, HOUR)
        nodes.expire_predecessors(db, row("new"))
        assert nodes.evict(db, by="new") == ["old"]


def test_a_node_that_froze_holding_row_locks_loses_them_and_its_writes(writing, url):
    writing.store([OpenRoom("R", "a", b"stored")], Lease("R", "a"))
    writing.run(lambda db: nodes.join(db, row("a"), -1))
    with Database(url, write=True) as frozen, frozen.connect_writer() as stuck:
        # As in the middle of a pipeline, where this timeout does not count.
        stuck.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
        assert nodes.pin(stuck, "a")
        stuck.exec_driver_sql("UPDATE rooms SET state = 'stale'")
        assert writing.run(lambda db: nodes.take_room(db, Lease("R", "a"), "b")) is None
        assert evict_eventually(writing) == ["a"]
        assert writing.run(nodes.orphans) == ["R"]
        with pytest.raises(OperationalError):
            stuck.commit()
    assert writing.run(lambda db: nodes.take_room(db, Lease("R", "a"), "b")).lease == Lease("R", "b", 2)
    assert writing.run(lambda db: find_room(db, "R")).state == b"stored"


def test_a_claim_does_not_fail_for_a_connection_that_was_lost_while_idle(writing, database):
    backend = writing.run(lambda db: db.exec_driver_sql("SELECT pg_backend_pid()").scalar())
    with database.read() as db:
        db.exec_driver_sql(f"SELECT pg_terminate_backend({backend}, 5000)")
    assert writing.run(nodes.orphans) == []


def test_an_evicted_writer_is_refused_everything(writing, database):
    writing.store([AddPlayer("p", b"hash", "Ada", 1)])
    writing.writer.guard = lambda db: nodes.pin(db, "gone")
    assert [each.cause for each in writing.store([SaveRid("p", 7)])] == [EVICTED]
    with pytest.raises(StorageError, match="evicted"):
        writing.run(nodes.orphans)
    with database.read() as db:
        assert player_by_id(db, "p").last_rid == -1


def test_one_node_takes_a_player_and_only_that_one_frees_them(writing):
    writing.store([AddPlayer("p", b"hash", "Ada", 1)])
    seen = writing.run(lambda db: player_by_id(db, "p"))
    assert writing.run(lambda db: [nodes.take_player(db, seen, each) for each in "ab"]) == [True, False]
    for by, holder in (("b", "a"), ("a", None)):
        writing.store([HoldPlayer("p", by, held=False)])
        assert writing.run(lambda db: player_by_id(db, "p")).node == holder

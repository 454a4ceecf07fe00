"""No crash, and no database that goes back in time, gets two disagreeing checkpoints signed."""

import random

from sqlalchemy import text

from referee.record.public_entries import PruneEntry
from referee.record.public_log.proofs import log_extends, stored_checkpoint
from referee.record.public_log.sequencer import Sequencer, publish_now
from storage.public_log import queue_entries, read_head
from tests.referee.record.helpers import answer
from tools.alterations import disputed_match


def queue(recorder, *names):
    with recorder.database.write() as connection:
        queue_entries(connection, [PruneEntry(match=name).queued() for name in names])


def test_even_a_checkpoint_whose_commit_was_lost_holds(any_recorder):
    chance, signed = random.Random(1), []
    for turn in range(40):
        queue(any_recorder, *(f"{turn} {n}" for n in range(chance.randrange(3))))
        with any_recorder.database.connect_writer() as connection:
            Sequencer(any_recorder.keyring).advance(connection)
            signed.append(stored_checkpoint(read_head(connection)))
            connection.commit() if chance.random() < 0.5 else connection.rollback()
        with any_recorder.database.write() as connection:  # after a crash, entries may queue in another order
            connection.execute(text("UPDATE log_entries SET number = -number WHERE position IS NULL"))
    publish_now(any_recorder.database, any_recorder.keyring)
    with any_recorder.database.read() as connection:
        assert len(set(signed)) > 10
        assert all(log_extends(connection, each) for each in signed)


def test_a_database_that_lost_signed_entries_gets_a_new_origin(any_recorder):
    def advance():
        for _ in range(3):
            with any_recorder.database.write() as connection:
                sequencer.advance(connection)
                head = read_head(connection)
        return stored_checkpoint(head)

    sequencer = Sequencer(any_recorder.keyring)
    first = advance()
    queue(any_recorder, "lost")
    lost = advance()
    with any_recorder.database.write() as connection:
        connection.execute(text("DELETE FROM log_entries WHERE position = 1"))
        connection.execute(text("UPDATE public_log SET size = 1, checkpoint = :note"), {"note": first.note})
    queue(any_recorder, "other")
    after = advance()
    assert (after.origin != lost.origin, after.size) == (True, 3)


def test_a_match_that_was_deleted_without_a_pruning_is_missed(recorder):
    match = disputed_match(recorder)
    with recorder.database.write() as connection:
        for table in ("matches", "archives", "seats", "verdicts", "disputes", "dispute_records", "texts"):
            connection.execute(text(f"DELETE FROM {table}"))
    (report,) = answer("audit", "--all", home=recorder.home, status=1)
    assert (report["match"], report["outcome"]) == (match, "fault")

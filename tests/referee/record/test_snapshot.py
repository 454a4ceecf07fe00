"""A snapshot saves replaying, and is never believed against the log."""

import msgspec
import pytest
from sqlalchemy import delete, update

from referee.record import snapshot
from referee.record.recovery import Recovery
from referee.record.replay import Replay
from storage.logs import find_snapshot
from storage.tables import snapshots
from tools.recording import Recording


def stored(recorder, match):
    with recorder.database.read() as connection:
        return find_snapshot(connection, match)


def recovered(recorder, match):
    with recorder.database.read() as connection:
        resumed = Recovery(recorder.content, recorder.keyring).recover(connection, match)
    logged = resumed.logged
    return (
        logged.match.saved_state(),
        logged.match.setup,
        logged.journal.seats,
        logged.journal.chain.head,
        resumed.verdicts,
        resumed.rounds,
    )


def richer(data):
    found = snapshot.read_snapshot(data)
    state = msgspec.msgpack.decode(found.state)
    state["players"][0]["funds"] += 7
    body = msgspec.msgpack.encode(msgspec.structs.replace(found, state=msgspec.msgpack.encode(state)))
    return snapshot._checksum(body) + body


@pytest.mark.parametrize("fault", [None, "stale", "damaged", "another match's", "another state"])
def test_recovery_is_the_same_with_any_snapshot_or_none(recorder, monkeypatch, fault):
    played = Recording(recorder, nonces=True).rounds(2)
    early = stored(recorder, played.id)
    played.play(lambda match: match.round == 5 and match.battles is not None)
    good = stored(recorder, played.id)
    data = {
        None: lambda: good,
        "stale": lambda: early,
        "damaged": lambda: good[:-9] + b"\xff" + good[-8:],
        "another match's": lambda: stored(recorder, Recording(recorder).rounds(1).id),
        "another state": lambda: richer(good),
    }[fault]()
    with recorder.database.write() as connection:
        connection.execute(update(snapshots).values(data=data))
    fed, feed = [], Replay.feed
    monkeypatch.setattr(Replay, "feed", lambda self, record: fed.append(record.seq) or feed(self, record))
    with_it, first = recovered(recorder, played.id), fed[0]
    with recorder.database.write() as connection:
        connection.execute(delete(snapshots))
    assert with_it == recovered(recorder, played.id)
    assert with_it[0] == played.logged.match.saved_state()
    assert (first > 2) == (fault in (None, "stale"))


def test_sealing_drops_the_snapshot(any_recorder):
    played = Recording(any_recorder).rounds(1)
    assert stored(any_recorder, played.id)
    assert stored(any_recorder, played.seal().id) is None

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


def stored(studio, match):
    with studio.database.read() as connection:
        return find_snapshot(connection, match)


def recovered(studio, match):
    with studio.database.read() as connection:
        resumed = Recovery(studio.content, studio.keyring).recover(connection, match)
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
def test_recovery_is_the_same_with_any_snapshot_or_none(studio, monkeypatch, fault):
    played = Recording(studio, nonces=True).rounds(2)
    early = stored(studio, played.id)
    played.play(lambda match: match.round == 5 and match.battles is not None)
    good = stored(studio, played.id)
    data = {
        None: lambda: good,
        "stale": lambda: early,
        "damaged": lambda: good[:-9] + b"\xff" + good[-8:],
        "another match's": lambda: stored(studio, Recording(studio).rounds(1).id),
        "another state": lambda: richer(good),
    }[fault]()
    with studio.database.write() as connection:
        connection.execute(update(snapshots).values(data=data))
    fed, feed = [], Replay.feed
    monkeypatch.setattr(Replay, "feed", lambda self, record: fed.append(record.seq) or feed(self, record))
    with_it, first = recovered(studio, played.id), fed[0]
    with studio.database.write() as connection:
        connection.execute(delete(snapshots))
    assert with_it == recovered(studio, played.id)
    assert with_it[0] == played.logged.match.saved_state()
    assert (first > 2) == (fault in (None, "stale"))


def test_sealing_drops_the_snapshot(any_studio):
    played = Recording(any_studio).rounds(1)
    assert stored(any_studio, played.id)
    assert stored(any_studio, played.seal().id) is None

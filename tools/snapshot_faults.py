"""Spoils the stored snapshots, for the simulator and the kill tests. A restart must not depend on them."""

from random import Random

from sqlalchemy import Connection, delete, select, update

from referee.record.snapshot import read_snapshot
from storage.tables import snapshots


class SnapshotFaults:
    """Each fault returns whether it found a snapshot to spoil."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._seen: dict[str, list[bytes]] = {}  # by match, oldest first

    def look(self, connection: Connection) -> dict[str, bytes]:
        """The snapshots by match. Only one that was seen here can come back as a stale one."""
        rows = connection.execute(select(snapshots.c.match, snapshots.c.data).order_by(snapshots.c.match))
        stored = {row.match: row.data for row in rows}
        for match, data in stored.items():
            if data not in (seen := self._seen.setdefault(match, [])) and _is_whole(data):
                seen.append(data)
        return stored

    def missing(self, connection: Connection) -> bool:
        return connection.execute(delete(snapshots)).rowcount > 0

    def stale(self, connection: Connection) -> bool:
        earlier = {
            match: self._random.choice(older)
            for match, data in self.look(connection).items()
            if (older := [each for each in self._seen[match][:-1] if each != data])
        }
        return _store(connection, earlier)

    def damaged(self, connection: Connection) -> bool:
        return _store(
            connection, {match: self._damage(data) for match, data in self.look(connection).items()}
        )

    def _damage(self, data: bytes) -> bytes:
        """Cut short, or with one byte changed."""
        at = self._random.randrange(len(data))
        changed = data[:at] + bytes([data[at] ^ self._random.randrange(1, 256)]) + data[at + 1 :]
        return self._random.choice((data[: at or 1], changed))


def _is_whole(data: bytes) -> bool:
    try:
        read_snapshot(data)
    except ValueError:
        return False
    return True


def _store(connection: Connection, by_match: dict[str, bytes]) -> bool:
    for match, data in by_match.items():
        connection.execute(update(snapshots).where(snapshots.c.match == match).values(data=data))
    return bool(by_match)

"""The real writer and tables, on a disk that fails, hangs and loses its answers."""

from collections.abc import Callable
from types import SimpleNamespace
from unittest.mock import patch

from sqlalchemy import Connection

from storage.database import Database
from storage.writer import RETRY_SECONDS, Committed, Writer, _Batch, _Call
from tools.simulator.world import World


class Disk:
    """It outlasts the servers, and keeps only what was committed."""

    def __init__(self, world: World, database: Database) -> None:
        self.database = database
        self.connection = database.connect_writer()
        self.connection.connection.driver_connection.execute("PRAGMA synchronous=OFF")
        self.commit_seconds = world.random.choice((0.0005, 0.01, 0.1))
        self.fails_until = 0.0
        self.hangs_until = 0.0
        self.loses_an_answer = False  # the next commit holds, and its writer is told that it failed


class SimulatedWriter(Writer):
    """Takes its turns on the event loop. `effect` is told of each step, and says whether its server lives."""

    def __init__(self, world: World, disk: Disk, effect: Callable[[], bool], **callbacks) -> None:
        self._world = world
        self._disk = disk
        self._effect = effect
        self._busy = False
        shared = SimpleNamespace(connect_writer=lambda: disk.connection, file=disk.database.file)
        with patch("threading.Thread"):
            super().__init__(shared, **callbacks)

    def close(self) -> None:
        self._closing = True

    def _enqueue(self, item: _Batch | _Call) -> None:
        self._effect()
        self._queue.append(item)
        self._take_next()

    def _take_next(self) -> None:
        if self._queue and not self._busy:
            self._busy = True
            work = self._queue.popleft() if isinstance(self._queue[0], _Call) else self._take_group()
            self._later(self._disk.commit_seconds * self._world.random.random(), self._attempt, work)

    def _later(self, seconds: float, step: Callable, work: object) -> None:
        self._world.loop.call_later(seconds, lambda: self._effect() and step(work))

    def _attempt(self, work: list[_Batch] | _Call) -> None:
        disk, now = self._disk, self._world.seconds
        if now < disk.hangs_until:
            self._later(disk.hangs_until - now, self._attempt, work)
        elif isinstance(work, _Call):
            self._call(work)
            self._finish(None)
        elif now < disk.fails_until or disk.loses_an_answer:
            if disk.loses_an_answer:
                disk.loses_an_answer = False
                self._commit(work)
            self._report_outage("the disk failed")
            self._later(RETRY_SECONDS, self._attempt, work)
        else:
            committed = Committed(work[-1].ticket, self._commit(work))
            self._later(disk.commit_seconds * self._world.random.random(), self._finish, committed)

    def _finish(self, committed: Committed | None) -> None:
        if committed is not None:
            self._report_outage(None)
            self._on_commit(committed)
        self._busy = False
        self._take_next()

    def _connect(self) -> Connection:
        return self._disk.connection

    def _disconnect(self, error: BaseException | None = None) -> None:
        """The connection is the disk's."""

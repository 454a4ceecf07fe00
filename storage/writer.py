"""The one thread that writes for a server: it commits in groups, in order, and outlasts outages."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from storage.database import Database
from storage.errors import StorageError, cause_of, code_of, driver_error, public_cause
from storage.rooms import Lease
from storage.writes import CloseRoom, OpenRoom, Statements, Write

T = TypeVar("T")

COMMIT_WINDOW_SECONDS = 0.002  # for each batch of the last group, or each room that wrote lately
LONGEST_WINDOW_SECONDS = 0.012
RECENT_BATCHES = 8
RETRY_SECONDS = 0.2
LONG_CALL_SECONDS = 1
MAX_GROUP_BATCHES = 2_000
MAX_BACKLOG = 20_000
EVICTED = "this server was evicted from its cluster"
LEASE_LOST = "the room has another owner, or is closed"


class RefusedBatch(msgspec.Struct, frozen=True):
    """A batch that was not stored. No later batch under its lease will be: drop that room."""

    ticket: int
    lease: Lease | None
    cause: str


class Committed(msgspec.Struct, frozen=True):
    through: int  # every batch with a ticket up to this one is durable, unless it is refused here
    refused: tuple[RefusedBatch, ...] = ()


class _Batch(msgspec.Struct):
    ticket: int
    writes: Sequence[Write]
    lease: Lease | None


class _Call(msgspec.Struct):
    work: Callable[[Connection], Any]
    future: Future[Any]


class Writer:
    """Both callbacks run on the writer's thread. `on_outage` gets the cause, then None when it is over.

    `submit` is for one thread; `run` is for any.
    """

    def __init__(
        self,
        database: Database,
        on_commit: Callable[[Committed], object],
        on_outage: Callable[[str | None], object],
        window: float = COMMIT_WINDOW_SECONDS,
    ) -> None:
        self.outage: str | None = None  # its cause, for the log
        self.outage_reason = ""  # of the latest outage, in words that anyone may read
        self.guard: Callable[[Connection], bool] | None = None  # without its leave, no transaction writes
        self._database = database
        self._on_commit = on_commit
        self._on_outage = on_outage
        self._window = window
        self._connection: Connection | None = database.connect_writer()
        self._statements = Statements(self._connection.dialect)
        self._driver = self._connection.dialect.loaded_dbapi
        self._tickets = itertools.count(1)
        self._queue: deque[_Batch | _Call] = deque()
        self._broken: dict[Lease, str] = {}  # storing more of these rooms would leave a gap in their logs
        self._recent_leases: deque[Lease] = deque(maxlen=RECENT_BATCHES)
        self._wake = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._serve, name="storage-writer", daemon=True)
        self._thread.start()

    @property
    def overloaded(self) -> bool:
        """While this holds, the caller must take on no new work: a write is never dropped."""
        return len(self._queue) >= MAX_BACKLOG

    def submit(self, writes: Sequence[Write], lease: Lease | None = None) -> int:
        """Queues writes that commit together or not at all, and returns their ticket."""
        ticket = next(self._tickets)
        self._enqueue(_Batch(ticket, writes, lease))
        return ticket

    def run(self, work: Callable[[Connection], T]) -> Future[T]:
        """Runs a function in a transaction of its own, after all that is queued. It fails in an outage."""
        future: Future[T] = Future()
        if self.outage or self.overloaded or self._closing:
            future.set_exception(StorageError(self.outage or "the database is taking no more work"))
        else:
            self._enqueue(_Call(work, future))
        return future

    def run_long(self, work: Callable[[Connection], T]) -> Future[T]:
        """For work that may keep other writes waiting. Once it does, that is an outage, and clocks stop."""

        def begin_outage() -> None:
            self.outage_reason = "it is being rewritten"
            self._report_outage(self.outage_reason)

        def watched(connection: Connection) -> T:
            (timer := threading.Timer(LONG_CALL_SECONDS, begin_outage)).start()
            try:
                return work(connection)
            finally:
                timer.cancel()
                timer.join()
                self._report_outage(None)

        return self.run(watched)

    def close(self) -> None:
        """Blocks until all that is queued is stored. In an outage it gives that up: none was acknowledged."""
        self._closing = True
        self._wake.set()
        self._thread.join()

    def _enqueue(self, item: _Batch | _Call) -> None:
        self._queue.append(item)
        if not self._wake.is_set():
            self._wake.set()

    def _serve(self) -> None:
        while self._queue or not self._closing:
            if not self._queue:
                self._wake.clear()  # only now, so that a busy writer's callers never have to set it
                if not self._queue and not self._closing:
                    self._wake.wait()
            elif isinstance(call := self._queue[0], _Call):
                self._queue.popleft()
                self._call(call)
            else:
                began = time.monotonic()
                if not self._store(group := self._take_group()):
                    break
                window = self._window_after(group)
                if len(self._queue) < MAX_GROUP_BATCHES:
                    time.sleep(max(0, began + window - time.monotonic()))
        for item in list(self._queue):
            if isinstance(item, _Call):
                item.future.cancel()
        self._disconnect()

    def _window_after(self, group: list[_Batch]) -> float:
        """A lone write waits for nothing. The busier the server, the more writes share a commit.

        Rooms count too: many that each write seldom would otherwise get a commit for every write.
        """
        self._recent_leases.extend(batch.lease for batch in group[-RECENT_BATCHES:] if batch.lease)
        sharers = max(len(group), len(set(self._recent_leases)))
        return min(self._window * sharers, max(self._window, LONGEST_WINDOW_SECONDS))

    def _take_group(self) -> list[_Batch]:
        group: list[_Batch] = []
        while self._queue and len(group) < MAX_GROUP_BATCHES and isinstance(batch := self._queue[0], _Batch):
            self._queue.popleft()
            group.append(batch)
            # A group is applied kind by kind, which would put a code's reuse before its release.
            if CloseRoom in map(type, batch.writes):
                break
        return group

    def _store(self, group: list[_Batch]) -> bool:
        """Tries until the group is stored or refused. False if the writer was closed in an outage."""
        while True:
            try:
                refused = self._commit(group)
            except Exception as error:
                self._disconnect(error)
                if _is_outage(error, self._driver):
                    self.outage_reason = public_cause(error)
                    self._report_outage(cause_of(error))
                    if self._closing:
                        return False
                    time.sleep(RETRY_SECONDS)
                    continue
                if len(group) > 1:  # find the batch at fault, and spare the others
                    return all(self._store([batch]) for batch in group)
                refused = self._refuse(group[0], cause_of(error))
            self._report_outage(None)
            self._on_commit(Committed(group[-1].ticket, refused))
            return True

    def _commit(self, group: list[_Batch]) -> tuple[RefusedBatch, ...]:
        connection = self._connect()
        leases = {batch.lease for batch in group if batch.lease is not None}
        opened = [write for batch in group for write in batch.writes if type(write) is OpenRoom]
        with connection.begin():
            if self.guard is not None and not self.guard(connection):
                return tuple(RefusedBatch(each.ticket, each.lease, EVICTED) for each in group)
            self._statements.open_rooms(connection, opened)
            lost: dict[Lease | None, str] = {
                held: self._broken[held] for held in leases & self._broken.keys()
            }
            lost |= dict.fromkeys(self._statements.lost_leases(connection, leases), LEASE_LOST)
            allowed = (write for batch in group if batch.lease not in lost for write in batch.writes)
            self._statements.apply(connection, allowed)
        return tuple(
            RefusedBatch(each.ticket, each.lease, lost[each.lease]) for each in group if each.lease in lost
        )

    def _refuse(self, batch: _Batch, cause: str) -> tuple[RefusedBatch, ...]:
        if batch.lease is not None:
            self._broken[batch.lease] = cause
        return (RefusedBatch(batch.ticket, batch.lease, cause),)

    def _call(self, call: _Call) -> None:
        if not call.future.set_running_or_notify_cancel():
            return
        if self._database.file is None:
            self._disconnect()  # the pool then tests it: PostgreSQL may have restarted since its last use
        try:
            connection = self._connect()
            with connection.begin():
                if self.guard is not None and not self.guard(connection):
                    raise StorageError(EVICTED)
                result = call.work(connection)
        except (SQLAlchemyError, self._driver.Error) as error:
            self._disconnect(error)
            call.future.set_exception(StorageError(cause_of(error)))
        except Exception as error:
            call.future.set_exception(error)
        else:
            call.future.set_result(result)

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = self._database.connect_writer()
        return self._connection

    def _disconnect(self, error: BaseException | None = None) -> None:
        if self._connection is not None:
            with suppress(SQLAlchemyError):  # it may be broken already
                self._connection.close()
            self._connection = None
        if error is not None:
            self._database.leave_standby(error)

    def _report_outage(self, cause: str | None) -> None:
        if cause != self.outage:
            self.outage = cause
            self._on_outage(cause)


def _is_outage(error: BaseException, driver: Any) -> bool:
    """True if the database is at fault, not the values that it was given."""
    if isinstance(error, StorageError):  # a new connection was refused
        return True
    error = driver_error(error)
    if not isinstance(error, driver.Error) or isinstance(error, driver.DataError | driver.IntegrityError):
        return False
    # Drivers raise this for a value that they cannot bind. With a code, PostgreSQL itself refused.
    return not isinstance(error, driver.ProgrammingError) or bool(code_of(error))

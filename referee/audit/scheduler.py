"""Audits on a Dask cluster. The workers get each match from here, and need no database, home or key."""

import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any

from distributed import Client, KilledWorker
from distributed import Future as Remote
from msgspec import msgpack
from msgspec.structs import replace

from referee.audit import batch
from referee.audit.batch import Submit, Target
from referee.audit.report import Report
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.record.bundle import MatchBundle
from referee.record.errors import UnreadableError
from referee.record.version import rules_version
from sim.identity import source_id
from storage.database import Database

CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # to wait for the first worker, and for another when all have gone
POLL_SECONDS = 1


@contextmanager
def on_cluster(
    address: str, database: Database | None, resources: AuditResources, trust: Trust
) -> Iterator[Submit]:
    """Raises `UnreadableError` if the cluster cannot do the work."""
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UnreadableError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, WORKER_SECONDS)
            client.submit(_require_release, _release(), pure=False).result(WORKER_SECONDS)
        except Exception as error:  # a worker may raise anything while it imports this package
            raise UnreadableError(f"the workers of {address} cannot audit: {error}") from None
        with _watched(client, address) as failure:
            yield _Dispatcher(client, database, resources, trust, failure).submit


@contextmanager
def _watched(client: Client, address: str) -> Iterator[Future[None]]:
    """The future fails once the cluster has gone too long without a worker. Dask would wait for ever."""
    failure, done = Future[None](), threading.Event()

    def watch() -> None:
        last_seen = monotonic()
        while not done.wait(POLL_SECONDS):
            with suppress(Exception):  # a scheduler that does not answer has no workers either
                if client.sync(client.scheduler.ncores, callback_timeout=CONNECT_SECONDS):  # type: ignore[no-untyped-call,union-attr]
                    last_seen = monotonic()
            if monotonic() - last_seen > WORKER_SECONDS:
                cause = f"the Dask cluster at {address} has had no worker for {WORKER_SECONDS} s"
                failure.set_exception(UnreadableError(cause))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield failure
    finally:
        done.set()


class _Dispatcher:
    def __init__(
        self,
        client: Client,
        database: Database | None,
        resources: AuditResources,
        trust: Trust,
        failure: Future[None],
    ) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._database = database
        self._resources = resources
        self._trust = trust
        self._failure = failure
        self._blobs: dict[str, Remote[bytes]] = {}  # packs and kernels travel once

    def submit(self, target: Target) -> Future[Report]:
        answer: Future[Report] = Future()
        answer.set_running_or_notify_cancel()
        if bundle := self._fit_to_send(target):
            blobs = {name: self._shared(name, data) for name, data in bundle.blobs.items()}
            packed = msgpack.encode(replace(bundle, blobs={}))
            sent = self._executor.submit(_audit, bundle.match, packed, blobs, self._trust, _release())
            sent.add_done_callback(partial(_settle, target, answer))
            self._failure.add_done_callback(partial(_settle, target, answer))
        else:
            answer.set_result(batch.audit_target(target, self._database, self._resources, self._trust))
        return answer

    def _fit_to_send(self, target: Target) -> MatchBundle | None:
        """A live match's seed stays here. So does an export, as no CPU limit holds in a worker's thread."""
        if not isinstance(target, str):
            return None
        try:
            bundle = batch.bundle_of(target, self._database, self._trust)
        except Exception:  # the audit meets it again, and reports it
            return None
        return bundle if bundle.sealed else None

    def _shared(self, name: str, data: bytes) -> "Remote[bytes]":
        if name not in self._blobs:  # a task, unlike scattered data, outlives the worker that holds it
            self._blobs[name] = self._client.submit(bytes, data, pure=False)
        return self._blobs[name]


def _settle(target: Target, answer: Future[Report], sent: Future[Any]) -> None:
    with suppress(InvalidStateError):  # the cluster's failure and a late report may both come
        try:
            report = sent.result()
        except KilledWorker:  # perhaps by another match on the same worker
            answer.set_exception(BrokenExecutor())
        except Exception as error:
            answer.set_exception(UnreadableError(f"the Dask cluster failed at match {target}: {error}"))
        else:
            answer.set_result(report)


def _release() -> str:
    return f"rules {rules_version()} and kernel {source_id()}"


def _require_release(wanted: str) -> None:
    """Other rules could find fault with a sound record."""
    if _release() != wanted:
        raise UnreadableError(
            f"one has {_release()}, and this command has {wanted}; install one release on all"
        )


def _audit(match: str, packed: bytes, blobs: dict[str, bytes], trust: Trust, release: str) -> Report:
    def unpack() -> MatchBundle:
        return replace(msgpack.decode(packed, type=MatchBundle), blobs=blobs)

    _require_release(release)  # each worker may have its own
    return batch.audit_loaded(match, unpack, batch.worker_resources(), trust)

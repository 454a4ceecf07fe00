"""Audits on a Dask cluster. The workers get each match from here, and need no database, home or key."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial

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
FIRST_WORKER_SECONDS = 60


@contextmanager
def on_cluster(
    address: str, database: Database | None, workshop: AuditResources, trust: Trust
) -> Iterator[Submit]:
    """Raises `UnreadableError` if the cluster cannot do the work."""
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UnreadableError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, FIRST_WORKER_SECONDS)
            client.submit(_require_release, _release(), pure=False).result()
        except Exception as error:  # a worker may raise anything while it imports this package
            raise UnreadableError(f"the workers of {address} cannot audit: {error}") from None
        yield _Dispatcher(client, database, workshop, trust).submit


class _Dispatcher:
    def __init__(
        self, client: Client, database: Database | None, workshop: AuditResources, trust: Trust
    ) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._database = database
        self._workshop = workshop
        self._trust = trust
        self._blobs: dict[str, Remote[bytes]] = {}  # packs and kernels travel once

    def submit(self, target: Target) -> Future[Report]:
        answer: Future[Report] = Future()
        answer.set_running_or_notify_cancel()
        if dossier := self._fit_to_send(target):
            blobs = {name: self._shared(name, data) for name, data in dossier.blobs.items()}
            packed = msgpack.encode(replace(dossier, blobs={}))
            sent = self._executor.submit(_audit, dossier.match, packed, blobs, self._trust, _release())
            sent.add_done_callback(partial(_settle, target, answer))
        else:
            answer.set_result(batch.audit_target(target, self._database, self._workshop, self._trust))
        return answer

    def _fit_to_send(self, target: Target) -> MatchBundle | None:
        """A live match's seed stays here. So does an export, as no CPU limit holds in a worker's thread."""
        if not isinstance(target, str):
            return None
        try:
            dossier = batch.dossier_of(target, self._database)
        except Exception:  # the audit meets it again, and reports it
            return None
        return dossier if dossier.sealed else None

    def _shared(self, name: str, data: bytes) -> "Remote[bytes]":
        if name not in self._blobs:  # a task, unlike scattered data, outlives the worker that holds it
            self._blobs[name] = self._client.submit(bytes, data, pure=False)
        return self._blobs[name]


def _settle(target: Target, answer: Future[Report], sent: Future[Report]) -> None:
    try:
        answer.set_result(sent.result())
    except KilledWorker:  # perhaps by another match on the same worker
        answer.set_exception(BrokenExecutor())
    except Exception as error:
        answer.set_exception(UnreadableError(f"the Dask cluster failed at match {target}: {error!r}"))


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
    return batch.audit_loaded(match, unpack, batch.worker_workshop(), trust)

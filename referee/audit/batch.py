"""Audits many matches on any executor. One bad match never stops the rest."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from itertools import islice
from pathlib import Path

from sqlalchemy import URL

from referee.audit.audit import audit
from referee.audit.cpu_limit import OutOfTime, cpu_limit
from referee.audit.report import Check, Finding, Report
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.record.bundle import MatchBundle, PrunedError, load_bundle
from referee.record.errors import UnreadableError
from referee.record.export import read_export
from rules.refusal import RefusedError
from storage.database import Database
from storage.errors import DamagedError, StorageError
from storage.keys import list_keys
from storage.matches import is_match_id

Target = str | Path  # a stored match's id, or an export
Submit = Callable[[Target], Future[Report]]
Pool = Callable[[], AbstractContextManager[Submit]]

IN_FLIGHT = 64


class _DeletedError(Exception):
    """The database lacks a match for which its own key signed a receipt."""


def audit_target(
    target: Target, database: Database | None, resources: AuditResources, trust: Trust
) -> Report:
    return audit_loaded(target, partial(bundle_of, target, database, trust), resources, trust)


def audit_loaded(
    target: Target, load: Callable[[], MatchBundle], resources: AuditResources, trust: Trust
) -> Report:
    """Whatever goes wrong becomes a finding."""
    try:
        with cpu_limit():
            report = audit(load(), resources, trust)
    except DamagedError as error:
        report = _failed(target, Check.FORMAT, str(error))
    except _DeletedError:
        cause = "the server signed a receipt for this match, which was deleted and not pruned"
        report = _failed(target, Check.RECEIPT, cause)
    except (UnreadableError, RefusedError, StorageError) as error:
        report = _failed(target, Check.UNREADABLE, str(error))
    except OutOfTime as stop:
        report = _unfinished(target, str(stop))
    except Exception as error:
        report = _failed(target, Check.FORMAT, f"the record cannot be replayed: {error!r}")
    report.file = _name(target) if isinstance(target, Path) else None
    return report


def audit_in_worker(target: Target, url: URL | None, trust: Trust) -> Report:
    try:
        database = None if url is None else _worker_database(url)
    except StorageError as error:
        return _failed(target, Check.UNREADABLE, str(error))
    return audit_target(target, database, worker_resources(), trust)


@contextmanager
def on_this_machine(start: Callable[[], Executor], url: URL | None, trust: Trust) -> Iterator[Submit]:
    """Each worker reads its matches for itself."""
    with start() as executor:
        yield lambda target: executor.submit(audit_in_worker, target, url, trust)


def audit_many(targets: Sequence[Target], pool: Pool) -> Iterator[tuple[int, Report]]:
    """Yields each target's position and report as they finish."""
    waiting = iter(range(len(targets)))
    while True:
        suspects: list[int] = []
        with pool() as submit:
            yield from _until_broken(submit, targets, waiting, suspects)
        if not suspects:
            return
        yield from _one_by_one(targets, suspects, pool)


def _until_broken(
    submit: Submit,
    targets: Sequence[Target],
    waiting: Iterator[int],
    suspects: list[int],
    width: int = IN_FLIGHT,
) -> Iterator[tuple[int, Report]]:
    """A worker that dies takes the pool with it; all that was in flight goes to `suspects`."""
    running: dict[Future[Report], int] = {}
    try:
        while True:
            for position in islice(waiting, width - len(running)):
                suspects.append(position)
                running[submit(targets[position])] = position
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                report, position = future.result(), running.pop(future)
                suspects.remove(position)
                yield position, report
    except BrokenExecutor:
        return
    finally:
        for future in running:
            future.cancel()


def _one_by_one(targets: Sequence[Target], suspects: list[int], pool: Pool) -> Iterator[tuple[int, Report]]:
    waiting = iter(suspects)
    while True:
        culprit: list[int] = []
        with pool() as submit:
            yield from _until_broken(submit, targets, waiting, culprit, width=1)
        if not culprit:
            return
        yield culprit[0], _unfinished(targets[culprit[0]], "the process that audited it died")


def bundle_of(target: Target, database: Database | None, trust: Trust) -> MatchBundle:
    if isinstance(target, Path):
        if not os.path.lexists(target):
            raise UnreadableError("it is neither a match id, which has 19 hex digits, nor a file")
        return read_export(target)
    if database is None:
        raise UnreadableError("there is no database to look it up in")
    if not is_match_id(target):
        raise DamagedError("the database holds rows under this match id, which no server gives out")
    with database.read() as connection:
        try:
            return load_bundle(connection, target, trust.checkpoint)
        except RefusedError as missing:
            keys = {each.key for each in list_keys(connection)}
            signed = any(each.genuine and each.signature.key in keys for each in trust.receipts_of(target))
            if signed and not isinstance(missing, PrunedError):
                raise _DeletedError from None
            raise


def _name(target: Target) -> str:
    """A file's name may hold bytes that JSON cannot."""
    return str(target).encode(errors="replace").decode()


def _failed(target: Target, check: Check, message: str) -> Report:
    return Report(match=_name(target), findings=[Finding(check, None, _name(message))]).concluded()


def _unfinished(target: Target, cause: str) -> Report:
    return Report(match=_name(target), unconfirmed=[Finding(Check.RULES, None, cause)]).concluded()


@cache
def worker_resources() -> AuditResources:
    return AuditResources()


@cache
def _worker_database(url: URL) -> Database:
    return Database(url)

"""`referee audit`: checks stored matches and exports."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.common import (
    BAD_INPUT,
    DEFAULT_HOME,
    FAULT_FOUND,
    DbOption,
    HomeOption,
    JsonOption,
    error_console,
    fail,
    option,
    print_error,
    print_json,
)
from referee.cli.kernel import ready_kernel

if TYPE_CHECKING:
    from referee.audit.batch import Target
    from referee.audit.report import Report
    from referee.audit.trust import Trust
    from storage.database import Database

EXIT_STATUS = {"unreadable": BAD_INPUT, "fault": FAULT_FOUND, "incomplete": 3}  # the first that applies
FEWEST_FOR_A_POOL = 6  # starting a worker costs about as much as two audits


def audit(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ID or FILE]...", help="Stored matches, or exports.")
    ] = None,
    every: Annotated[bool, option("--all", "Audit every stored match.")] = False,
    key: Annotated[
        list[str] | None, option("--key", "Accept only this public key, or those in a saved /api/keys.")
    ] = None,
    receipt: Annotated[
        list[Path] | None, option("--receipt", "A player's receipts to hold against it.")
    ] = None,
    checkpoint: Annotated[
        Path | None, option("--checkpoint", "A saved checkpoint, which the public log must extend.")
    ] = None,
    expect_pack: Annotated[
        str | None, option("--expect-pack", "The right pack: a folder, a hash, or `bundled`.")
    ] = None,
    jobs: Annotated[int | None, option("--jobs", "Processes to use; by default one a core.", min=1)] = None,
    scheduler: Annotated[
        str | None, option("--scheduler", "Address of a Dask scheduler, whose workers audit instead.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
    csv: Annotated[bool, option("--csv", "Print a row for each match.")] = False,
) -> None:
    """Check chain and seal, and replay rules and battles. Exits with 1 on a fault, and 3 if incomplete."""
    from referee.audit.trust import Trust, expected_pack, read_keys, read_receipts, read_saved_checkpoint
    from referee.cli.audit_text import print_reports, print_reports_csv
    from referee.cli.operating import explained
    from storage.matches import is_match_id

    if json and csv:
        fail("choose --json or --csv")
    if scheduler and jobs:
        fail("choose --jobs or --scheduler")
    if scheduler and find_spec("distributed") is None:
        fail("--scheduler needs an extra: pip install 'stronghold-referee[cluster]'")
    if every and names:
        fail("name matches or give --all, not both")
    with explained(), ExitStack() as stack:
        files = [read_receipts(path) for path in receipt or []]
        trust = Trust(
            keys=read_keys(key or []),
            receipts=tuple(each for file in files for each in file),
            checkpoint=None if checkpoint is None else read_saved_checkpoint(checkpoint),
            pack=None if expect_pack is None else expected_pack(expect_pack),
        )
        names = names or ([] if every else [*dict.fromkeys(each.statement.match for each in trust.receipts)])
        if not (names or every):
            fail("name a match or an export, or give --all")
        targets, database = _targets(names, every, home, db, stack)
        if every and database:
            targets += sorted(
                {
                    each.statement.match for each in trust.receipts if is_match_id(each.statement.match)
                }.difference(targets)
            )
            if not targets:
                _require_extended(database, trust)
        reports = _run(targets, database, trust, jobs, scheduler)
        if every and database:
            reports = _still_stored(reports, database)
    if json:
        print_json(reports)
    else:
        print_reports_csv(reports) if csv else print_reports(reports, brief=every)
    audited = {report.match for report in reports}
    for file in (file for file in files if audited.isdisjoint(each.statement.match for each in file)):
        unmatched = file[0].statement.match
        fail(f"there is a receipt for match {unmatched}, which is not among those audited", FAULT_FOUND)
    outcomes = {report.outcome.value for report in reports}
    raise typer.Exit(next((status for outcome, status in EXIT_STATUS.items() if outcome in outcomes), 0))


def _targets(
    names: list[str], every: bool, home: Path, db: str | None, stack: ExitStack
) -> tuple[list["Target"], "Database | None"]:
    """Exports alone need no database."""
    from storage.database import Database, database_url
    from storage.errors import StorageError
    from storage.ids import plain_id
    from storage.matches import all_match_ids, is_match_id

    targets: list[Target] = [match if is_match_id(match := plain_id(name)) else Path(name) for name in names]
    if names and all(isinstance(target, Path) for target in targets):
        return targets, None
    try:
        database = stack.enter_context(Database(database_url(home, db)))
    except StorageError as error:
        if every:
            raise
        print_error(error)
        return targets, None  # each argument still gets its report
    if every:
        with database.read() as connection:
            targets = list(all_match_ids(connection))
    return targets, database


def _require_extended(database: "Database", trust: "Trust") -> None:
    """Each match's report says this too, but a database may have been emptied."""
    from referee.audit.publication import FORKED
    from referee.record.public_log.proofs import log_extends

    with database.read() as connection:
        if trust.checkpoint is not None and not log_extends(connection, trust.checkpoint):
            fail(FORKED, FAULT_FOUND)


def _still_stored(reports: list["Report"], database: "Database") -> list["Report"]:
    """A match that was pruned between its listing and its turn is no fault."""
    from storage.matches import all_match_ids

    if not any(report.unreadable for report in reports):
        return reports
    with database.read() as connection:
        stored = set(all_match_ids(connection))
    return [report for report in reports if report.match in stored or not report.unreadable]


def _run(
    targets: list["Target"],
    database: "Database | None",
    trust: "Trust",
    jobs: int | None,
    scheduler: str | None,
) -> list["Report"]:
    from rich.progress import MofNCompleteColumn, Progress

    from referee.audit.batch import audit_many, audit_target, on_this_machine
    from referee.audit.resources import AuditResources
    from referee.workers import cores, local_pool

    if not targets:
        return []
    workers = min(jobs or (cores() if len(targets) >= FEWEST_FOR_A_POOL else 1), len(targets))
    done: Iterator[tuple[int, Report]]
    if scheduler:
        from referee.audit.scheduler import on_cluster

        done = audit_many(
            targets, partial(on_cluster, scheduler, database, AuditResources(ready_kernel), trust)
        )
    elif workers > 1:
        ready_kernel()  # before any worker needs it, so that it is built once and in sight
        url = database.url if database else None
        done = audit_many(targets, partial(on_this_machine, partial(local_pool, workers), url, trust))
    else:
        resources = AuditResources(ready_kernel)
        done = enumerate(audit_target(target, database, resources, trust) for target in targets)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    shown = error_console.is_terminal and len(targets) > 1
    with Progress(*columns, console=error_console, transient=True, disable=not shown) as progress:
        reports = dict(progress.track(done, total=len(targets), description="Auditing"))
    return [reports[position] for position in range(len(targets))]

"""The audit of one match: chain and seal first, then the rules, then every battle."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from referee.audit.battles import BattleAudit
from referee.audit.cpu_limit import OutOfTime
from referee.audit.ending import ending_difference
from referee.audit.integrity import Integrity
from referee.audit.packs import check_pack
from referee.audit.report import Accusation, Check, Finding, Report
from referee.audit.reruns import Reruns
from referee.audit.resources import AuditResources
from referee.audit.seats import SeatAudit
from referee.audit.timeline import MatchTimeline
from referee.audit.trust import Trust
from referee.record.bundle import MatchBundle, blob_names
from referee.record.entries import Header, read_header
from referee.record.errors import RecordError
from referee.record.texts import by_hash, named_seats
from referee.record.version import describe_rules, is_current, revision_of

# With such a fault, the keys in the header may not be the players'.
DOUBT_THE_KEYS = (Check.CHAIN, Check.SEAL, Check.KEY, Check.RECEIPT, Check.LOG)


def audit(bundle: MatchBundle, resources: AuditResources, trust: Trust | None = None) -> Report:
    report = Report(match=bundle.match)
    report.coverage.records = len(bundle.log)
    trust = trust or Trust()
    integrity = Integrity(bundle, trust, report)
    try:
        if integrity.intact or not bundle.log:
            if not bundle.log and bundle.index and bundle.index.log_entries:
                raise RecordError(0, "the log is missing: the match is in the public log, and was deleted")
            header = read_header(bundle.log)
            report.mode, report.started, report.verify = header.mode, header.started, header.verify.value
            report.seats = named_seats(header, by_hash(bundle.texts))
            check_pack(header, trust, resources, report)
            integrity.check(header)
            if not any(finding.check is Check.FILES for finding in report.findings):
                _derive(replace(bundle, log=integrity.intact), header, integrity, resources, report)
    except RecordError as error:
        report.fault(Check.FORMAT, error.seq, str(error))
    except OutOfTime as stop:
        report.unconfirmed.append(Finding(Check.RULES, None, str(stop)))
    return report.concluded()


def _derive(
    bundle: MatchBundle, header: Header, integrity: Integrity, resources: AuditResources, report: Report
) -> None:
    timeline = MatchTimeline(bundle, header, resources)
    _check_replay(bundle, timeline, report)
    seats, seal = SeatAudit(bundle.log, timeline, report), integrity.seal
    if integrity.receipts is not None and timeline.malformed is None:
        integrity.receipts.check_intents(seats.intents_after)
    if seal and timeline.match and (error := ending_difference(timeline.match, bundle.log, seal)):
        found = report.findings if timeline.is_current(error.seq) else report.unconfirmed
        found.append(Finding(Check.RULES, error.seq, str(error)))
    verdicts = [each for battle in timeline.battles.values() for each in battle.verdicts]
    report.verdicts = dict(Counter(verdict.verdict.value for _, verdict in verdicts))
    proven: set[int] = set()
    if bundle.blobs.keys() >= blob_names(bundle.log):
        for checked in _check_battles(Reruns(bundle, timeline, resources), report):
            proven |= checked.proven_verdicts(seats.signed_reports)
    if any(each.check in DOUBT_THE_KEYS for each in report.findings):
        proven.clear()
    report.accusations = [
        Accusation(**asdict(verdict), proven=seq in proven)
        for seq, verdict in verdicts
        if verdict.verdict.accuses
    ]


def _check_replay(bundle: MatchBundle, timeline: MatchTimeline, report: Report) -> None:
    coverage, releases = report.coverage, [release for _, release in timeline.releases]
    coverage.inputs, coverage.inputs_replayed = timeline.inputs, timeline.replayed
    coverage.same_rules = all(map(is_current, releases))
    report.revision = revision_of(releases[0])
    report.rules = ", then ".join(dict.fromkeys(map(describe_rules, releases[:10])))
    if timeline.malformed is not None:
        report.fault(Check.FORMAT, timeline.malformed.seq, str(timeline.malformed))
    parted, whole = timeline.parted, len(bundle.log) == coverage.records
    if parted is not None and (whole or (parted.seq or 0) < len(bundle.log)):
        found = report.findings if timeline.parted_by_fault else report.unconfirmed
        found.append(Finding(Check.RULES, parted.seq, str(parted)))


def _check_battles(reruns: Reruns, report: Report) -> Iterator[BattleAudit]:
    coverage = report.coverage
    for battle in reruns.timeline.battles.values():
        checked = BattleAudit(reruns, battle)
        report.findings += checked.findings
        report.unconfirmed += checked.unconfirmed
        if checked.kernel_failed and checked.findings:
            report.notes.append("Later battles were not re-run.")  # each could burn all its fuel
            return
        yield checked
        if battle.outcome is None:
            continue
        coverage.battles += 1
        coverage.battles_derived += checked.derived
        coverage.battles_rerun += checked.rerun
        if checked.rerun and checked.deciding:
            coverage.starts_rebuilt += checked.deciding.rebuilt
            coverage.on_stored_kernel += not checked.deciding.on_own_kernel
        elif checked.void and not checked.findings:
            report.notes.append(f"The referee could not run battle {battle.id}, and voided it.")

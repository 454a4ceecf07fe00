"""The audit of one match: chain and seal first, then the rules, then every battle."""

from collections import Counter

from msgspec.structs import replace

from referee.audit.battles import BattleAudit
from referee.audit.cpu_limit import OutOfTime
from referee.audit.ending import ending_difference
from referee.audit.integrity import Integrity
from referee.audit.report import Check, Finding, Report
from referee.audit.reruns import Reruns
from referee.audit.resources import AuditResources
from referee.audit.timeline import MatchTimeline
from referee.audit.trust import Trust
from referee.protocol.receipts import Receipt
from referee.record.bundle import MatchBundle, blob_names
from referee.record.entries import Header, read_header
from referee.record.errors import RecordError
from referee.record.version import describe_rules, is_current, revision_of


def audit(bundle: MatchBundle, resources: AuditResources, trust: Trust | None = None) -> Report:
    report = Report(match=bundle.match)
    report.coverage.records = len(bundle.log)
    integrity = Integrity(bundle, trust or Trust(), report)
    try:
        if integrity.intact or not bundle.log:
            header = read_header(bundle.log)
            report.mode, report.started, report.seats = header.mode, header.started, header.seats
            report.verify = header.verify.value
            integrity.check(header)
            if not any(finding.check is Check.FILES for finding in report.findings):
                _derive(replace(bundle, log=integrity.intact), header, integrity.seal, resources, report)
    except RecordError as error:
        report.fault(Check.FORMAT, error.seq, str(error))
    except OutOfTime as stop:
        report.unconfirmed.append(Finding(Check.RULES, None, str(stop)))
    return report.concluded()


def _derive(
    bundle: MatchBundle, header: Header, seal: Receipt | None, resources: AuditResources, report: Report
) -> None:
    timeline = MatchTimeline(bundle, header, resources)
    _check_replay(bundle, timeline, report)
    if seal and timeline.match and (error := ending_difference(timeline.match, bundle.log, seal)):
        found = report.findings if timeline.is_current(error.seq) else report.unconfirmed
        found.append(Finding(Check.RULES, error.seq, str(error)))
    verdicts = [verdict for battle in timeline.battles.values() for _, verdict in battle.verdicts]
    report.verdicts = dict(Counter(verdict.verdict.value for verdict in verdicts))
    report.accusations = [verdict for verdict in verdicts if verdict.verdict.accuses]
    if bundle.blobs.keys() >= blob_names(bundle.log):
        _check_battles(Reruns(bundle, timeline, resources), report)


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


def _check_battles(reruns: Reruns, report: Report) -> None:
    coverage = report.coverage
    for battle in reruns.timeline.battles.values():
        checked = BattleAudit(reruns, battle)
        report.findings += checked.findings
        report.unconfirmed += checked.unconfirmed
        if checked.kernel_failed and checked.findings:
            report.notes.append("Later battles were not re-run.")  # each could burn all its fuel
            return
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

"""The audit of one match: chain and seal first, then the rules, then every battle."""

from collections import Counter

from msgspec.structs import replace

from referee.audit.battles import BattleAudit
from referee.audit.integrity import Integrity
from referee.audit.report import Check, Report
from referee.audit.reruns import Reruns
from referee.audit.resources import AuditResources
from referee.audit.timeline import Story
from referee.audit.trust import Trust
from referee.protocol import canonical
from referee.protocol.receipts import Receipt, SealKind
from referee.record.bundle import MatchBundle
from referee.record.entries import Header, Kind, read_header
from referee.record.errors import RecordError
from referee.record.logged import ending_of
from rules.match.results import result_view
from storage.logs import Record


def audit(dossier: MatchBundle, workshop: AuditResources, trust: Trust | None = None) -> Report:
    report = Report(match=dossier.match)
    report.coverage.records = len(dossier.log)
    integrity = Integrity(dossier, trust or Trust(), report)
    try:
        if integrity.intact or not dossier.log:
            header = read_header(dossier.log)
            report.mode, report.started, report.seats = header.mode, header.started, header.seats
            report.verify = header.verify.value
            integrity.check(header)
            if not any(finding.check is Check.FILES for finding in report.findings):
                _rederive(replace(dossier, log=integrity.intact), header, integrity.seal, workshop, report)
    except RecordError as error:
        report.fault(Check.FORMAT, error.seq, str(error))
    last = len(dossier.log) + 1
    report.findings.sort(key=lambda finding: last if finding.seq is None else finding.seq)
    report.ok = not report.findings
    return report


def _rederive(
    dossier: MatchBundle, header: Header, seal: Receipt | None, workshop: AuditResources, report: Report
) -> None:
    story = Story(dossier, header, workshop)
    coverage = report.coverage
    coverage.same_rules, coverage.inputs, coverage.inputs_replayed = story.exact, story.inputs, story.replayed
    if story.broken is not None:
        report.fault(Check.FORMAT, story.broken.seq, str(story.broken))
    whole = len(dossier.log) == coverage.records
    if story.exact and story.diverged and (whole or (story.diverged.seq or 0) < len(dossier.log)):
        report.fault(Check.RULES, story.diverged.seq, str(story.diverged))
    if story.exact and seal is not None:
        _check_ending(story, dossier.log, seal, report)
    verdicts = [verdict for battle in story.battles.values() for _, verdict in battle.verdicts]
    report.verdicts = dict(Counter(verdict.verdict.value for verdict in verdicts))
    report.accusations = [verdict for verdict in verdicts if verdict.verdict.accuses]
    if set(dossier.blobs) >= {name for each in story.releases for name in (each.module, each.layout)}:
        _check_battles(Reruns(dossier, story, workshop), report)
    if not story.exact:
        report.notes.append(_what_was_rederived(story, report))


def _check_ending(story: Story, log: list[Record], seal: Receipt, report: Report) -> None:
    match, sealed = story.match, seal.statement
    if match is None or sealed.ending is SealKind.CLOSED:
        return
    if not match.finished or (*ending_of(match), match.round) != (
        sealed.ending,
        sealed.reason,
        sealed.rounds,
    ):
        cause = f"the seal says {sealed.ending} in round {sealed.rounds}, and the replayed match does not"
        report.fault(Check.RULES, sealed.records, cause)
    elif (log[-2].kind, log[-2].body) != (Kind.RESULT, canonical.encode(result_view(match))):
        report.fault(Check.RULES, log[-2].seq, "the match's result is not the one that the replay gives")


def _check_battles(reruns: Reruns, report: Report) -> None:
    coverage = report.coverage
    for battle in reruns.story.battles.values():
        checked = BattleAudit(reruns, battle)
        report.findings += checked.findings
        if checked.kernel_failed and checked.findings:
            report.notes.append("Later battles were not re-run.")  # each could burn all its fuel
            return
        if battle.outcome is None:
            continue
        coverage.battles += 1
        coverage.starts_rebuilt += checked.rebuilt
        coverage.battles_rerun += checked.rerun
        if checked.rerun and checked.decisive:
            coverage.on_stored_kernel += checked.decisive.attempt.release.sim_id != reruns.workshop.sim_id
        elif not checked.findings:
            report.notes.append(f"The referee could not run battle {battle.id}, and voided it.")


def _what_was_rederived(story: Story, report: Report) -> str:
    coverage = report.coverage
    if story.diverged is None:
        rules = "Today's rules reproduce all its state digests."
    else:
        rules = (
            f"Today's rules replay {story.replayed} of its {story.inputs} inputs and part from it at record "
            f"{story.diverged.seq} ({story.diverged}); later shop rolls and settlements are checked by chain "
            "and seal only."
        )
    return (
        f"The match was played on another release. {rules} {coverage.battles_rerun} battles "
        f"were re-run from their logged starting records, {coverage.on_stored_kernel} on the stored kernel."
    )

"""Audit reports for people and for spreadsheets."""

from collections.abc import Sequence

from referee.audit.report import AuditOutcome, Finding, Report
from referee.cli.audit_proof import describe_accusation, proof_lines, seat_name
from referee.cli.text import print_csv, say, show_counts, show_date
from referee.protocol.battle import VerdictKind

MOST_FINDINGS = 10  # for people; --json has them all
HEADLINES = {
    AuditOutcome.VERIFIED: ("verified: the record holds", "bold green"),
    AuditOutcome.FAULT: ("FAULT", "bold red"),
    AuditOutcome.INCOMPLETE: (
        "INCOMPLETE: no fault was found, but not all could be derived again",
        "bold yellow",
    ),
}


def print_reports(reports: Sequence[Report], *, brief: bool = False) -> None:
    """With `brief`, matches that hold are only counted."""
    for report in reports:
        if not (brief and report.ok):
            print_report(report)
    if brief or len(reports) > 1:
        held = [report for report in reports if report.ok]
        say(f"{len(held)} of {len(reports)} matches hold.", "bold")
        if incomplete := sum(report.outcome is AuditOutcome.INCOMPLETE for report in reports):
            say(f"  {incomplete} of the others could not be checked to the end")
        asides = {
            "live, and so unsealed": sum(report.ending is None for report in held),
            "played by other rules than today's": sum(not report.coverage.same_rules for report in held),
            "with a caught cheat": sum(bool(report.accusations) for report in held),
        }
        for what, count in asides.items():
            if count:
                say(f"  {count} {what}")
        for key in sorted({report.key for report in held if report.key}):
            say(f"  {sum(report.key == key for report in held)} sealed by key {key}")


def print_report(report: Report) -> None:
    name = report.match if report.file in (None, report.match) else f"{report.match} ({report.file})"
    if report.unreadable:
        say(f"{name}: not audited: {report.findings[0].message}", "bold red")
        return
    headline, style = HEADLINES[report.outcome]
    say(f"{name}: {headline}", style)
    for finding in report.findings[:MOST_FINDINGS]:
        say(f"  {finding.check:<9}{_finding(report, finding)}", "red")
    if len(report.findings) > MOST_FINDINGS:
        say(f"  and {len(report.findings) - MOST_FINDINGS} more faults")
    for finding in report.unconfirmed[:MOST_FINDINGS]:
        say(f"  {'stopped':<9}{_finding(report, finding)}", "yellow")
    if report.mode is not None:
        for label, text in _lines(report):
            say(f"  {label:<9}{text}")


def _lines(report: Report) -> list[tuple[str, str]]:
    done = report.coverage
    ending = "no seal" if report.ending is None else f"{report.ending} in round {report.rounds}"
    if report.reason not in (None, report.ending):
        ending += f" ({report.reason})"
    lines = [
        ("match", f"{report.mode}, {show_date(report.started)}, --verify {report.verify}, {ending}"),
        ("players", ", ".join(seat.name for seat in report.seats)),
        (
            "checked",
            f"{done.records} records; {done.inputs_replayed} of {done.inputs} inputs replayed; of "
            f"{done.battles} battles, {done.battles_derived} derived again and {done.battles_rerun} re-run",
        ),
    ]
    lines += proof_lines(report)
    lines.append(("verdicts", show_counts(report.verdicts) or "none"))
    lines += [("caught", describe_accusation(report, each)) for each in report.accusations]
    if report.disputes:
        lines.append(("disputes", str(report.disputes)))
    return lines + [("note", note) for note in report.notes]


def _finding(report: Report, finding: Finding) -> str:
    where = "" if finding.seq is None else f"record {finding.seq}: "
    who = "" if finding.seat is None else f" ({seat_name(report, finding.seat)})"
    return where + finding.message + who


def print_reports_csv(reports: Sequence[Report]) -> None:
    headings = (
        "match",
        "ok",
        "started",
        "mode",
        "ending",
        "players",
        "key",
        *VerdictKind,
        "faults",
        "first",
        "outcome",
        "pack",
        "proven",
    )
    rows = (
        (
            report.match,
            "true" if report.ok else "false",
            show_date(report.started),
            report.mode,
            report.ending,
            ", ".join(seat.name for seat in report.seats),
            report.key,
            *(report.verdicts.get(kind, 0) for kind in VerdictKind),
            len(report.findings),
            next((_finding(report, each) for each in (*report.findings, *report.unconfirmed)), ""),
            report.outcome.value,
            report.pack and report.pack.hash,
            sum(each.proven for each in report.accusations),
        )
        for report in reports
    )
    print_csv(headings, rows)

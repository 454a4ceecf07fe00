"""What `referee demo` prints."""

import shlex
from itertools import groupby
from pathlib import Path

from referee.audit.report import Report
from referee.cli.audit_proof import describe_accusation
from referee.cli.audit_text import print_report
from referee.cli.common import DEFAULT_HOME
from referee.cli.text import print_table, say
from referee.demo.match import HONEST, NAMES, TIME_SCALE, Played
from referee.protocol.battle import Verdict, VerdictKind

MOST_EVIDENCE = 6


class Commentary:
    """The verdicts of one set of fields share a line, which is printed when the next set's begin."""

    def __init__(self, *, silent: bool) -> None:
        self._silent = silent
        self._waiting: list[Verdict] = []

    def begin(self, url: str) -> None:
        if not self._silent:
            say(f"Four clients play a co-op match on {url}, at {TIME_SCALE} times the usual speed.", "bold")

    def event(self, round: int, text: str) -> None:
        if not self._silent:
            self._flush()
            say(f"{_label(round, '')}{text}", "yellow")

    def verdict(self, verdict: Verdict) -> None:
        if self._silent:
            return
        if self._waiting and (self._waiting[0].round, self._waiting[0].kind) != (verdict.round, verdict.kind):
            self._flush()
        if verdict.verdict.accuses:
            say(
                f"{_label(verdict.round, verdict.kind)}{_name(verdict)} {verdict.verdict}: {verdict.detail}",
                "red",
            )
        else:
            self._waiting.append(verdict)

    def conclude(self, played: Played, report: Report, forgery: Report, home: Path) -> None:
        if self._silent:
            return
        self._flush()
        result = played.result
        say(
            f"The team {'won' if result.victory else 'lost'}, with {result.rounds_passed} rounds passed.",
            "bold",
        )
        for verdict in report.accusations:
            _print_evidence(verdict)
        say("")
        say("The audit replays the stored match from its seed and its log.", "bold")
        print_report(report)
        _print_forgery(forgery)
        where = "" if home == DEFAULT_HOME else f" --home {shlex.quote(str(home))}"
        say("")
        say(f"To audit it again: referee audit {report.match}{where}")

    def _flush(self) -> None:
        waiting, self._waiting = sorted(self._waiting, key=lambda each: (each.verdict, each.seat or 0)), []
        for kind, group in groupby(waiting, key=lambda each: each.verdict):
            names = ", ".join(map(_name, group))
            style = "green" if kind is VerdictKind.VERIFIED else None
            say(f"{_label(waiting[0].round, waiting[0].kind)}{kind}: {names}", style)


def _label(round: int, kind: str) -> str:
    return f"round {round:>2}  {kind:<8}"


def _name(verdict: Verdict) -> str:
    return "the referee" if verdict.seat is None else NAMES[verdict.seat]


def _print_forgery(report: Report) -> None:
    honest = NAMES[HONEST]
    say("")
    say(f"Now the operator frames {honest} in a copy, and seals it again with the real key.", "bold")
    say(f"The audit of that copy, with the receipts that {honest} kept: {report.outcome.upper()}", "bold red")
    for finding in report.findings:
        say(f"  {finding.check:<9}{finding.message}", "red")
    for accusation in report.accusations:
        if accusation.seat == HONEST:
            say(f"  {'accused':<9}{describe_accusation(report, accusation)}")


def _print_evidence(verdict: Verdict) -> None:
    say("")
    say(f"Evidence against {_name(verdict)} in round {verdict.round}: bad from tick {verdict.tick}.", "bold")
    print_table(
        ("unit", "field", "referee", "client"),
        [
            (each.unit, each.field, each.actual, each.claimed)
            for each in (verdict.evidence or verdict.differences)[:MOST_EVIDENCE]
        ],
    )

"""Says which parts of an audited match are proven, and which are only the operator's word."""

from collections.abc import Iterable

from referee.audit.report import Accusation, Check, Report, SignedIntents
from rules.api import REVISION

WORD = "the operator's word"


def proof_lines(report: Report) -> list[tuple[str, str]]:
    """Each with its label. Nothing is called proven of a record that has a fault."""
    lines = [("pack", _pack(report)), ("rules", _rules(report))]
    if not report.findings:
        lines.append(("seed", _seed(report)))
        lines += [
            ("intents", _intents(report, each)) for each in report.signed if report.seats[each.seat].player
        ]
        lines += [("log", _public_log(report)), ("receipts", _receipts(report)), ("kernel", _kernel(report))]
    if report.key is not None:
        lines.append(("key", f"{report.key} ({'pinned with --key' if report.pinned else 'not pinned'})"))
    return [(label, text) for label, text in lines if text]


def describe_accusation(report: Report, accusation: Accusation) -> str:
    proof = "proven: they signed the false report" if accusation.proven else WORD
    who = seat_name(report, accusation.seat)
    return f"{who} in round {accusation.round}, {accusation.verdict}: {accusation.detail} ({proof})"


def seat_name(report: Report, seat: int | None) -> str:
    return next((each.name for number, each in enumerate(report.seats) if number == seat), f"seat {seat}")


def _names(report: Report, seats: Iterable[int]) -> str:
    return ", ".join(seat_name(report, seat) for seat in seats)


def _pack(report: Report) -> str:
    if (pack := report.pack) is None:
        return ""
    kind = "the bundled pack" if pack.bundled else "NOT the bundled pack"
    if pack.expected is None:
        return f"{pack.hash}: {kind}" + ("" if pack.bundled else "; check it with --expect-pack")
    return f"{pack.hash}: {kind}, " + ("as expected" if pack.expected else "and not the expected one")


def _replay_parted(report: Report) -> bool:
    return any(each.check in (Check.RULES, Check.BATTLE) for each in report.unconfirmed)


def _rules(report: Report) -> str:
    if report.rules is None:
        return ""
    if _replay_parted(report):
        return f"{report.rules}; where revision {REVISION} parts from it, the match is {WORD}"
    if not report.ok:
        return report.rules
    return f"{report.rules}; every input and battle was derived again by revision {REVISION}"


def _seed(report: Report) -> str:
    if (seed := report.seed) is None:
        return ""
    left_out = f"; the nonce of {_names(report, seed.left_out)} was left out" if seed.left_out else ""
    if not seed.nonces:
        return f"{WORD}: no player had a part in it, so it could have been picked{left_out}"
    drawn = f"drawn with {_names(report, seed.nonces)}"
    if _replay_parted(report):
        return f"{drawn}, but that the match was played on it is {WORD}{left_out}"
    return f"{drawn}: fair if any one of them is honest{left_out}"


def _intents(report: Report, seat: SignedIntents) -> str:
    name = seat_name(report, seat.seat)
    if seat.key is None:
        return f"{name}: {WORD}, as the seat had no key"
    text = f"{name}: {seat.signed} of {seat.intents} signed by key {seat.key[:16]}"
    text += f", the rest {WORD}" if seat.signed != seat.intents else ""
    text += f"; {seat.by_autoplay} moves by autoplay" if seat.by_autoplay else ""
    return text + (f"; {seat.by_server} by the server (leaving, loadouts)" if seat.by_server else "")


def _public_log(report: Report) -> str:
    log = report.public_log
    if log is None or not log.included:
        return "not all of it is under a checkpoint of the public log, so it could be deleted unseen"
    text = f"in {log.origin} at size {log.size}" + (", entered after the fact" if log.late else "")
    if report.checkpoint_checked:
        return f"{text}, which agrees with the saved checkpoint"
    return f"{text}; that others see the same log is {WORD} without --checkpoint"


def _receipts(report: Report) -> str:
    keyed = any(seat.key for seat in report.signed)
    if report.receipts_agreeing:
        return f"{report.receipts_agreeing} agree with this log" + (
            "; only each player can confirm that the key above is theirs" if keyed else ""
        )
    if keyed:
        return f"none given, so that the keys above are the players' is {WORD}"
    return ""


def _kernel(report: Report) -> str:
    """A module can be made to behave differently on a player's device, so that a true report looks false."""
    if report.coverage.on_stored_kernel and any(each.proven for each in report.accusations):
        return f"NOT this release's; that it ran alike here and for the accused is {WORD}"
    return ""

"""Demotes a client whose report is false: it loses its field, is asked for evidence, and is accused."""

from functools import partial

from msgspec.structs import replace

from referee.authority.evidence import EvidenceRequest, FirstDifference
from referee.authority.field import FieldAuthority
from referee.protocol.battle import Discrepancy, VerdictKind
from referee.record.battles import Fault, LoggedReport


def demote(
    field: FieldAuthority, entry: LoggedReport, fault: Fault | None, found: tuple[Discrepancy, ...] = ()
) -> None:
    """`fault` is the bound that the report broke, and `found` where it differs from the referee's run."""
    context, good_tick = field.context, field.holder.good_tick if field.holder else 0
    entry = replace(entry, failed=True, fault=fault)
    context.log(entry)
    field.vacate()
    if fault or not (field.state and field.checkpoints):
        accuse(field, entry, found)
        return
    conclude = partial(accuse, field, entry, found)
    field.evidence_requests.append(
        EvidenceRequest(
            context, entry, good_tick, field.battle.spec, field.state, field.checkpoints, conclude
        )
    )


def accuse(
    field: FieldAuthority,
    entry: LoggedReport,
    found: tuple[Discrepancy, ...],
    first: FirstDifference | None = None,
) -> None:
    tick, evidence, evidence_tick = first or FirstDifference(entry.report.tick)
    fault, shown = entry.fault, _describe(evidence_tick, evidence) or _describe(entry.report.tick, found)
    field.give_verdict(
        entry.seat,
        VerdictKind.OUT_OF_BOUNDS if fault else VerdictKind.MISMATCH,
        detail=fault.detail if fault else shown,
        tick=tick,
        bound=fault.bound if fault else None,
        differences=found,
        evidence=evidence,
        evidence_tick=evidence_tick,
    )


def _describe(tick: int | None, found: tuple[Discrepancy, ...]) -> str:
    if not found:
        return ""
    first = found[0]
    subject = f"{first.unit}, {first.field}" if first.unit else first.field
    actual, claimed = ("nothing" if value is None else value for value in (first.actual, first.claimed))
    return f"tick {tick}, {subject}: referee {actual}, client {claimed}"

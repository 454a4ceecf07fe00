"""What an operator who holds the signing key can do to a stored log. An audit has to expose it."""

from msgspec.structs import replace

from referee.protocol import canonical
from referee.protocol.battle import Result, Verdict, VerdictKind
from referee.protocol.receipts import Receipt
from referee.protocol.signatures import Purpose
from referee.record.battles import LoggedReport
from referee.record.chain import Chain
from referee.record.entries import Kind, read_entry
from referee.record.keys import Keyring
from storage.logs import Record


def relinked(log: list[Record], keyring: Keyring | None = None) -> list[Record]:
    """The chain as a forger would rebuild it. With a key, the seal is made anew too."""
    chain, forged = Chain(log[0].match if log else ""), []
    for record in log:
        body = record.body
        if keyring and record.kind == Kind.SEAL:
            old = canonical.decode(body, Receipt).statement
            statement = replace(old, records=chain.length, head=chain.head.hex(), at=record.at)
            body = canonical.encode(
                Receipt(statement=statement, signature=keyring.sign(Purpose.SEAL, statement))
            )
        forged.append(chain.append(record.at, record.kind, body))
    return forged


def framed(log: list[Record], seat: int, keyring: Keyring, signature: str | None = None) -> list[Record]:
    """The seat's first verified result gets one more kill, this signature and the verdict `mismatch`."""
    entries = {each.seq: read_entry(each) for each in log if each.kind in (Kind.REPORT, Kind.VERDICT)}
    own = {seq: entry for seq, entry in entries.items() if entry.seat == seat}
    judged, verdict = next(
        (seq, entry)
        for seq, entry in own.items()
        if isinstance(entry, Verdict) and entry.verdict is VerdictKind.VERIFIED
    )
    reported, logged, report = next(
        (seq, entry, entry.report)
        for seq, entry in own.items()
        if isinstance(entry, LoggedReport)
        and isinstance(entry.report, Result)
        and entry.report.battle_id == verdict.battle_id
    )
    killed = report.result.counters.killed
    lie = replace(report.result, counters=replace(report.result.counters, killed=killed + 1))
    detail = f"tick {report.tick}, counters.killed: referee {killed}, client {killed + 1}"
    changes = {
        reported: replace(logged, failed=True, report=replace(report, result=lie, signature=signature)),
        judged: replace(verdict, verdict=VerdictKind.MISMATCH, tick=report.tick, detail=detail),
    }
    forged = [
        replace(each, body=canonical.encode(changes[each.seq])) if each.seq in changes else each
        for each in log
    ]
    return relinked(forged, keyring)

"""Checks clients' signatures before they are logged, and signs their round receipts.

A false signature is never logged, or a client could make an honest server's log look forged.
"""

from msgspec.structs import replace

from referee.protocol import proofs
from referee.protocol.battle import Progress
from referee.protocol.match import MatchHeader, RoundSigned, SignIntents
from referee.protocol.receipts import IntentsSoFar, RoundReceipt, RoundStatement
from referee.protocol.session import Hello
from referee.protocol.signatures import Purpose, Signature
from referee.record.battles import LoggedReport
from referee.record.entries import Release
from referee.record.journal import Journal
from referee.record.keys import Keyring
from referee.record.seats import LoggedKey, LoggedSignature, SeatStanding


def header_frame(journal: Journal, keyring: Keyring) -> MatchHeader:
    match, body = journal.chain.match, journal.header_body
    head = proofs.next_head(bytes(32), match, 0, 0, "header", body)
    seats = [SeatStanding.first(match, seat, None) for seat in range(len(journal.seats))]
    return MatchHeader(header=body, receipt=_receipt(keyring, match, 0, 1, head, seats))


def round_frame(journal: Journal, keyring: Keyring, round: int) -> RoundSigned:
    chain = journal.chain
    return RoundSigned(receipt=_receipt(keyring, chain.match, round, chain.length, chain.head, journal.seats))


def _receipt(
    keyring: Keyring, match: str, round: int, records: int, head: bytes, seats: list[SeatStanding]
) -> RoundReceipt:
    intents = tuple(IntentsSoFar(rid=seat.rid, hash=seat.running.hex()) for seat in seats)
    statement = RoundStatement(match=match, round=round, records=records, head=head.hex(), intents=intents)
    return RoundReceipt(statement=statement, signature=keyring.sign(Purpose.ROUND, statement))


def note_key(journal: Journal, at: int, seat: int, hello: Hello) -> None:
    """If the client has another key than the seat had."""
    key, endorsement = hello.public_key, hello.endorsement
    if key is not None and key != journal.seats[seat].key and journal.has_room_for(seat):
        statement = [journal.header.seats[seat].player, key]
        endorsed = endorsement is not None and endorsement.covers(Purpose.ENDORSEMENT, statement)
        journal.append(at, LoggedKey(seat=seat, key=key, endorsement=endorsement if endorsed else None))


def note_signed_intents(journal: Journal, at: int, seat: int, signed: SignIntents) -> None:
    standing, match = journal.seats[seat], journal.chain.match
    running = standing.recent.get(signed.up_to)
    if running is None or signed.up_to <= max(standing.signed_up_to, signed.since):
        return
    statement = proofs.intents_statement(match, seat, signed.since, signed.up_to, running, signed.since_hash)
    if journal.has_room_for(seat) and signed_by(standing, signed.signature, Purpose.INTENTS, statement):
        entry = LoggedSignature(
            seat=seat,
            since=signed.since,
            up_to=signed.up_to,
            signature=signed.signature,
            since_hash=signed.since_hash,
        )
        journal.append(at, entry)


def checked_report(journal: Journal, release: Release, state: bytes, entry: LoggedReport) -> LoggedReport:
    """Without its signature, if that is false. Progress that passed is not worth one: the result has it."""
    report = entry.report
    if report.signature is None:
        return entry
    if entry.failed or not isinstance(report, Progress):
        kernel = proofs.KernelHashes(release.module, release.layout)
        statement = proofs.report_statement(entry.seat, state, kernel, report)
        if signed_by(journal.seats[entry.seat], report.signature, Purpose.REPORT, statement):
            return entry
    return replace(entry, report=replace(report, signature=None))


def signed_by(seat: SeatStanding, value: str, purpose: Purpose, statement: object) -> bool:
    return seat.key is not None and Signature(key=seat.key, value=value).covers(purpose, statement)

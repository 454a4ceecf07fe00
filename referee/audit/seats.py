"""Checks what the players' own keys signed: the header, their intents and their reports."""

from bisect import bisect_left
from typing import Any

import msgspec

from referee.audit.report import Check, Report, SeedProof, SignedIntents
from referee.audit.timeline import MatchTimeline
from referee.protocol import proofs
from referee.protocol.base import type_of
from referee.protocol.receipts import IntentsSoFar
from referee.protocol.signatures import Purpose, Signature, is_weak
from referee.record.battles import LoggedReport
from referee.record.entries import Kind, read_entry
from referee.record.seats import LoggedKey, LoggedNonce, LoggedSignature
from rules.api import Act
from storage.logs import Record

SERVER_MAY_DERIVE = ("g.leave", "g.loadout")  # from a room's messages, an expiry or a ban


class _Intent(msgspec.Struct):
    t: str
    on: Any = None


class _Input(msgspec.Struct):
    """The part of an input that every release can read."""

    seat: int | None = None
    intent: _Intent | None = None
    rid: int | None = None


class _Seat:
    def __init__(self, match: str, number: int, key: str | None) -> None:
        self.key = key
        self.own_keys = set() if key is None or is_weak(key) else {key}  # proven to be the player's
        self.autoplay = False
        self.seqs: list[int] = []  # of the intents that its player sent
        self.after = [(proofs.NO_RID, proofs.first_intents_hash(match, number))]  # none of them, one, ...
        self.counts = {proofs.NO_RID: 0}  # of the intents up to each rid
        self.signed: list[range] = []
        self.by_autoplay = self.by_server = 0

    def has_signed(self, value: str, purpose: Purpose, statement: object) -> bool:
        return self.key is not None and Signature(key=self.key, value=value).covers(purpose, statement)


class SeatAudit:
    """Adds its findings to a report. An honest server logs no false signature, so each one is a fault."""

    def __init__(self, log: list[Record], timeline: MatchTimeline, report: Report) -> None:
        self.signed_reports: set[int] = set()  # the seqs of those that the player's own key signed
        self._match = match = log[0].match
        self._header = header = timeline.header
        self._head = proofs.next_head(bytes(32), match, 0, log[0].at, log[0].kind, log[0].body).hex()
        self._report = report
        self._seats = [_Seat(match, number, seat.key) for number, seat in enumerate(header.seats)]
        self._revealed: list[int] = []
        self._drawn_at = next((record.seq for record in log[2:] if record.kind != Kind.NONCE), len(log))
        self._attempts = {
            seq: attempt
            for battle in timeline.battles.values()
            for attempt in battle.attempts
            for seq, _ in attempt.reports
        }
        for record, entry in timeline.entries if header.format > 1 else ():
            self._take(record, entry)
        committed = (number for number, seat in enumerate(header.seats) if seat.nonce_commitment)
        report.seed = SeedProof(
            sorted(self._revealed), [each for each in committed if each not in self._revealed]
        )
        report.signed = [self._summary(number) for number in range(len(self._seats))]

    def intents_after(self, records: int) -> tuple[IntentsSoFar, ...]:
        """As a round receipt over that many records must give them."""
        latest = (seat.after[bisect_left(seat.seqs, records)] for seat in self._seats)
        return tuple(IntentsSoFar(rid=rid, hash=running.hex()) for rid, running in latest)

    def _take(self, record: Record, entry: object) -> None:
        if record.kind == Kind.INPUT:
            entry = _essentials(record, entry)
        if not isinstance(entry, _Input | LoggedNonce | LoggedKey | LoggedSignature | LoggedReport):
            return
        if (number := entry.seat) is None:
            return
        if not 0 <= number < len(self._seats):
            self._report.fault(Check.FORMAT, record.seq, f"it names seat {number}, which the match lacks")
        elif cause := self._objection(record, number, entry):
            self._report.fault(Check.SIGNATURE, record.seq, cause, number)

    def _objection(self, record: Record, number: int, entry: object) -> str | None:
        seat = self._seats[number]
        match entry:
            case _Input(intent=_Intent() as intent) if self._header.seats[number].player is not None:
                return self._take_intent(record, seat, intent, entry.rid)
            case LoggedNonce():
                if not seat.has_signed(entry.signature, Purpose.HEADER, [self._match, self._head]):
                    return "the seat revealed its nonce for another header than this log's"
                if record.seq < self._drawn_at:
                    self._revealed.append(number)
            case LoggedKey():
                return self._take_key(seat, entry)
            case LoggedSignature():
                return self._take_signature(seat, entry)
            case LoggedReport() if entry.report.signature is not None:
                return self._take_report(record, seat, entry)
        return None

    def _take_intent(self, record: Record, seat: _Seat, intent: _Intent, rid: int | None) -> str | None:
        if rid is not None:
            seat.seqs.append(record.seq)
            seat.after.append((rid, proofs.next_intents_hash(seat.after[-1][1], record.body)))
            seat.counts[rid] = len(seat.seqs)
        elif intent.t in SERVER_MAY_DERIVE:
            seat.by_server += 1
        elif seat.autoplay:
            seat.by_autoplay += 1
        else:
            return f"the server made the move {intent.t[:32]} for a player who had not asked for autoplay"
        if intent.t == "g.autoplay":
            seat.autoplay = bool(intent.on)
        return None

    def _take_key(self, seat: _Seat, entry: LoggedKey) -> str | None:
        seat.key, endorsement = entry.key, entry.endorsement
        if endorsement is None:
            return None
        if not endorsement.covers(Purpose.ENDORSEMENT, [self._header.seats[entry.seat].player, entry.key]):
            return "the endorsement of the seat's new key is false"
        if endorsement.key in seat.own_keys and not is_weak(entry.key):
            seat.own_keys.add(entry.key)
        return None

    def _take_signature(self, seat: _Seat, entry: LoggedSignature) -> str | None:
        count = seat.counts.get(entry.up_to, 0)
        running = seat.after[count][1]
        statement = proofs.intents_statement(
            self._match, entry.seat, entry.since, entry.up_to, running, entry.since_hash
        )
        if not seat.has_signed(entry.signature, Purpose.INTENTS, statement):
            return (
                f"the seat's signature does not fit its logged intents up to rid {entry.up_to}: one was "
                "changed, added or dropped, or the signature was made for another match"
            )
        first = seat.counts.get(entry.since, count)
        # The server cannot check what a client says it took on trust, so a wrong hash is no fault.
        starts_right = entry.since == proofs.NO_RID or entry.since_hash == seat.after[first][1].hex()
        if seat.key in seat.own_keys and starts_right:
            seat.signed.append(range(first, count))
        return None

    def _take_report(self, record: Record, seat: _Seat, entry: LoggedReport) -> str | None:
        attempt = self._attempts[record.seq]
        kernel = proofs.KernelHashes(attempt.release.module, attempt.release.layout)
        *context, _ = proofs.report_statement(entry.seat, attempt.state, kernel, entry.report)
        # As it was logged, since today's type of report may have more keys.
        report = read_entry(record, dict[str, Any])["report"]
        if not seat.has_signed(report.pop("signature"), Purpose.REPORT, [*context, report]):
            return (
                f"the seat did not sign this report of battle {entry.report.battle_id}: the report, its "
                "starting record or the kernel was changed, or the signature was made for another battle"
            )
        if seat.key in seat.own_keys:
            self.signed_reports.add(record.seq)
        return None

    def _summary(self, number: int) -> SignedIntents:
        seat, signed, end = self._seats[number], 0, 0
        for covered in sorted(filter(None, seat.signed), key=lambda each: each.start):
            signed += max(0, covered.stop - max(covered.start, end))
            end = max(end, covered.stop)
        return SignedIntents(
            seat=number,
            key=self._header.seats[number].key,
            intents=len(seat.seqs) if self._header.format > 1 else None,
            signed=signed,
            up_to=seat.after[end][0] if end else None,
            by_autoplay=seat.by_autoplay,
            by_server=seat.by_server,
        )


def _essentials(record: Record, replayed: object) -> _Input | None:
    """From the input as the rules read it, if they did, which saves decoding it again."""
    if replayed is None:
        essentials: _Input = read_entry(record, _Input)
        return essentials
    if not isinstance(replayed, Act):
        return None
    intent = replayed.intent
    return _Input(replayed.seat, _Intent(type_of(intent), getattr(intent, "on", None)), replayed.rid)

"""Compares a log's result and seal with the way that the replayed match ends."""

from referee.audit.plain import first_difference
from referee.protocol.receipts import Receipt, SealKind
from referee.record.entries import Kind, read_entry
from referee.record.errors import RecordError
from referee.record.logged import ending_of
from rules.api import Match, result_view
from storage.logs import Record

# Every release logs these. Any other key is compared if it is there.
RESULT_KEYS = {"matchId", "victory", "reason", "roundsPassed", "hiddenCleared", "teamLp", "seed", "players"}
ROW_KEYS = {"playerId", "victory", "roundsPassed", "lp", "lineup", "stats", "title", "trophies", "reward"}


def ending_difference(match: Match, log: list[Record], seal: Receipt) -> RecordError | None:
    sealed, record = seal.statement, log[-2]
    if sealed.ending is SealKind.CLOSED and record.kind != Kind.RESULT:
        return None
    ending = sealed.ending, sealed.reason, sealed.rounds
    if not match.finished or (*ending_of(match), match.round) != ending:
        cause = f"the seal says {sealed.ending} in round {sealed.rounds}, and the replayed match does not"
        return RecordError(sealed.records, cause)
    if record.kind != Kind.RESULT:
        return RecordError(record.seq, "the match's result is missing")
    logged = read_entry(record)
    if difference := first_difference(logged, result_view(match)):
        return RecordError(record.seq, f"the result is not the one that the replay gives: {difference}")
    if logged.keys() >= RESULT_KEYS and all(row.keys() >= ROW_KEYS for row in logged["players"]):
        return None
    return RecordError(record.seq, "a part of the match's result is missing")

"""The queue of background audits, which is three columns of the table of matches."""

from sqlalchemy import Connection, select, update

from storage.rows import Row, fetch_one, select_as
from storage.tables import matches

AT_ONCE = 0  # the due date of a new match


class AuditState(Row, frozen=True):
    id: str
    ended: int | None
    audit: str | None
    audit_due: int


def next_due(connection: Connection, now: int) -> AuditState | None:
    """New matches come first, then those from before an upgrade, then the longest unchecked."""
    due = select_as(AuditState, matches, matches.c.audit_due <= now, matches.c.ended.is_not(None))
    return fetch_one(connection, AuditState, due.order_by(matches.c.audit_due, matches.c.number).limit(1))


def claim_next(connection: Connection, now: int, until: int) -> AuditState | None:
    """Puts off the next match that is due, so that no other node takes it."""
    while (state := next_due(connection, now)) is not None:
        if _move(connection, state, audit_due=until):
            return AuditState(state.id, state.ended, state.audit, until)
    return None


def finish_audit(
    connection: Connection, claim: AuditState, outcome: str, finding: str | None, due: int
) -> bool:
    """False if the claim has passed to another node, or the match is gone."""
    return _move(connection, claim, audit=outcome, audit_finding=finding, audit_due=due)


def give_back(connection: Connection, claim: AuditState) -> None:
    _move(connection, claim, audit_due=AT_ONCE)


def stored_outcome(connection: Connection, match: str) -> str | None:
    outcome: str | None = connection.scalar(select(matches.c.audit).where(matches.c.id == match))
    return outcome


def audit_again(connection: Connection, match: str) -> None:
    connection.execute(update(matches).where(matches.c.id == match).values(audit_due=AT_ONCE))


def _move(connection: Connection, state: AuditState, **values: object) -> bool:
    unchanged = matches.c.id == state.id, matches.c.audit_due == state.audit_due
    return connection.execute(update(matches).where(*unchanged).values(values)).rowcount > 0

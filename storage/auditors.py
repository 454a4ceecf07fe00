"""Named, revocable tokens for auditors, moderators and admins."""

from sqlalchemy import Connection, update

from storage.rows import Row, fetch, fetch_one, insert_once, select_as
from storage.tables import auditors
from storage.tokens import new_token, token_hash


class Auditor(Row, frozen=True):
    name: str
    created: int
    revoked: int | None
    role: str


def add_auditor(connection: Connection, name: str, now: int, role: str = "auditor") -> str | None:
    """A new token, or None if the name has one in force. A revoked name may be given a new token."""
    token = new_token()
    fresh = {"token_hash": token_hash(token), "created": now, "revoked": None, "role": role}
    connection.execute(insert_once(auditors, connection.dialect.name).values(name=name, **fresh))
    connection.execute(
        update(auditors).where(auditors.c.name == name, auditors.c.revoked.is_not(None)).values(**fresh)
    )
    return token if auditor_by_token(connection, token) else None


def revoke_auditor(connection: Connection, name: str, now: int) -> bool:
    revoke = update(auditors).where(auditors.c.name == name, auditors.c.revoked.is_(None)).values(revoked=now)
    return connection.execute(revoke).rowcount > 0


def set_role(connection: Connection, name: str, role: str) -> bool:
    change = update(auditors).where(auditors.c.name == name, auditors.c.revoked.is_(None)).values(role=role)
    return connection.execute(change).rowcount > 0


def auditor_by_token(connection: Connection, token: str) -> Auditor | None:
    """Unless it was revoked."""
    held = auditors.c.token_hash == token_hash(token)
    return fetch_one(connection, Auditor, select_as(Auditor, auditors, held, auditors.c.revoked.is_(None)))


def list_auditors(connection: Connection) -> list[Auditor]:
    return fetch(connection, Auditor, select_as(Auditor, auditors).order_by(auditors.c.name))

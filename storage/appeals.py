"""Appeals against bans."""

from sqlalchemy import Connection, insert, update

from storage.rows import Row, fetch, fetch_one, select_as
from storage.tables import appeals

OPEN = "open"
LAPSED = "lapsed"  # its ban was lifted or replaced before anyone ruled


class Appeal(Row, frozen=True):
    id: int
    ban: int
    player: str
    filed: int
    text: str
    status: str
    ruled: int | None
    moderator: str | None
    note: str | None


def add_appeal(connection: Connection, ban: int, player: str, text: str, now: int) -> Appeal:
    row = insert(appeals).values(ban=ban, player=player, filed=now, text=text, status=OPEN)
    return Appeal(*connection.execute(row.returning(*appeals.c[Appeal.__struct_fields__])).one())


def find_appeal(connection: Connection, appeal: int) -> Appeal | None:
    return fetch_one(connection, Appeal, select_as(Appeal, appeals, appeals.c.id == appeal))


def list_appeals(
    connection: Connection,
    *,
    player: str | None = None,
    status: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Appeal]:
    """Open appeals come oldest first, as a queue; any other list is newest first."""
    wanted = {"player": player, "status": status}
    conditions = [appeals.c[name] == value for name, value in wanted.items() if value is not None]
    order = appeals.c.id if status == OPEN else appeals.c.id.desc()
    query = select_as(Appeal, appeals, *conditions).order_by(order).limit(limit).offset(offset)
    return fetch(connection, Appeal, query)


def rule_appeal(
    connection: Connection, appeal: int, status: str, moderator: str, note: str, now: int
) -> None:
    ruling = {"status": status, "moderator": moderator, "note": note, "ruled": now}
    connection.execute(update(appeals).where(appeals.c.id == appeal).values(ruling))


def lapse_appeals(connection: Connection, player: str, now: int) -> None:
    waiting = appeals.c.player == player, appeals.c.status == OPEN
    connection.execute(update(appeals).where(*waiting).values(status=LAPSED, ruled=now))

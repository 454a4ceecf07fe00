"""The chain of disputes and rulings of each match, and the index that queues them."""

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, Table, exists, insert, select, update

from storage.logs import Record, read_rows
from storage.rows import Row, fetch, select_as, unindexed
from storage.tables import dispute_records, disputes, matches

OPEN = "open"
UPHELD = "upheld"


class DisputeRow(Row, frozen=True):
    match: str
    seq: int  # of its record in the match's chain of disputes
    player: str
    filed: int
    status: str = OPEN
    battle: str | None = None


def lock_match(connection: Connection, match: str) -> bool:
    """Keeps other nodes from extending or pruning a match until the commit. False if it is gone."""
    return connection.scalar(select(matches.c.id).where(matches.c.id == match).with_for_update()) is not None


def read_disputes(connection: Connection, match: str) -> list[Record]:
    return read_rows(connection, dispute_records, match)


def add_dispute(connection: Connection, record: Record, player: str, battle: str | None = None) -> None:
    connection.execute(insert(dispute_records), asdict(record))
    connection.execute(
        insert(disputes), asdict(DisputeRow(record.match, record.seq, player, record.at, OPEN, battle))
    )


def add_ruling(connection: Connection, record: Record, dispute: int, status: str) -> None:
    connection.execute(insert(dispute_records), asdict(record))
    ruled = disputes.c.match == record.match, disputes.c.seq == dispute
    connection.execute(update(disputes).where(*ruled).values(status=status))


def upheld_on(table: Table) -> ColumnElement[bool]:
    """A condition on verdicts or faults: the player disputed that battle, and the dispute stands upheld."""
    same = (disputes.c[name] == table.c[name] for name in ("match", "player", "battle"))
    return exists().where(*same, unindexed(disputes.c.status) == UPHELD)


def list_disputes(
    connection: Connection,
    *,
    match: str | None = None,
    player: str | None = None,
    status: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[DisputeRow]:
    """Open disputes come oldest first, as a queue; any other list is newest first."""
    wanted = {"match": match, "player": player, "status": status}
    conditions = [disputes.c[name] == value for name, value in wanted.items() if value is not None]
    order = [each if status == OPEN else each.desc() for each in disputes.c["number", "match", "seq"]]
    query = select_as(DisputeRow, disputes, *conditions).order_by(*order).limit(limit).offset(offset)
    return fetch(connection, DisputeRow, query)

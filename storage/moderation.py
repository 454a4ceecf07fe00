"""The moderation log: every act, by whom and why."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, select, update

from storage.rows import Row, fetch, select_as, unindexed
from storage.tables import (
    appeals,
    conduct,
    deliveries,
    faults,
    holds,
    moderation_log,
    players,
    seats,
    sightings,
)

LOCK = "moderation"
ERASED_TEXT = "(erased)"
MODERATION_TABLES = (
    sightings,
    conduct,
    appeals,
    holds,
    deliveries,
    moderation_log,
    faults,
)  # with personal data


class ActRow(Row, frozen=True):
    id: int
    at: int
    actor: str
    role: str
    act: str
    player: str | None
    subject: str | None  # the id of the dispute, room or whatever else it was done to
    reason: str
    detail: str
    unread: bool  # by the player, who is to be told of it


def lock_moderation(connection: Connection) -> None:
    """Bans, holds and rulings take turns across nodes, until the commit. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        key = func.hashtext(func.concat(func.current_schema(), LOCK))
        connection.execute(select(func.pg_advisory_xact_lock(key)))


def add_act(connection: Connection, **columns: object) -> None:
    connection.execute(insert(moderation_log).values(columns))


def list_acts(
    connection: Connection,
    *,
    player: str | None = None,
    actor: str | None = None,
    acts: Sequence[str] = (),
    before: int | None = None,
    limit: int,
) -> list[ActRow]:
    """Newest first."""
    log = moderation_log.c
    query = select_as(ActRow, moderation_log).order_by(log.id.desc()).limit(limit)
    if player is not None:
        query = query.where(log.player == player)
    if actor is not None:
        query = query.where((log.actor if player is None else unindexed(log.actor)) == actor)
    if acts:
        query = query.where((log.act if player is None else unindexed(log.act)).in_(acts))
    if before is not None:
        query = query.where(log.id < before)
    return fetch(connection, ActRow, query)


def mark_read(connection: Connection, player: str, ids: Sequence[int]) -> None:
    own = moderation_log.c.player == player, moderation_log.c.id.in_(ids)
    connection.execute(update(moderation_log).where(*own).values(unread=False))


def forget_player(connection: Connection, player: str, *, keep_leads: bool) -> None:
    """Erases what moderation knows of a player. The log keeps who did what to that id, and when.

    `keep_leads` spares the hashes of their devices and addresses, and what moderators wrote of them.
    """

    def blank(table: Table, *conditions: ColumnElement[bool], **values: object) -> None:
        connection.execute(update(table).where(table.c.player == player, *conditions).values(values))

    for table in (conduct, deliveries):
        connection.execute(delete(table).where(table.c.player == player))
    connection.execute(update(players).where(players.c.id == player).values(build=""))
    for table in (seats, sightings, holds):
        blank(table, build="")
    blank(faults, build="", established=False)  # without its build, a fault says nothing of a broken one
    blank(appeals, text=ERASED_TEXT)  # they still count toward the limit
    blank(moderation_log, detail="", unread=False)
    if keep_leads:
        blank(moderation_log, moderation_log.c.actor == player, reason="")
    else:
        blank(moderation_log, reason="")
        blank(appeals, note=None)
        connection.execute(delete(sightings).where(sightings.c.player == player))

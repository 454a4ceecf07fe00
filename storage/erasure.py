"""Deletes a player's personal text, and the copies of it that a database keeps in freed space."""

import sqlite3
import time

from sqlalchemy import Connection, delete, select, update

from storage.errors import StorageError
from storage.logs import Record
from storage.moderation import MODERATION_TABLES, forget_player
from storage.rooms import StoredRoom
from storage.rows import insert_once
from storage.schema import ZEROES_FREED_PAGES
from storage.tables import (
    archives,
    devices,
    dispute_records,
    names,
    pairings,
    players,
    records,
    replay_links,
    rooms,
    seats,
    texts,
    unpurged,
)

ERASED_NAME = "Erased player"
PERSONAL_TABLES = (
    players,
    names,
    seats,
    texts,
    rooms,
    dispute_records,
    devices,
    pairings,
    *MODERATION_TABLES,
)
READER_SECONDS = 20  # for which an SQLite reader may keep the old pages alive


def erase_player(connection: Connection, player: str, *, keep_leads: bool = False) -> None:
    """Their id, token, verdicts and bans stay, so a ban still holds."""
    known = {*connection.scalars(select(names.c.name).where(names.c.player == player))}
    known.update(connection.scalars(select(players.c.name).where(players.c.id == player)))
    answers = connection.execute(
        select(players.c.id, players.c.refusal).where(players.c.refusal.is_not(None))
    )
    for other, refusal in answers.all():  # such as "Ada is not ready"
        if any(
            name.encode() in refusal.replace(b'\\"', b'"').replace(b"\\\\", b"\\") for name in known if name
        ):
            connection.execute(update(players).where(players.c.id == other).values(refusal=None))
    blank = {
        "name": ERASED_NAME,
        "folded": "",
        "profile": b"",
        "refusal": None,
        "loadout": None,
        "listed": False,
    }
    connection.execute(update(players).where(players.c.id == player).values(blank))
    connection.execute(update(seats).where(seats.c.player == player).values(name=""))
    connection.execute(update(devices).where(devices.c.player == player).values(label="", seen=None))
    for table in (names, texts, pairings, replay_links):
        connection.execute(delete(table).where(table.c.player == player))
    forget_player(connection, player, keep_leads=keep_leads)


def matches_of(connection: Connection, player: str) -> list[str]:
    query = select(seats.c.match).where(seats.c.player == player)
    return list(connection.scalars(query.order_by(seats.c.match)))


def rewrite_room(connection: Connection, room: StoredRoom, state: bytes) -> None:
    """Also forgets the address that opened it. A state that its owner has stored meanwhile stays."""
    row = update(rooms).where(rooms.c.code == room.code)
    connection.execute(row.values(creator=None))
    connection.execute(row.where(rooms.c.state == room.state).values(state=state))


def rewrite_dispute(connection: Connection, record: Record) -> None:
    place = dispute_records.c.match == record.match, dispute_records.c.seq == record.seq
    connection.execute(update(dispute_records).where(*place).values(kind=record.kind, body=record.body))


def note_unpurged(connection: Connection, player: str) -> None:
    connection.execute(insert_once(unpurged, connection.dialect.name).values(player=player))


def unpurged_players(connection: Connection) -> list[str]:
    return list(connection.scalars(select(unpurged.c.player)))


def note_purged(connection: Connection, erased: list[str]) -> None:
    for player in erased:
        connection.execute(delete(unpurged).where(unpurged.c.player == player))


def purge_freed_space(connection: Connection, *, everywhere: bool = False) -> None:
    """Writes the personal tables anew, since old copies of a row stay in their pages. Ends the transaction.

    `everywhere` is for text that was in other tables too.
    """
    driver = connection.connection.driver_connection
    assert driver is not None
    if connection.dialect.name == "sqlite":
        _purge_sqlite(driver, everywhere)
        return
    tables = (*PERSONAL_TABLES, records, archives) if everywhere else PERSONAL_TABLES
    driver.commit()
    driver.autocommit = True
    try:
        driver.execute(f"VACUUM (FULL, ANALYZE) {', '.join(each.name for each in tables)}")
    finally:
        driver.autocommit = False


def _purge_sqlite(driver: sqlite3.Connection, everywhere: bool) -> None:
    if everywhere or driver.execute("PRAGMA user_version").fetchall() != [(ZEROES_FREED_PAGES,)]:
        driver.commit()
        driver.execute("VACUUM")
        driver.execute(f"PRAGMA user_version={ZEROES_FREED_PAGES}")
    else:
        for table in PERSONAL_TABLES:
            driver.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table.name}")
            driver.execute(f"DELETE FROM {table.name}")
            driver.execute(f"INSERT INTO {table.name} SELECT * FROM kept")
            driver.execute("DROP TABLE kept")
        driver.commit()
    give_up_at = time.monotonic() + READER_SECONDS
    while driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
        if time.monotonic() > give_up_at:
            raise StorageError("the rows are erased, but a reader holds their old pages; erase again later")

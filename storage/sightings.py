"""The devices and addresses from which players have said hello, each as a keyed hash."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Select, delete, func, select

from storage.clock import DAY_MS
from storage.players import ban_in_force
from storage.rows import Row, fetch, select_as, unindexed
from storage.tables import bans, players, sightings

KEPT_DAYS = 30  # after the last hello from there
DEVICE = "device"
ADDRESS = "address"


class Sighting(Row, frozen=True):
    player: str
    mark: str
    kind: str
    build: str
    first: int
    last: int


class BannedLink(Row, frozen=True):
    """A player shares a device or an address with an older identity that is banned."""

    player: str
    banned: str
    name: str  # of the banned one
    kind: str


def sightings_of(connection: Connection, player: str, limit: int) -> list[Sighting]:
    """Latest first."""
    query = select_as(Sighting, sightings, sightings.c.player == player).order_by(sightings.c.last.desc())
    return fetch(connection, Sighting, query.limit(limit))


def marks_of(connection: Connection, ids: Sequence[str]) -> dict[str, set[str]]:
    marks: dict[str, set[str]] = {player: set() for player in ids}
    for player, mark in connection.execute(select(*sightings.c["player", "mark"]).where(_of(ids))):
        marks[player].add(mark)
    return marks


def _of(ids: Sequence[str] | Select[str]) -> ColumnElement[bool]:
    return sightings.c.player.in_(ids)


def linked_to_banned(now: int, among: Sequence[str] | None = None) -> Select[str]:
    """Players who share a mark with an older identity that is banned. One may come several times."""
    # Left to itself, SQLite would group every sighting, and not begin from the few bans.
    banned = (
        select(sightings.c.mark, players.c.number)
        .select_from(bans)
        .join(sightings, sightings.c.player == unindexed(bans.c.player))
        .join(players, players.c.id == unindexed(bans.c.player))
        .where(ban_in_force(now))
        .cte()
        .prefix_with("MATERIALIZED")
    )
    oldest = (
        select(banned.c.mark, func.min(banned.c.number).label("number")).group_by(banned.c.mark).subquery()
    )
    seen, newer = sightings.alias(), players.alias()
    query = select(seen.c.player).select_from(oldest).join(seen, seen.c.mark == oldest.c.mark)
    query = query.join(newer, newer.c.id == seen.c.player).where(newer.c.number > oldest.c.number)
    return query if among is None else query.where(unindexed(seen.c.player).in_(among))


def banned_links(connection: Connection, player: str, now: int, limit: int) -> list[BannedLink]:
    own = sightings.alias()
    number = select(players.c.number).where(players.c.id == player).correlate(None).scalar_subquery()
    query = (
        select(own.c.player, players.c.id, players.c.name, sightings.c.kind)
        .select_from(own)
        .join(sightings, sightings.c.mark == own.c.mark)
        .join(players, players.c.id == sightings.c.player)
        .where(own.c.player == player, players.c.number < number)
        .where(_of(select(bans.c.player).where(ban_in_force(now))))
    )
    return fetch(connection, BannedLink, query.distinct().order_by(sightings.c.kind.desc()).limit(limit))


def forget_old_sightings(connection: Connection, now: int) -> None:
    connection.execute(delete(sightings).where(sightings.c.last < now - KEPT_DAYS * DAY_MS))

"""Links by which anyone may watch a match from one player's seat."""

from sqlalchemy import Connection, delete

from storage.rows import Row, fetch, fetch_one, insert_rows, select_as
from storage.tables import replay_links


class ReplayLink(Row, frozen=True):
    match: str
    player: str
    link: str  # stored as it is, so that its maker can copy it again
    created: int


def add_link(connection: Connection, link: ReplayLink) -> None:
    """One that the player has for that match already stays."""
    insert_rows(connection, replay_links, [link])


def find_link(connection: Connection, link: str) -> ReplayLink | None:
    return fetch_one(connection, ReplayLink, select_as(ReplayLink, replay_links, replay_links.c.link == link))


def links_of(connection: Connection, player: str, match: str | None = None) -> list[ReplayLink]:
    """Newest first."""
    query = select_as(ReplayLink, replay_links, replay_links.c.player == player)
    if match is not None:
        query = query.where(replay_links.c.match == match)
    return fetch(connection, ReplayLink, query.order_by(replay_links.c.created.desc()))


def delete_link(connection: Connection, player: str, match: str) -> None:
    connection.execute(
        delete(replay_links).where(replay_links.c.player == player, replay_links.c.match == match)
    )

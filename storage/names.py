"""Players' names, present and past, as searches compare them."""

import unicodedata

from sqlalchemy import ColumnElement, Connection, or_, select

from storage.rows import Row
from storage.tables import names, players


class PlayedName(Row, frozen=True):
    player: str
    name: str
    folded: str


def fold(name: str) -> str:
    """Without case, width or invisible marks. The two databases would each fold in a way of their own."""
    visible = "".join(each for each in name if unicodedata.category(each) != "Cf")
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold()).strip()


def has_name(name: str, *, whole: bool) -> ColumnElement[bool]:
    """A condition on `players`: their name today, or one that they played with, is or contains this."""
    wanted = fold(name)
    today, played = (
        column == wanted if whole else column.contains(wanted, autoescape=True)
        for column in (players.c.folded, names.c.folded)
    )
    return or_(today, players.c.id.in_(select(names.c.player).where(played)))


def played_names(connection: Connection, player: str) -> list[str]:
    return sorted(connection.scalars(select(names.c.name).where(names.c.player == player)))

"""Players' names, present and past, as searches compare them."""

import unicodedata

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, update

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


def replace_name(connection: Connection, player: str, old: str, new: str) -> None:
    """For a moderator. The old name is barred to that player."""
    own = names.c.player == player
    connection.execute(delete(names).where(own, names.c.name == old))
    connection.execute(insert(names).values(player=player, name=old, folded=fold(old), barred=True))
    connection.execute(update(names).where(own, names.c.folded == fold(new)).values(barred=False))
    connection.execute(update(players).where(players.c.id == player).values(name=new, folded=fold(new)))


def is_barred(connection: Connection, player: str, name: str) -> bool:
    barred = select(names.c.name).where(
        names.c.player == player, names.c.folded == fold(name), names.c.barred
    )
    return connection.scalar(barred.limit(1)) is not None

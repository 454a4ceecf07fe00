"""Names and dispute notes. Logs hold only their salted hashes, so deleting a row erases its text."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam

from storage.rows import Row, fetch, insert_rows, select_as
from storage.tables import texts


class TextRow(Row, frozen=True):
    hash: str
    match: str
    player: str  # whose words they are
    salt: str
    text: str


def add_texts(connection: Connection, rows: Sequence[TextRow]) -> None:
    insert_rows(connection, texts, rows)


_OF_MATCH = select_as(TextRow, texts, texts.c.match == bindparam("match")).order_by(texts.c.hash)


def texts_of(connection: Connection, match: str) -> list[TextRow]:
    return fetch(connection, TextRow, _OF_MATCH, match=match)

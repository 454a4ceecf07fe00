"""Names and dispute notes. Logs hold only their salted hashes, so deleting a row erases its text."""

from collections.abc import Sequence

from sqlalchemy import Connection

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


def texts_of(connection: Connection, match: str) -> list[TextRow]:
    query = select_as(TextRow, texts, texts.c.match == match).order_by(texts.c.hash)
    return fetch(connection, TextRow, query)

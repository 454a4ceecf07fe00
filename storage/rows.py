"""Rows as typed structs: a struct's field names are its table's column names."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Insert, Select, Table, select
from sqlalchemy.dialects import postgresql, sqlite


class Row(msgspec.Struct, frozen=True, rename="camel", gc=False):
    pass


R = TypeVar("R", bound=Row)


def select_as(kind: type[Row], table: Table, *conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    return select(*(table.c[name] for name in kind.__struct_fields__)).where(*conditions)


def unindexed(column: ColumnElement[str]) -> ColumnElement[str]:
    """The same text, but no index fits it. Without statistics, SQLite may else choose the worse of two."""
    return column.concat("")


def fetch(
    connection: Connection, kind: type[R], query: Select[*tuple[Any, ...]], **values: object
) -> list[R]:
    """Building a query costs more than running it, so a frequent one is built once and given `values`."""
    return [kind(*row) for row in connection.execute(query, values).all()]


def fetch_one(
    connection: Connection, kind: type[R], query: Select[*tuple[Any, ...]], **values: object
) -> R | None:
    row = connection.execute(query, values).first()
    return None if row is None else kind(*row)


def insert_once(table: Table, dialect: str) -> Insert:
    """An insert that leaves an existing row alone."""
    return (
        sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    ).on_conflict_do_nothing()


def upsert(table: Table, dialect: str, row: Mapping[str, Any], changing: Sequence[str]) -> Insert:
    """An insert that changes only the named columns of an existing row."""
    insert = (sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)).values(dict(row))
    changes = {name: insert.excluded[name] for name in changing}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def insert_rows(connection: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Leaves existing rows alone."""
    if rows:
        insert = insert_once(table, connection.dialect.name).inline()
        connection.execute(insert, [msgspec.structs.asdict(row) for row in rows])

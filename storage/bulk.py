"""Statements that are compiled once to the driver's own SQL, as building one costs more than running it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from msgspec.structs import astuple
from sqlalchemy import BindParameter, ClauseElement, Connection, Dialect, bindparam
from sqlalchemy.sql.compiler import SQLCompiler

from storage.rows import Row

Parameters = Mapping[str, BindParameter[Any]]  # of one row, by field
Order = Callable[[tuple[Any, ...]], tuple[Any, ...]]


class Bulk:
    """`build` makes the statement for up to `most` rows at once.

    The SQLite driver gives up the GIL for each statement, and a busy event loop is slow to give it back.
    """

    def __init__(
        self,
        kind: type[Row],
        build: Callable[[Sequence[Parameters]], ClauseElement],
        dialect: Dialect,
        most: int = 1,
    ) -> None:
        self._fields = kind.__struct_fields__
        self._build = build
        self._dialect = dialect
        self._most = most
        self._compiled: dict[int, tuple[str, Order]] = {}

    def run(self, connection: Connection, rows: Sequence[Row]) -> int:
        """Counts the rows changed. It uses the driver's own cursor, so it raises the driver's own errors."""
        size = min(len(rows), self._most)
        if left_over := len(rows) % size:
            return self.run(connection, rows[:-left_over]) + self.run(connection, rows[-left_over:])
        sql, order = self._compiled.get(size) or self._compile(size)
        values = tuple(chain.from_iterable(map(astuple, rows)))
        width = size * len(self._fields)
        cursor = connection.connection.cursor()
        try:
            cursor.executemany(sql, [order(values[at : at + width]) for at in range(0, len(values), width)])
            return cursor.rowcount
        finally:
            cursor.close()

    def _compile(self, size: int) -> tuple[str, Order]:
        """The SQL, and what puts the values of all the rows in the order of its placeholders."""
        rows: list[Parameters] = [
            {name: bindparam(f"{name}_of_{n}") for name in self._fields} for n in range(size)
        ]
        places = {each.key: place for place, each in enumerate(chain(*(row.values() for row in rows)))}
        compiled = self._build(rows).compile(dialect=self._dialect)
        assert isinstance(compiled, SQLCompiler) and compiled.positiontup is not None
        order = [places[name] for name in compiled.positiontup]
        self._compiled[size] = str(compiled), itemgetter(*order) if len(order) > 1 else tuple
        return self._compiled[size]

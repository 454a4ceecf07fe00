"""The stretches of a record that are in use. Its packed form is these, one after another."""

from typing import NamedTuple

from sim.layout import INTEGER, WORD, Layout


class Span(NamedTuple):
    """Plain bytes, or a table: its count, which `size` covers, and then up to `capacity` rows."""

    offset: int
    size: int
    row_size: int = 0
    capacity: int = 0


def spans(layout: Layout, record: str, offset: int, digested_only: bool = False) -> list[Span]:
    """A record in its packed form. Tables inside a row or an array are plain bytes."""
    found: list[Span] = []
    for field in layout.records[record].fields:
        at = offset + field.offset
        if field.sequence == "table":
            found.append(Span(at, WORD, layout.size_of(field.type), field.capacity))
        elif field.sequence is None and field.type != INTEGER:
            found += spans(layout, field.type, at, digested_only)
        elif not (digested_only and field.undigested):
            found.append(Span(at, layout.size_of(field.type) * field.capacity))
    return _joined(found)


def _joined(pieces: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and not last.capacity and not piece.capacity and last.offset + last.size == piece.offset:
            joined[-1] = Span(last.offset, last.size + piece.size)
        else:
            joined.append(piece)
    return joined

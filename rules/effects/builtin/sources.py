"""What a handler is attached to, in the terms that the built-in effects share."""

from collections.abc import Collection, Iterable

from rules.effects.context import Context
from rules.effects.source import SourceKind
from rules.state.player import Piece

OWN = "own"  # in place of a bond: those of the bearer


def bearer(context: Context) -> Piece | None:
    """The operator that has the trait, or wears the item."""
    source = context.source
    return source.piece if source.kind is SourceKind.TRAIT else source.holder


def own_bonds(context: Context) -> tuple[str, ...]:
    if context.source.kind is SourceKind.BOND:
        return (context.source.id,)
    piece = bearer(context)
    return context.piece_bonds(piece) if piece else ()


def source_name(context: Context) -> str:
    """As players know it."""
    source, pack = context.source, context.pack
    match source.kind:
        case SourceKind.TRAIT:
            return pack.operators[source.id].name
        case SourceKind.ITEM:
            return pack.items[source.id].name
        case SourceKind.BOND:
            return pack.bonds[source.id].name
        case SourceKind.BAND:
            return pack.bands[source.id].name
        case SourceKind.CARD:
            return pack.cards[source.id].name
    return source.lasting.name if source.lasting else pack.name


def end_lasting(context: Context) -> None:
    """Ends the lasting effect that this handler belongs to, if it does."""
    if context.source.lasting:
        context.remove_lasting(context.source.lasting.id)


def unknown(what: str, keys: Iterable[str | None], known: Collection[str]) -> list[str]:
    return [f"there is no {what} {key!r}" for key in keys if key is not None and key not in known]

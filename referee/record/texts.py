"""Names and dispute notes. A chain holds only their salted hashes, so that they can be withheld or erased."""

import secrets
from collections.abc import Iterable

from msgspec.structs import replace

from referee.protocol.proofs import text_hash
from referee.record.entries import Header, Seat
from sim.model import Model
from storage.erasure import ERASED_NAME
from storage.texts import TextRow

Texts = dict[str, str]  # by hash


class SaltedText(Model, frozen=True, kw_only=True):
    salt: str
    text: str


def new_text(match: str, player: str, text: str) -> TextRow:
    salt = secrets.token_hex(16)
    return TextRow(text_hash(salt, text), match, player, salt, text)


def by_hash(texts: Iterable[SaltedText | TextRow]) -> Texts:
    """The hashes are computed, so an altered text is simply not found."""
    return {text_hash(each.salt, each.text): each.text for each in texts}


def named_seats(header: Header, texts: Texts) -> tuple[Seat, ...]:
    return tuple(
        seat if seat.name_hash is None else replace(seat, name=texts.get(seat.name_hash, ERASED_NAME))
        for seat in header.seats
    )

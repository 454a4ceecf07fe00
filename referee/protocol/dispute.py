"""A player's complaint about a battle, shop roll or settlement of theirs."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta

from referee.protocol.base import Message

MAX_NOTE_LENGTH = 2000

Name = Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=96)]
Note = Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)]
Value = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Annotated[str, Meta(max_length=400)]


class Subject(StrEnum):
    BATTLE = auto()
    SHOP = auto()
    SETTLEMENT = auto()


class Dispute(Message, frozen=True, kw_only=True, tag="g.dispute", omit_defaults=True):
    """Files a dispute, during the match or after it. The referee replays the match and sends `m.dispute`.

    Without `battleId`, a battle is the player's first of the round. `claimed` holds what the player saw,
    under the names of the facts that the answer lists.
    """

    match_id: Name
    subject: Subject
    round: Annotated[int, Meta(ge=1, le=1000)]
    battle_id: Name | None = None
    note: Note = ""
    claimed: Annotated[dict[Name, Value], Meta(max_length=16)] = {}


class DisputeFiled(Message, frozen=True, kw_only=True, tag="m.dispute"):
    """The dispute is stored and signed. Its facts and rulings are at `/api/me/disputes`."""

    dispute_id: str
    match_id: str
    summary: str

"""Writing to the moderation log. An act and its entry are one transaction wherever the act is stored."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta
from sqlalchemy import Connection

from referee.admin.roles import Actor
from referee.protocol.dispute import MAX_NOTE_LENGTH
from rules.refusal import Code, require
from storage.clock import now_ms
from storage.moderation import add_act

Reason = Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)]


class Act(StrEnum):
    BAN = "ban"
    UNBAN = "unban"
    HOLD = "hold"
    HOLD_DISMISS = "hold.dismiss"
    RENAME = "rename"
    NOTE = "note"
    ERASE = "erase"
    APPEAL = "appeal"
    APPEAL_UPHOLD = "appeal.uphold"
    APPEAL_REJECT = "appeal.reject"
    DISPUTE = "dispute"
    DISPUTE_UPHOLD = "dispute.uphold"
    DISPUTE_REJECT = "dispute.reject"
    ACCUSATION = "accusation"
    AUDIT_FAIL = "audit.fail"
    INVITE = "invite"
    INVITE_REVOKE = "invite.revoke"
    ROOM_CLOSE = "room.close"
    DRAIN = "drain"
    UNDRAIN = "undrain"
    TOKEN = "token"
    TOKEN_ROLE = "token.role"
    TOKEN_REVOKE = "token.revoke"
    WEBHOOK = "webhook"
    WEBHOOK_REMOVE = "webhook.remove"
    WEBHOOK_RETRY = "webhook.retry"
    KEY_ROTATE = "key.rotate"
    PRUNE = "prune"


# What the player is told of each, with its reason. `{}` stands for the entry's detail.
NOTICES = {
    Act.UNBAN: "Your ban was lifted.",
    Act.HOLD_DISMISS: "A moderator found that your client was at fault, and not you.",
    Act.RENAME: "A moderator changed your name {}.",
    Act.APPEAL_UPHOLD: "Your appeal was upheld.",
    Act.APPEAL_REJECT: "Your appeal was rejected.",
    Act.DISPUTE_UPHOLD: "Your dispute of the {} was upheld.",
    Act.DISPUTE_REJECT: "Your dispute of the {} was rejected.",
}


def record_act(
    db: Connection,
    actor: Actor,
    act: Act,
    *,
    player: str | None = None,
    subject: object = None,
    reason: str = "",
    detail: str = "",
) -> None:
    add_act(
        db,
        at=now_ms(),
        actor=actor.name,
        role=actor.role,
        act=act.value,
        player=player,
        subject=None if subject is None else str(subject),
        reason=reason.replace("\0", ""),  # PostgreSQL's text cannot hold it
        detail=detail.replace("\0", ""),
        unread=act in NOTICES,
    )


def written(text: str, what: str = "a reason") -> str:
    """Text that a person must give, without the space round it."""
    text = text.strip()
    require(any(each.isprintable() for each in text), Code.BAD_MSG, f"{what} cannot be blank")
    require(len(text) <= MAX_NOTE_LENGTH, Code.BAD_MSG, f"{what} has at most {MAX_NOTE_LENGTH} characters")
    require("\0" not in text, Code.BAD_MSG, f"{what} cannot hold a null character")
    return text

"""The messages that webhooks send. One body serves programs, Discord and Slack, and can mention nobody."""

import html
import secrets
from datetime import UTC, datetime
from enum import StrEnum
from urllib.parse import urlencode

import msgspec
from sqlalchemy import Connection

from storage.clock import now_ms
from storage.players import player_by_id
from storage.webhooks import Webhook, list_webhooks, queue_delivery

MOST_QUOTED = 400  # characters of one text; Discord takes 2,000 in all
BREAK = "\u200b"  # shows nothing, and keeps a mention or a link from being recognised
_DEFUSED = str.maketrans({"`": "'"} | {each: each + BREAK for each in "@<:."})


class Event(StrEnum):
    ACCUSATION = "accusation.made"
    DISPUTE_FILED = "dispute.filed"
    DISPUTE_RULED = "dispute.ruled"
    APPEAL_FILED = "appeal.filed"
    APPEAL_RULED = "appeal.ruled"
    BAN_GIVEN = "ban.given"
    BAN_HELD = "ban.held"
    BAN_LIFTED = "ban.lifted"
    AUDIT_FAILED = "audit.failed"
    TEST = "webhook.test"


class WebhookMessage(msgspec.Struct, frozen=True, kw_only=True):
    """`data` has ids, and nothing that a player wrote. Discord shows `content`, and Slack `text`."""

    type: Event
    timestamp: str
    data: dict[str, str | int | None]
    content: str
    text: str
    allowed_mentions: dict[str, list[str]]


def quoted(text: str) -> str:
    """Someone's text as one line of code, which neither chat formats."""
    line = "".join(each if each.isprintable() else " " for each in text).strip().translate(_DEFUSED)
    return f"`{line[:MOST_QUOTED]}{'…' * (len(line) > MOST_QUOTED)}`" if line else "(blank)"


def name_of(db: Connection, player: str) -> str:
    found = player_by_id(db, player)
    return f"{quoted(found.name)} ({player})" if found else player


def announce(db: Connection, event: Event, words: str, **data: str | int | None) -> None:
    """Queues it for every webhook, in the caller's transaction. People's text in `words` must be `quoted`."""
    for webhook in list_webhooks(db):
        announce_to(db, webhook, event, words, data)


def announce_to(
    db: Connection, webhook: Webhook, event: Event, words: str, data: dict[str, str | int | None]
) -> None:
    now, player = now_ms(), data.get("player")
    place = next(({key: data[key]} for key in ("dispute", "match", "player") if data.get(key)), {})
    link = f" <{webhook.console}#{urlencode(place)}>" if webhook.console else ""
    message = WebhookMessage(
        type=event,
        timestamp=datetime.fromtimestamp(now / 1000, UTC).isoformat(timespec="milliseconds"),
        data=data,
        content=words + link,
        text=html.escape(words, quote=False) + link,
        allowed_mentions={"parse": []},
    )
    about, body = None if player is None else str(player), msgspec.json.encode(message).decode()
    queue_delivery(db, webhook.id, f"msg_{secrets.token_hex(12)}", about, body, now)

"""Webhooks, and the queue of messages that their receivers have not yet taken."""

from sqlalchemy import Connection, delete, func, insert, select, update

from storage.rows import Row, fetch, fetch_one, select_as
from storage.tables import deliveries, webhooks


class Webhook(Row, frozen=True):
    id: str
    url: str
    secret: str
    console: str | None  # the address of the console, for links
    created: int
    error: str | None = None  # of the last attempt, if it failed


class Delivery(Row, frozen=True):
    id: int
    message: str  # its id, which is the same at every attempt
    body: str
    attempts: int
    due: int


def list_webhooks(connection: Connection) -> list[Webhook]:
    return fetch(
        connection, Webhook, select_as(Webhook, webhooks).order_by(webhooks.c.created, webhooks.c.id)
    )


def remove_webhook(connection: Connection, webhook: str) -> bool:
    connection.execute(delete(deliveries).where(deliveries.c.webhook == webhook))
    return connection.execute(delete(webhooks).where(webhooks.c.id == webhook)).rowcount > 0


def queue_delivery(
    connection: Connection, webhook: str, message: str, player: str | None, body: str, now: int
) -> None:
    row = {"webhook": webhook, "message": message, "player": player, "body": body}
    connection.execute(insert(deliveries).values(created=now, attempts=0, due=now, **row))


def webhooks_due(connection: Connection, now: int) -> list[Webhook]:
    due = select(deliveries.c.id).where(deliveries.c.webhook == webhooks.c.id, deliveries.c.due <= now)
    return fetch(connection, Webhook, select_as(Webhook, webhooks, due.exists()))


def claim_delivery(connection: Connection, webhook: str, now: int, until: int) -> Delivery | None:
    """Puts off the oldest message that is due, so that no other node sends it meanwhile."""
    due = select_as(Delivery, deliveries, deliveries.c.webhook == webhook, deliveries.c.due <= now)
    found = fetch_one(
        connection, Delivery, due.order_by(deliveries.c.id).limit(1).with_for_update(skip_locked=True)
    )
    if found is not None:
        connection.execute(update(deliveries).where(deliveries.c.id == found.id).values(due=until))
    return found


def settle_delivery(
    connection: Connection, webhook: str, sent: Delivery, error: str | None, retry: int | None
) -> None:
    """A message that failed and has no date to `retry` waits for the operator."""
    connection.execute(update(webhooks).where(webhooks.c.id == webhook).values(error=error))
    own = deliveries.c.id == sent.id, deliveries.c.message == sent.message
    if error is None:
        connection.execute(delete(deliveries).where(*own))
    else:
        connection.execute(update(deliveries).where(*own).values(attempts=sent.attempts + 1, due=retry))


def retry_deliveries(connection: Connection, webhook: str, now: int) -> int:
    retry = update(deliveries).where(deliveries.c.webhook == webhook).values(attempts=0, due=now)
    return connection.execute(retry).rowcount


def count_deliveries(connection: Connection, webhook: str) -> tuple[int, int]:
    """Those that wait, and those that were given up."""
    counts = select(func.count(deliveries.c.due), func.count()).where(deliveries.c.webhook == webhook)
    waiting, kept = connection.execute(counts).one()
    return waiting, kept - waiting


def drop_old_deliveries(connection: Connection, before: int) -> None:
    connection.execute(delete(deliveries).where(deliveries.c.due.is_(None), deliveries.c.created < before))

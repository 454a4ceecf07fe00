"""Sends the queued webhook messages, signed as Standard Webhooks asks, and retries those that fail."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from referee.admin.context import AdminContext
from referee.admin.peers import system_trust
from storage import webhooks
from storage.clock import now_ms
from storage.webhooks import Delivery, Webhook

ANSWER_SECONDS = 10
CLAIM_SECONDS = 60  # after which a message whose sender died is sent again
RETRY_SECONDS = (5, 30, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 14 * 3600, 20 * 3600, 24 * 3600)
MOST_IN_A_ROW = 50


class Failure(NamedTuple):
    cause: str
    wait: int = 0  # seconds that the receiver asked for


async def deliver_due(context: AdminContext) -> None:
    due = await context.read(partial(webhooks.webhooks_due, now=now_ms()))
    await asyncio.gather(*(_deliver_to(context, each) for each in due))


async def _deliver_to(context: AdminContext, webhook: Webhook) -> None:
    """Oldest first, until one fails."""
    for _ in range(MOST_IN_A_ROW):
        now = now_ms()
        claim = partial(
            webhooks.claim_delivery, webhook=webhook.id, now=now, until=now + CLAIM_SECONDS * 1000
        )
        if (delivery := await context.write(claim)) is None:
            return
        failure, retry = await _send(webhook, delivery), None
        if failure and delivery.attempts < len(RETRY_SECONDS):
            retry = now_ms() + 1000 * max(RETRY_SECONDS[delivery.attempts], failure.wait)
        error = failure.cause if failure else None
        await context.write(
            partial(webhooks.settle_delivery, webhook=webhook.id, sent=delivery, error=error, retry=retry)
        )
        if failure:
            return


async def _send(webhook: Webhook, delivery: Delivery) -> Failure | None:
    import httpx  # slow to import, and most servers have no webhook
    import standardwebhooks

    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "user-agent": "stronghold-referee",
        "webhook-id": delivery.message,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(
            delivery.message, now, delivery.body
        ),
    }
    try:
        request = httpx.Request("POST", webhook.url, headers=headers, content=delivery.body)
        # A bare transport follows no redirect, takes no proxy, and does not log the address.
        transport = httpx.AsyncHTTPTransport(verify=await asyncio.to_thread(system_trust))
        async with transport, asyncio.timeout(ANSWER_SECONDS):
            answer = await transport.handle_async_request(request)
            await answer.aclose()
    except TimeoutError:
        return Failure(f"no answer within {ANSWER_SECONDS} s")
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        return Failure(f"no answer: {error or type(error).__name__}")
    if answer.is_success:
        return None
    wait = answer.headers.get("retry-after", "")
    seconds = min(int(wait), RETRY_SECONDS[-1]) if wait.isdecimal() and len(wait) < 9 else 0
    return Failure(f"it answered {answer.status_code}", seconds)

"""Adding and removing webhooks. Only the command line can, so no token decides where the server connects."""

import base64
import re
import secrets
from typing import ClassVar
from urllib.parse import urlsplit

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.announcements import Event, announce_to
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage import tables, webhooks
from storage.clock import now_ms
from storage.ids import plain_id
from storage.rows import insert_rows

MAX_WEBHOOKS = 10
_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?([/?][!$-;=?-~]{0,500})?", re.ASCII | re.I)


class WebhookLine(Model, frozen=True, kw_only=True):
    id: str
    host: str  # the rest of a chat's address is a secret
    created: int
    waiting: int
    failed: int  # messages that were given up
    error: str | None  # of the last attempt


class NewWebhook(Model, frozen=True, kw_only=True):
    id: str
    secret: str


def webhook_lines(db: Connection) -> list[WebhookLine]:
    return [
        WebhookLine(
            id=each.id,
            host=_host(each),
            created=each.created,
            waiting=waiting,
            failed=failed,
            error=each.error,
        )
        for each in webhooks.list_webhooks(db)
        for waiting, failed in [webhooks.count_deliveries(db, each.id)]
    ]


def _host(webhook: webhooks.Webhook) -> str:
    return urlsplit(webhook.url).netloc


def _checked(url: str, what: str) -> str:
    found = _URL.fullmatch(url.strip())
    if found is None or int((found[2] or ":0")[1:]) > 65535:
        raise RefusedError(
            Code.BAD_MSG, f"{what} must be like https://host/path, with no user name or fragment"
        )
    return found[0]


def _require_webhook(db: Connection, given: str) -> webhooks.Webhook:
    for each in webhooks.list_webhooks(db):
        if each.id == plain_id(given):
            return each
    raise RefusedError(Code.NOT_FOUND, f"no webhook has the id {given!r}; `referee webhooks` lists them")


class AddWebhook(Operation[NewWebhook], frozen=True):
    creates_database: ClassVar[bool] = True

    url: str
    server: str | None = None  # its public address, for links to the console

    async def run(self, context: AdminContext) -> NewWebhook:
        console = self.server and _checked(self.server, "the server's address").rstrip("/")
        new = webhooks.Webhook(
            id=secrets.token_hex(4),
            url=_checked(self.url, "a webhook's address"),
            secret=f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}",
            console=f"{console.removesuffix('/audit')}/audit" if console else None,
            created=now_ms(),
        )

        def store(db: Connection) -> None:
            known = webhooks.list_webhooks(db)
            require(len(known) < MAX_WEBHOOKS, Code.LIMIT, f"a server has at most {MAX_WEBHOOKS} webhooks")
            require(all(each.url != new.url for each in known), Code.TAKEN, "that address has a webhook")
            insert_rows(db, tables.webhooks, [new])
            record_act(db, context.actor, Act.WEBHOOK, subject=new.id, detail=_host(new))

        await context.write(store)
        return NewWebhook(id=new.id, secret=new.secret)


class RemoveWebhook(Operation[None], frozen=True):
    webhook: str

    async def run(self, context: AdminContext) -> None:
        def remove(db: Connection) -> None:
            found = _require_webhook(db, self.webhook)
            webhooks.remove_webhook(db, found.id)
            record_act(db, context.actor, Act.WEBHOOK_REMOVE, subject=found.id, detail=_host(found))

        await context.write(remove)


class RetryWebhook(Operation[int], frozen=True):
    """Makes all its messages due now, those that were given up too. Gives their number."""

    webhook: str

    async def run(self, context: AdminContext) -> int:
        def retry(db: Connection) -> int:
            found = _require_webhook(db, self.webhook)
            record_act(db, context.actor, Act.WEBHOOK_RETRY, subject=found.id, detail=_host(found))
            return webhooks.retry_deliveries(db, found.id, now_ms())

        return await context.write(retry)


class GreetWebhook(Operation[None], frozen=True):
    """Queues a test message."""

    webhook: str

    async def run(self, context: AdminContext) -> None:
        words = "This is a test of the referee's webhook."
        await context.write(
            lambda db: announce_to(db, _require_webhook(db, self.webhook), Event.TEST, words, {})
        )

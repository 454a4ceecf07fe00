"""Webhooks, against a receiver on loopback."""

import asyncio
import logging
import re

import pytest
from sqlalchemy import update

from referee.admin import delivery
from referee.admin.bans import BanPlayer, UnbanPlayer
from referee.admin.delivery import deliver_due
from referee.admin.webhooks import AddWebhook, GreetWebhook, RemoveWebhook, RetryWebhook, webhook_lines
from rules.refusal import RefusedError
from storage.clock import now_ms
from storage.tables import deliveries
from tests.referee.admin.receiver import receiving


@pytest.fixture
async def receiver():
    async with receiving() as opened:
        yield opened


def queue(community):
    (line,) = community.read(webhook_lines)
    return line.waiting, line.failed, line.error


async def test_messages_are_signed_in_order_and_mention_nobody(community, receiver, caplog):
    caplog.set_level(logging.INFO)
    hook = await AddWebhook(receiver.url, "https://play.example/").run(community.context)
    community.join("p", name="`@everyone <!channel>")
    await community.fail("p")
    await BanPlayer("p", "<@123> <#4> @here\n[x](https://evil.example) &lt;" + "@" * 1900).run(
        community.staff()
    )
    await UnbanPlayer("p").run(community.context)
    await deliver_due(community.context)
    messages = receiver.verified(hook.secret)
    assert receiver.types == ["accusation.made", "ban.given", "ban.lifted"]
    assert messages[1]["data"] == {"player": "p", "ban": 1, "expires": None}
    assert messages[1]["content"].endswith(" <https://play.example/audit#player=p>")
    for message in messages:
        assert message["allowed_mentions"] == {"parse": []} and len(message["content"]) < 2000
        discord, slack = (message[key].rpartition(" <")[0] for key in ("content", "text"))
        assert "everyone" in discord and "everyone" not in re.sub("`[^`]*`", "", discord)
        assert not re.search(r"@\w|<[@!#]|://|\n", discord + slack) and "<" not in slack
    assert queue(community) == (0, 0, None) and "secret-path" not in caplog.text


async def test_a_message_is_retried_under_one_id_then_given_up(any_community, receiver, monkeypatch):
    community, context = any_community, any_community.context
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (1000, 1000, 9000))
    hook = await AddWebhook(receiver.url).run(context)
    await GreetWebhook(hook.id).run(context)
    receiver.answers = [
        "429 Slow\r\nretry-after: 5000",
        f"307 Moved\r\nlocation: {receiver.url}",
        "500 No",
        "500 No",
    ]
    await deliver_due(context)
    await deliver_due(context)
    assert (len(receiver.requests), queue(community)) == (1, (1, 0, "it answered 429"))
    assert (
        community.read(lambda db: db.scalar(deliveries.select().with_only_columns(deliveries.c.due)))
        > now_ms() + 4_000_000
    )
    for _ in range(3):
        await context.write(lambda db: db.execute(update(deliveries).values(due=0)))
        await deliver_due(context)
    assert (len(receiver.requests), queue(community)) == (4, (0, 1, "it answered 500"))

    assert await RetryWebhook(hook.id).run(context) == 1
    await asyncio.gather(deliver_due(context), deliver_due(context))
    assert (len(receiver.verified(hook.secret)), queue(community)) == (5, (0, 0, None))
    assert len({headers["webhook-id"] for headers, _ in receiver.requests}) == 1


async def test_a_message_waits_for_a_receiver_that_is_down(community):
    async with receiving() as gone:
        hook = await AddWebhook(gone.url).run(community.context)
    await GreetWebhook(hook.id).run(community.context)
    await deliver_due(community.context)
    waiting, _, error = queue(community)
    assert waiting == 1 and error.startswith("no answer") and "secret-path" not in error
    await RemoveWebhook(hook.id).run(community.context)
    assert community.read(webhook_lines) == []


@pytest.mark.parametrize(
    "url", ["chat.example/x", "ftp://chat.example", "https://u:p@chat.example", "http://a:99999"]
)
async def test_an_address_must_be_a_plain_url(community, url):
    with pytest.raises(RefusedError, match="https://host/path"):
        await AddWebhook(url).run(community.context)

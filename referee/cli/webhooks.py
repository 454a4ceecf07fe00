"""`referee webhooks`: where accusations, disputes, bans and failed audits are announced."""

from typing import Annotated

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    error_console,
    handed_down,
    id_argument,
    option,
    print_json,
)
from referee.cli.text import say, tell, tell_table

app = typer.Typer(help="Announce accusations, disputes, bans and failed audits to a chat or a program.")

WebhookArgument = Annotated[str, id_argument("A webhook's id, as `referee webhooks` lists it.")]


@app.callback(invoke_without_command=True)
def list_webhooks(
    context: typer.Context, home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Without a command, lists the webhooks and their queues."""
    if handed_down(context):
        return
    from referee.admin.webhooks import webhook_lines
    from referee.cli.operating import reading

    with reading(home, db) as connection:
        lines = webhook_lines(connection)
    rows = ((each.id, each.host, each.waiting, each.failed, each.error) for each in lines)
    tell_table(as_json, lines, ("Webhook", "Host", "Waiting", "Given up", "Last error"), rows)


@app.command()
def add(
    receiver: Annotated[
        str, typer.Argument(help="The URL to post to, such as a Discord or Slack webhook's.")
    ],
    url: Annotated[
        str | None, option("--url", "This server's public address, for links to the console.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a webhook, and print the secret that signs its messages."""
    from referee.admin.webhooks import AddWebhook
    from referee.cli.operating import operate

    made = operate(AddWebhook(receiver, url), home, db)
    if as_json:
        print_json(made)
    else:
        error_console.print(f"Added webhook {made.id}. A receiver checks its messages with this secret:")
        say(made.secret)


@app.command()
def test(
    webhook: WebhookArgument,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Queue a test message."""
    from referee.admin.webhooks import GreetWebhook
    from referee.cli.operating import operate

    operate(GreetWebhook(webhook), home, db)
    words = "Queued a message, which a running server sends. `referee webhooks` shows how it went."
    tell(as_json, {"queued": 1}, words)


@app.command()
def retry(
    webhook: WebhookArgument,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Send its waiting messages now, and those that were given up."""
    from referee.admin.webhooks import RetryWebhook
    from referee.cli.operating import operate

    count = operate(RetryWebhook(webhook), home, db)
    tell(as_json, {"queued": count}, f"Messages queued again: {count}.")


@app.command()
def remove(
    webhook: WebhookArgument,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove a webhook, with its waiting messages."""
    from referee.admin.webhooks import RemoveWebhook
    from referee.cli.operating import operate

    operate(RemoveWebhook(webhook), home, db)
    tell(as_json, {"removed": webhook}, f"Removed webhook {webhook}.")

"""The `referee` command. Command modules import heavy code inside their functions, so `--help` is quick."""

import io
import sys

import typer

from referee.cli import (
    audit,
    auditors,
    backup,
    balance,
    bench,
    demo,
    disputes,
    drain,
    export,
    keys,
    load,
    matches,
    moderation,
    monitor,
    pack,
    players,
    prune,
    rooms,
    serve,
    simulate,
    webhooks,
)

app = typer.Typer(
    help="A replay-verifying referee for a co-op auto-chess tower defence.",
    no_args_is_help=True,
    add_completion=False,
    # Locals would show tokens, seeds and database passwords.
    pretty_exceptions_show_locals=False,
)


app.command()(demo.demo)
app.command()(serve.serve)
app.add_typer(players.app, name="players")
app.add_typer(rooms.app, name="rooms")
app.command()(drain.nodes)
app.command()(drain.drain)
app.command()(matches.matches)
app.command()(audit.audit)
app.command()(export.export)
app.command()(monitor.monitor)
app.add_typer(disputes.app, name="disputes")
app.add_typer(auditors.app, name="auditors")
app.add_typer(moderation.app, name="moderation")
app.add_typer(webhooks.app, name="webhooks")
app.add_typer(keys.app, name="keys")
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(prune.prune)
app.command()(simulate.simulate)
app.command()(balance.balance)
app.command()(load.load)
app.command()(bench.bench)
app.add_typer(pack.app, name="pack")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the locale cannot show is spelt out
        sys.stdout.reconfigure(errors="backslashreplace")
    app()

"""The `referee` command. Command modules import heavy code inside their functions, so `--help` is quick."""

import typer

from referee.cli import pack, players, rooms, serve

app = typer.Typer(
    help="A replay-verifying referee for a co-op auto-chess tower defence.",
    no_args_is_help=True,
    add_completion=False,
    # Locals would show tokens, seeds and database passwords.
    pretty_exceptions_show_locals=False,
)


app.command()(serve.serve)
app.add_typer(players.app, name="players")
app.add_typer(rooms.app, name="rooms")
app.add_typer(pack.app, name="pack")


def main() -> None:
    app()

"""The `referee` command. Command modules import heavy code inside their functions, so `--help` is quick."""

import typer

app = typer.Typer(
    help="A replay-verifying referee for a co-op auto-chess tower defence.",
    no_args_is_help=True,
    add_completion=False,
    # Locals would show tokens, seeds and database passwords.
    pretty_exceptions_show_locals=False,
)


def main() -> None:
    app()

"""`referee auditors`: named tokens for the console and for rulings."""

from typing import Annotated

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    error_console,
    handed_down,
    print_json,
)
from referee.cli.text import print_table, say, show_date

app = typer.Typer(help="Issue, list and revoke auditors' tokens.")

NameArgument = Annotated[str, typer.Argument(help="The name that their rulings bear.")]


@app.callback(invoke_without_command=True)
@app.command("list")
def list_auditors(
    context: typer.Context, home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False
) -> None:
    """List auditors."""
    if handed_down(context):
        return
    from referee.cli.operating import reading
    from storage import auditors

    with reading(home, db) as connection:
        found = auditors.list_auditors(connection)
    if json:
        print_json(found)
    elif found:
        rows = ((each.name, show_date(each.created), show_date(each.revoked)) for each in found)
        print_table(("auditor", "issued", "revoked"), rows)
    else:
        say("There is no auditor yet. Add one with: referee auditors add NAME")


@app.command()
def add(
    name: NameArgument, home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False
) -> None:
    """Issue a token and print it."""
    from referee.admin.auditors import AddAuditor
    from referee.cli.operating import operate

    token = operate(AddAuditor(name), home, db)
    if json:
        print_json({"name": name, "token": token})
    else:
        error_console.print("Only its hash is stored, so this token cannot be shown again.")
        say(token)


@app.command()
def revoke(
    name: NameArgument, home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False
) -> None:
    """End a token at once. Its rulings stand."""
    from referee.admin.auditors import RevokeAuditor
    from referee.cli.operating import operate

    operate(RevokeAuditor(name), home, db)
    print_json({"name": name, "revoked": True}) if json else say(f"Revoked the token of {name}.")

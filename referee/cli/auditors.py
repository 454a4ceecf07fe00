"""`referee auditors`: named tokens for the console and for rulings."""

from typing import Annotated, Literal

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    ReasonOption,
    error_console,
    handed_down,
    option,
    print_json,
)
from referee.cli.text import print_table, say, show_date, tell

app = typer.Typer(help="Issue, list and revoke the tokens of auditors, moderators and admins.")

NameArgument = Annotated[str, typer.Argument(help="The name that their acts bear.")]
RoleName = Literal["auditor", "moderator", "admin"]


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
        rows = ((each.name, each.role, show_date(each.created), show_date(each.revoked)) for each in found)
        print_table(("name", "role", "issued", "revoked"), rows)
    else:
        say("There is no auditor yet. Add one with: referee auditors add NAME")


@app.command()
def add(
    name: NameArgument,
    role: Annotated[RoleName, option("--role", "What the token may do.")] = "auditor",
    reason: ReasonOption = "",
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Issue a token and print it."""
    from referee.admin.auditors import AddAuditor
    from referee.admin.roles import Role
    from referee.cli.operating import operate

    token = operate(AddAuditor(name, Role(role), reason), home, db)
    if json:
        print_json({"name": name, "role": role, "token": token})
    else:
        error_console.print("Only its hash is stored, so this token cannot be shown again.")
        say(token)


@app.command()
def role(
    name: NameArgument,
    role: Annotated[RoleName, typer.Argument(help="What the token may do from now on.")],
    reason: ReasonOption = "",
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Give a token another role."""
    from referee.admin.auditors import SetRole
    from referee.admin.roles import Role
    from referee.cli.operating import operate

    operate(SetRole(name, Role(role), reason), home, db)
    tell(json, {"name": name, "role": role}, f"{name} now has the role {role}.")


@app.command()
def revoke(
    name: NameArgument,
    reason: ReasonOption = "",
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """End a token at once. Its rulings stand."""
    from referee.admin.auditors import RevokeAuditor
    from referee.cli.operating import operate

    operate(RevokeAuditor(name, reason), home, db)
    tell(json, {"name": name, "revoked": True}, f"Revoked the token of {name}.")

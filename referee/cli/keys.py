"""`referee keys`: the keys that sign seals and rulings."""

import typer

from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, JsonOption, handed_down, print_json
from referee.cli.text import print_table, show_date, tell

app = typer.Typer(help="List the public signing keys, or replace the current one.")


@app.callback(invoke_without_command=True)
@app.command("list")
def list_keys(
    context: typer.Context, home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False
) -> None:
    """List public keys, oldest first."""
    if handed_down(context):
        return
    from referee.admin.keys import listed_keys
    from referee.cli.operating import reading

    with reading(home, db) as connection:
        found = listed_keys(connection)
    if json:
        print_json(found)
    else:
        rows = ((each.key, show_date(each.created), show_date(each.retired)) for each in found)
        print_table(("key", "created", "retired"), rows)


@app.command()
def rotate(home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False) -> None:
    """Sign with a new key from now on. Old seals hold as before."""
    from referee.admin.keys import RotateKey
    from referee.cli.operating import operate

    key = operate(RotateKey(), home, db)
    tell(json, {"key": key}, f"New seals are signed by {key}. Take a new backup.")

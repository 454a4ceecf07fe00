"""`referee moderation`: the log, appeals, held bans and client builds."""

from typing import Annotated, Literal

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    fail,
    id_argument,
    option,
)
from referee.cli.text import show_date, tell, tell_table

app = typer.Typer(help="Read the moderation log, and review appeals and held bans.", no_args_is_help=True)

LimitOption = Annotated[int, option("--limit", "The most to list.", min=1, max=10_000)]
PlayerOption = Annotated[str | None, option("--player", "A player's id, or a name that one player has.")]


@app.command()
def log(
    player: PlayerOption = None,
    actor: Annotated[str | None, option("--actor", "The name on a token, `operator` or `referee`.")] = None,
    act: Annotated[str | None, option("--act", "Such as ban or appeal.uphold.")] = None,
    limit: LimitOption = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Who did what, and why; newest first."""
    from referee.admin.acts import Act
    from referee.admin.players import player_named
    from referee.admin.profiles import LogQuery, log_page
    from referee.cli.operating import reading

    if act is not None and act not in list(Act):
        fail(f"--act is one of {', '.join(Act)}")
    with reading(home, db) as connection:
        player = None if player is None else player_named(connection, player)
        lines = log_page(
            connection, LogQuery(player=player, actor=actor, act=Act(act) if act else None, limit=limit)
        )
    rows = (
        (show_date(each.at), each.actor, each.act, each.player or each.subject, each.detail, each.reason)
        for each in lines
    )
    tell_table(as_json, lines, ("Date", "By", "Act", "To", "Detail", "Reason"), rows)


@app.command()
def appeals(
    status: Annotated[
        Literal["open", "upheld", "rejected", "lapsed"] | None,
        option("--status", "Open ones come oldest first."),
    ] = None,
    player: PlayerOption = None,
    limit: LimitOption = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """List appeals against bans, newest first."""
    from referee.admin.appeals import AppealQuery, appeal_page
    from referee.admin.players import player_named
    from referee.cli.operating import reading

    with reading(home, db) as connection:
        player = None if player is None else player_named(connection, player)
        lines = appeal_page(connection, AppealQuery(status=status, player=player, limit=limit))
    rows = (
        (each.id, show_date(each.filed), each.status, each.player, each.reason, each.text) for each in lines
    )
    tell_table(as_json, lines, ("Appeal", "Filed", "Status", "Player", "Ban", "They say"), rows)


@app.command()
def rule(
    appeal: Annotated[int, typer.Argument(help="An appeal's id.", min=1, max=2**31 - 1)],
    note: Annotated[str, option("--note", "The reason, which the player can read.")],
    uphold: Annotated[bool, option("--uphold", "Lift the ban.")] = False,
    reject: Annotated[bool, option("--reject", "Let the ban stand.")] = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Uphold or reject an appeal."""
    from referee.admin.appeals import RuleOnAppeal
    from referee.cli.operating import operate
    from referee.record.disputes import Decision

    if uphold == reject:
        fail("give either --uphold or --reject")
    ruled = operate(RuleOnAppeal(appeal, Decision.UPHELD if uphold else Decision.REJECTED, note), home, db)
    tell(as_json, ruled, f"Appeal {appeal} of {ruled.player} is {ruled.status}.")


@app.command()
def holds(home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False) -> None:
    """List the automatic bans that wait for review, because a client may be broken."""
    from referee.admin.profiles import hold_lines
    from referee.cli.operating import reading

    with reading(home, db) as connection:
        lines = hold_lines(connection)
    rows = ((each.player, each.name, show_date(each.created), each.build, each.failure) for each in lines)
    tell_table(as_json, lines, ("Player", "Name", "Held", "Build", "Failure"), rows)


@app.command()
def review(
    player: Annotated[str, id_argument("A player whose ban is held.")],
    reason: Annotated[str, option("--reason", "Shown to the player.")],
    ban: Annotated[bool, option("--ban", "Give the ban after all.")] = False,
    dismiss: Annotated[bool, option("--dismiss", "Blame the client, and set the faults aside.")] = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Decide a ban that is held."""
    from referee.admin.holds import ReviewHold
    from referee.cli.operating import operate

    if ban == dismiss:
        fail("give either --ban or --dismiss")
    given = operate(ReviewHold(player, ban, reason), home, db)
    words = f"Banned {player}." if given else f"Set aside the faults of {player}."
    tell(as_json, {"ban": given}, words)


@app.command()
def builds(home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False) -> None:
    """The faults of the last 30 days, by client build."""
    from referee.admin.builds import build_failures
    from referee.cli.operating import reading

    with reading(home, db) as connection:
        lines = build_failures(connection)
    headings = "Build", "Users", "Failure", "Faults", "Players", "Established", "Last"
    rows = (
        (
            each.build,
            each.users,
            each.failure,
            each.faults,
            each.players,
            each.established,
            show_date(each.last),
        )
        for each in lines
    )
    tell_table(as_json, lines, headings, rows)

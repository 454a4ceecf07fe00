"""`referee disputes`: lists, replays and rules on disputes."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    FAULT_FOUND,
    DbOption,
    HomeOption,
    JsonOption,
    fail,
    handed_down,
    option,
    print_json,
)
from referee.cli.text import print_table, say, show_date

if TYPE_CHECKING:
    from referee.record.disputes import Case, Examination

app = typer.Typer(help="List, replay and rule on disputes.")

DisputeArgument = Annotated[str, typer.Argument(metavar="ID", help="A dispute's id.")]


@app.callback(invoke_without_command=True)
@app.command("list")
def list_disputes(
    context: typer.Context,
    status: Annotated[
        Literal["open", "upheld", "rejected"] | None, option("--status", "Open ones come oldest first.")
    ] = None,
    match: Annotated[str | None, option("--match", "Only those of this match.")] = None,
    player: Annotated[str | None, option("--player", "A player's id, or a name that one player has.")] = None,
    limit: Annotated[int, option("--limit", "The most to list.", min=1, max=100_000)] = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """List disputes, newest first."""
    if handed_down(context):
        return
    from referee.admin.listing import DisputeQuery, dispute_page
    from referee.admin.players import player_named
    from referee.cli.operating import reading
    from storage.ids import plain_id

    with reading(home, db) as connection:
        player = None if player is None else player_named(connection, player)
        match = match and plain_id(match)
        cases = dispute_page(connection, DisputeQuery(status=status, match=match, player=player, limit=limit))
    if json:
        print_json(cases)
    elif cases:
        rows = (
            (
                case.id,
                show_date(case.filed),
                case.status,
                case.player,
                each.subject,
                each.round,
                each.note[:60],
            )
            if (each := case.filing)
            else (case.id, show_date(case.filed), "damaged", case.player, None, None, case.damaged)
            for case in cases
        )
        print_table(("dispute", "filed", "status", "player", "about", "round", "note"), rows)
    else:
        say("No dispute is stored that fits.")


@app.command()
def show(
    dispute: DisputeArgument, home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False
) -> None:
    """Show a dispute as it was filed, with its rulings."""
    from referee.cli.operating import reading
    from referee.record.disputes import find_case

    with reading(home, db) as connection:
        case = find_case(connection, dispute)
    print_json(case) if json else _print_case(case, case.filing.examination)


@app.command()
def replay(
    dispute: DisputeArgument, home: HomeOption = DEFAULT_HOME, db: DbOption = None, json: JsonOption = False
) -> None:
    """Replay a dispute now, and set claimed against actual. Exits with 1 if the record does not hold."""
    from referee.audit.examination import replay_subject
    from referee.audit.resources import AuditResources
    from referee.cli.kernel import ready_kernel
    from referee.cli.operating import reading
    from referee.record.bundle import load_bundle
    from referee.record.disputes import find_case

    with reading(home, db) as connection:
        case = find_case(connection, dispute)
        bundle = load_bundle(connection, case.match)
        subject = replay_subject(bundle, case.filing.player, case.dispute, AuditResources(ready_kernel))
    examination = subject.examination(case.filing.claimed)
    print_json(examination) if json else _print_case(case, examination)
    if not examination.record_holds:
        raise typer.Exit(FAULT_FOUND)


@app.command()
def rule(
    dispute: DisputeArgument,
    note: Annotated[str, option("--note", "The reason, which the player can read.")],
    token: Annotated[str, option("--token", "Your auditor's token; the variable keeps it out of sight.")],
    uphold: Annotated[bool, option("--uphold", "Find for the player.")] = False,
    reject: Annotated[bool, option("--reject", "Find against the player.")] = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Uphold or reject a dispute. A later ruling supersedes an earlier one."""
    import msgspec

    from referee.admin.auditors import RuleOnDispute
    from referee.admin.disputes import Judgement
    from referee.cli.operating import operate

    if uphold == reject:
        fail("give either --uphold or --reject")
    try:
        judgement = msgspec.convert({"decision": "upheld" if uphold else "rejected", "note": note}, Judgement)
    except msgspec.ValidationError:
        fail("a note has 1 to 2000 characters")
    case = operate(RuleOnDispute(token.strip(), dispute, judgement), home, db)
    print_json(case) if json else _print_case(case, case.filing.examination)


def _print_case(case: "Case", examination: "Examination") -> None:
    from referee.audit.fact_names import fact_name

    filing = case.filing
    say(f"{case.id}: {case.status}", "bold")
    say(f"Filed {show_date(case.filed)} by {filing.player}, on the {filing.subject} of round {filing.round}.")
    if filing.note:
        say(f"Their note: {filing.note}")
    say(examination.summary)
    facts = (*examination.facts, *examination.differences)
    if facts:
        print_table(
            ("fact", "referee", "claimed"),
            ((fact_name(each), each.actual, each.claimed) for each in facts),
        )
    for given in case.rulings:
        ruling, replaced = given.ruling, "" if given.seq == case.standing else " (superseded)"
        say(f"{show_date(given.ruled)} {ruling.decision} by {ruling.auditor}{replaced}: {ruling.note}")

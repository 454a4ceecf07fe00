"""`referee matches`: lists and filters stored matches."""

from typing import Annotated, Literal

from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, JsonOption, fail, option, print_json
from referee.cli.text import date_option, print_table, say, show_counts, show_date


def matches(
    player: Annotated[str | None, option("--player", "A player's id, or a name that one player has.")] = None,
    verdict: Annotated[str | None, option("--verdict", "With this verdict; with --player, theirs.")] = None,
    audit: Annotated[
        Literal["verified", "fault", "incomplete", "pending"] | None,
        option("--audit", "With this outcome of the background audit."),
    ] = None,
    since: Annotated[int | None, date_option("--since", "Started at or after this date.")] = None,
    until: Annotated[int | None, date_option("--until", "Started before this date.")] = None,
    limit: Annotated[int, option("--limit", "The most to list; 0 lists all.", min=0)] = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """List stored matches, newest first."""
    from referee.admin.listing import MatchQuery, many_matches
    from referee.admin.players import player_named
    from referee.cli.operating import reading
    from referee.protocol.battle import VerdictKind
    from storage.erasure import ERASED_NAME

    if verdict is not None and verdict not in list(VerdictKind):
        fail(f"--verdict is one of {', '.join(VerdictKind)}")
    with reading(home, db) as connection:
        query = MatchQuery(
            player=None if player is None else player_named(connection, player),
            verdict=None if verdict is None else VerdictKind(verdict),
            audit=audit,
            since=since,
            until=until,
        )
        lines = many_matches(connection, query, limit or None)
    if json:
        print_json(lines)
        return
    if not lines:
        say("No match is stored that fits.")
        return
    rows = (
        (
            line.id,
            show_date(line.started),
            line.mode,
            line.ending or "live",
            line.rounds,
            line.audit,
            show_counts(line.verdicts),
            ", ".join(
                (seat.name or ERASED_NAME) + " (lied)" * (seat.player in line.liars) for seat in line.seats
            ),
        )
        for line in lines
    )
    print_table(("match", "started", "mode", "ending", "round", "audit", "verdicts", "players"), rows)
    if len(lines) == limit:
        say(f"These are the newest {limit}; --limit shows more.", "dim")

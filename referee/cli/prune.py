"""`referee prune`: deletes old matches."""

from typing import Annotated

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    YesOption,
    confirmed,
    option,
    print_json,
)
from referee.cli.text import date_option, say


def prune(
    before: Annotated[int, date_option("--before", "Delete matches that started before this date.")],
    dry_run: Annotated[bool, option("--dry-run", "Only count them.")] = False,
    yes: YesOption = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    json: JsonOption = False,
) -> None:
    """Delete old matches, sparing live ones, open disputes and the evidence for bans."""
    from referee.admin.prune import Prune
    from referee.cli.operating import operate
    from storage.clock import now_ms

    future = before > now_ms() and not dry_run
    sure = future and confirmed(yes, "That date is in the future. Delete every match that is not spared?")
    counts = operate(Prune(before, dry_run, sure), home, db)
    if json:
        print_json(counts)
        return
    verb = "Would delete" if dry_run else "Deleted"
    say(f"{verb} {counts.matches} matches, with {counts.log_bytes / 1e6:.1f} MB of logs.")
    say(f"Spared: {counts.live} live, {counts.disputed} in dispute, {counts.evidence} as evidence for bans.")

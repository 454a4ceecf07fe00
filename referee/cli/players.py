"""`referee players`: history, bans and invites."""

from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from referee.cli.common import (
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    YesOption,
    confirmed,
    fail,
    handed_down,
    id_argument,
    option,
    print_json,
)
from referee.cli.durations import duration_option
from referee.cli.text import print_table, say, show_counts, show_date

if TYPE_CHECKING:
    from storage.players import Ban

app = typer.Typer(help="List players and their verdicts, ban, unban and erase them, and make invites.")

PlayerArgument = Annotated[str, id_argument("A playerId, as `referee players` lists it.")]
LimitOption = Annotated[int, option("--limit", "Most rows to show.", min=1, max=100_000)]


def _ban_text(ban: "Ban | None") -> str:
    if ban is None:
        return ""
    return f"{ban.reason} ({'for ever' if ban.expires is None else 'until ' + show_date(ban.expires)})"


@app.callback(invoke_without_command=True)
def list_players(
    context: typer.Context,
    name: Annotated[
        str | None, option("--name", "Part of a name that they have, or have played with.")
    ] = None,
    limit: LimitOption = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Without a command, lists players, newest first."""
    if handed_down(context):
        return
    from referee.admin.players import summary_of
    from referee.cli.operating import reading
    from storage import players

    with reading(home, db) as connection:
        found = [
            summary_of(connection, each) for each in players.list_players(connection, name=name, limit=limit)
        ]
    rows = [
        (each.player_id, each.name, show_date(each.created), show_counts(each.verdicts), _ban_text(each.ban))
        for each in found
    ]
    print_json(found) if as_json else print_table(("Player", "Name", "First seen", "Verdicts", "Ban"), rows)


@app.command()
def show(
    player: PlayerArgument,
    faults: Annotated[bool, option("--faults", "Only proven faults.")] = False,
    limit: LimitOption = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """One player's verdicts and bans."""
    from referee.admin.players import require_player, summary_of
    from referee.cli.operating import reading
    from storage.matches import verdict_history
    from storage.names import played_names
    from storage.players import ban_history

    with reading(home, db) as connection:
        summary = summary_of(connection, require_player(connection, player))
        history = verdict_history(connection, player, faults_only=faults, limit=limit)
        bans, names = ban_history(connection, player), played_names(connection, player)
    if as_json:
        print_json(msgspec.to_builtins(summary) | {"history": history, "bans": bans, "names": names})
        return
    say(f"{summary.name} ({summary.player_id}): {show_counts(summary.verdicts) or 'no verdicts'}")
    if former := [name for name in names if name != summary.name]:
        say(f"Has also played as: {', '.join(former)}")
    for ban in bans:
        lifted = "" if ban.lifted is None else f", lifted {show_date(ban.lifted)}"
        say(f"Banned {show_date(ban.created)}: {_ban_text(ban)}{lifted}")
    rows = [(row.match, row.round, row.verdict, row.detail) for row in history]
    print_table(("Match", "Round", "Verdict", "Detail"), rows)


@app.command()
def ban(
    player: PlayerArgument,
    reason: Annotated[str, option("--reason", "Shown to the player.")] = "by the operator",
    length: Annotated[float | None, duration_option("--for", "Such as 12h or 7d; else for ever.")] = None,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ban a player. A live server puts them out of their match at once."""
    from referee.admin.bans import BanPlayer
    from referee.cli.operating import operate

    given = operate(BanPlayer(player, reason, length), home, db)
    print_json(given) if as_json else say(f"Banned {player}: {_ban_text(given)}")


@app.command()
def unban(
    player: PlayerArgument, home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Lift a player's ban."""
    from referee.admin.bans import UnbanPlayer
    from referee.cli.operating import operate

    lifted = operate(UnbanPlayer(player), home, db)
    words = f"Lifted the ban on {player}." if lifted else f"{player} was not banned."
    print_json({"lifted": lifted}) if as_json else say(words)


@app.command()
def erase(
    player: PlayerArgument,
    yes: YesOption = False,
    prune: Annotated[bool, typer.Option("--prune", help="Also delete the matches that keep a name.")] = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Erase a player's names, notes and addresses. Their matches still audit, and a ban still holds."""
    from referee.admin.erasure import ErasePlayer
    from referee.admin.players import require_player
    from referee.cli.operating import operate, reading

    with reading(home, db) as connection:
        name = require_player(connection, player).name
    if not confirmed(yes, f"Erase {name} ({player}) for good?"):
        fail("nothing was erased. It cannot be undone, so confirm it with --yes")
    done = operate(ErasePlayer(player, prune), home, db)
    if as_json:
        print_json(done)
        return
    say(f"Erased {player}. Backups and exports made before now are as they were.")
    if done.pruned:
        say(f"Deleted {done.pruned} matches that kept a name.")
    if done.kept:
        say(f"These {len(done.kept)} matches keep a name, which release 0.1.0 signed into their logs:")
        for match in done.kept:
            say(f"  {match}")
        again = f"referee players erase {player} --yes --prune"
        say("They are live, in dispute or evidence for a ban." if prune else f"To delete them: {again}")


@app.command()
def invite(
    note: Annotated[str, option("--note", "Whom it is for.")] = "",
    uses: Annotated[int, option("--uses", "How many players it lets in.", min=1, max=1_000_000)] = 1,
    length: Annotated[float | None, duration_option("--for", "Such as 7d; else it never expires.")] = None,
    url: Annotated[str, option("--url", "The address that players open, for the link.")] = "",
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make an invite for a server run with --invite-only. Its code and link are shown once."""
    from referee.admin.invites import CreateInvite
    from referee.admin.operator import announced_url
    from referee.cli.operating import operate

    made = operate(CreateInvite(note, uses, length), home, db)
    link = f"{(url or announced_url(home) or 'http://127.0.0.1:8400').rstrip('/')}/#invite={made.code}"
    if as_json:
        print_json({"invite": made.invite, "code": made.code, "link": link})
        return
    say(f"Invite {made.invite.id}: {made.code}")
    say(f"Link: {link}" + ("" if url else " (for players elsewhere, give their address with --url)"))


@app.command()
def invites(home: HomeOption = DEFAULT_HOME, db: DbOption = None, as_json: JsonOption = False) -> None:
    """List invites."""
    from referee.cli.operating import reading
    from storage.players import list_invites

    with reading(home, db) as connection:
        found = list_invites(connection)
    rows = [(each.id, each.note, each.uses_left, show_date(each.expires) or "never") for each in found]
    print_json(found) if as_json else print_table(("Invite", "Note", "Uses left", "Expires"), rows)


@app.command()
def revoke(
    invite: Annotated[str, id_argument("An invite's id, as `referee players invites` lists it.")],
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Revoke an invite. Those who have used it stay."""
    from referee.admin.invites import RevokeInvite
    from referee.cli.operating import operate

    operate(RevokeInvite(invite), home, db)
    print_json({"revoked": invite}) if as_json else say(f"Revoked invite {invite}.")

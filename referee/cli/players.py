"""`referee players`: history, bans and invites."""

from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import typer

from referee.cli.common import (
    BY_OPERATOR,
    DEFAULT_HOME,
    DbOption,
    HomeOption,
    JsonOption,
    ReasonOption,
    YesOption,
    confirmed,
    fail,
    handed_down,
    id_argument,
    option,
    print_json,
)
from referee.cli.durations import duration_option
from referee.cli.text import print_table, say, show_counts, show_date, tell, tell_table

if TYPE_CHECKING:
    from storage.players import Ban

app = typer.Typer(help="List players and their verdicts, ban, unban and erase them, and make invites.")

PlayerArgument = Annotated[str, id_argument("A playerId, as `referee players` lists it.")]
LimitOption = Annotated[int, option("--limit", "Most rows to show.", min=1, max=100_000)]
ShownReasonOption = Annotated[str, option("--reason", "Shown to the player.")]
SignalName = Literal["linked", "leaving", "timing", "autoplay"]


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
    signal: Annotated[SignalName | None, option("--signal", "Only those who raise this signal.")] = None,
    sort: Annotated[
        SignalName | None, option("--sort", "Those first in whom this signal is strongest.")
    ] = None,
    banned: Annotated[bool, option("--banned", "Only those under a ban.")] = False,
    invite: Annotated[str | None, option("--invite", "Only those who came by this invite.")] = None,
    limit: LimitOption = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Without a command, lists players, newest first."""
    if handed_down(context):
        return
    from referee.admin.profiles import PlayerQuery, player_page
    from referee.cli.operating import reading
    from storage.conduct import Signal
    from storage.matches import player_verdict_counts

    query = PlayerQuery(
        name=name,
        signal=Signal(signal) if signal else None,
        sort=Signal(sort) if sort else None,
        banned=banned,
        invite=invite,
        limit=limit,
    )
    with reading(home, db) as connection:
        found = [
            (each, player_verdict_counts(connection, each.id)) for each in player_page(connection, query)
        ]
    if as_json:
        print_json(
            [msgspec.to_builtins(each) | {"playerId": each.id, "verdicts": counts} for each, counts in found]
        )
        return
    rows = (
        (
            each.id,
            each.name,
            show_date(each.created),
            show_counts(counts),
            ", ".join(each.signals),
            _ban_text(each.ban),
        )
        for each, counts in found
    )
    print_table(("Player", "Name", "First seen", "Verdicts", "Signals", "Ban"), rows)


@app.command()
def show(
    player: PlayerArgument,
    faults: Annotated[bool, option("--faults", "Only proven faults.")] = False,
    limit: LimitOption = 50,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """One player's names, signals, notes, bans and verdicts."""
    from referee.admin.profiles import player_file, player_history
    from referee.cli.operating import reading
    from storage.faults import LIE
    from storage.matches import verdict_history

    with reading(home, db) as connection:
        known, file = player_history(connection, player), player_file(connection, player)
        history = verdict_history(connection, player, faults_only=faults, limit=limit)
    if as_json:
        print_json(msgspec.to_builtins(known) | {"history": history, "file": file})
        return
    say(f"{known.name} ({known.player_id}): {show_counts(known.verdicts) or 'no verdicts'}")
    facts = {
        "Has also played as": ", ".join(name for name in known.names if name != known.name),
        "Client": file.player.build,
        "Came by invite": file.player.invite,
        "Signals": ", ".join(file.player.signals),
        "Shares a device or address with": ", ".join({each.banned for each in file.links}),
    }
    for label, fact in facts.items():
        if fact:
            say(f"{label}: {fact}")
    for note in file.notes:
        say(f"Note by {note.actor}, {show_date(note.at)}: {note.reason}")
    for ban in known.bans:
        lifted = "" if ban.lifted is None else f", lifted {show_date(ban.lifted)}"
        say(f"Banned {show_date(ban.created)}: {_ban_text(ban)}{lifted}")
    rows = [(row.match, row.round, row.kind, row.detail) for row in known.faults if row.kind == LIE]
    rows += [(row.match, row.round, row.verdict, row.detail) for row in history]
    print_table(("Match", "Round", "Verdict", "Detail"), rows)


@app.command()
def rename(
    player: PlayerArgument,
    name: Annotated[str, typer.Argument(help="Their new name.")],
    reason: ShownReasonOption = BY_OPERATOR,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rename a player, from their next room on. They cannot take the old name again."""
    from referee.admin.player_edits import RenamePlayer
    from referee.cli.operating import operate

    name = operate(RenamePlayer(player, name, reason), home, db)
    tell(as_json, {"playerId": player, "name": name}, f"Renamed {player} to {name}.")


@app.command()
def note(
    player: PlayerArgument,
    text: Annotated[str, typer.Argument(help="Only moderators read it.")],
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep a private note on a player."""
    from referee.admin.player_edits import AddNote
    from referee.cli.operating import operate

    operate(AddNote(player, text), home, db)
    tell(as_json, {"noted": player}, f"Added a note on {player}.")


@app.command()
def ban(
    player: PlayerArgument,
    reason: ShownReasonOption = BY_OPERATOR,
    length: Annotated[float | None, duration_option("--for", "Such as 12h or 7d; else for ever.")] = None,
    for_faults: Annotated[
        bool, option("--for-faults", "It is lifted if their faults are all set aside.")
    ] = False,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ban a player. A live server puts them out of their match at once."""
    from referee.admin.bans import BanPlayer
    from referee.cli.operating import operate

    given = operate(BanPlayer(player, reason, length, for_faults), home, db)
    tell(as_json, given, f"Banned {player}: {_ban_text(given)}")


@app.command()
def unban(
    player: PlayerArgument,
    reason: ShownReasonOption = BY_OPERATOR,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Lift a player's ban."""
    from referee.admin.bans import UnbanPlayer
    from referee.cli.operating import operate

    lifted = operate(UnbanPlayer(player, reason), home, db)
    words = f"Lifted the ban on {player}." if lifted else f"{player} was not banned."
    tell(as_json, {"lifted": lifted}, words)


@app.command()
def erase(
    player: PlayerArgument,
    yes: YesOption = False,
    reason: ReasonOption = BY_OPERATOR,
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
    done = operate(ErasePlayer(player, prune, reason), home, db)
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
    from referee.admin.invites import invite_lines
    from referee.cli.operating import reading

    with reading(home, db) as connection:
        found = invite_lines(connection)[::-1]
    rows = [
        (
            each.id,
            each.note,
            each.uses_left,
            each.admitted,
            show_date(each.expires) or "never",
            "suspended" * each.suspended,
        )
        for each in found
    ]
    tell_table(as_json, found, ("Invite", "Note", "Uses left", "Admitted", "Expires", "State"), rows)


@app.command()
def revoke(
    invite: Annotated[str, id_argument("An invite's id, as `referee players invites` lists it.")],
    reason: ReasonOption = BY_OPERATOR,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Revoke an invite. Those who have used it stay."""
    from referee.admin.invites import RevokeInvite
    from referee.cli.operating import operate

    operate(RevokeInvite(invite, reason), home, db)
    tell(as_json, {"revoked": invite}, f"Revoked invite {invite}.")

"""Finding a player, and summing up their verdicts and ban."""

import msgspec
from sqlalchemy import Connection

from rules.refusal import Code, RefusedError
from storage import players
from storage.clock import now_ms
from storage.ids import plain_id
from storage.matches import player_verdict_counts
from storage.players import Ban, PlayerRow


class PlayerSummary(msgspec.Struct, rename="camel"):
    player_id: str
    name: str
    created: int
    verdicts: dict[str, int]
    ban: Ban | None


def summary_of(db: Connection, player: PlayerRow) -> PlayerSummary:
    verdicts, ban = player_verdict_counts(db, player.id), players.active_ban(db, player.id, now_ms())
    return PlayerSummary(player.id, player.name, player.created, verdicts, ban)


def require_player(db: Connection, player: str) -> PlayerRow:
    found = players.player_by_id(db, plain_id(player))
    if found is None:
        raise RefusedError(Code.NOT_FOUND, f"no player has the id {player!r}; `referee players` lists them")
    return found


def player_named(db: Connection, given: str) -> str:
    """The id of the one player who has, or has played with, this name. Anything else is taken for an id."""
    named = [] if players.player_by_id(db, plain_id(given)) else players.players_named(db, given)
    if len(named) > 1:
        ids = ", ".join(player.id for player in named)
        raise RefusedError(Code.BAD_TARGET, f"several players are or were named {given!r}; give one of {ids}")
    return named[0].id if named else plain_id(given)

"""Bans: the words that a banned player reads, and the rule that bans for proven faults."""

from datetime import UTC, datetime

from sqlalchemy import Connection

from storage import players
from storage.clock import now_ms
from storage.matches import fault_count


def ban_notice(ban: players.Ban) -> str:
    if ban.expires is None:
        return f"you are banned: {ban.reason}"
    return f"you are banned until {datetime.fromtimestamp(ban.expires / 1000, UTC):%F %R} UTC: {ban.reason}"


def expiry(seconds: float | None) -> int | None:
    return None if seconds is None else now_ms() + round(seconds * 1000)


def ban_for_faults(player: str, limit: int, seconds: float | None, db: Connection) -> players.Ban | None:
    """Faults count afresh after each ban."""
    faults = fault_count(db, player, players.last_banned(db, player))
    if faults < limit or players.active_ban(db, player, now_ms()):
        return None
    return players.ban(db, player, f"proven faults: {faults}", now_ms(), expiry(seconds))

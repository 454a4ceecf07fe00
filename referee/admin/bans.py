"""Applying and lifting bans, by an operator's order or for proven faults."""

from datetime import UTC, datetime

from sqlalchemy import Connection

from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.players import require_player
from storage import players
from storage.clock import expiry, now_ms
from storage.matches import fault_count


class BanPlayer(Operation[players.Ban], frozen=True):
    player: str
    reason: str
    seconds: float | None = None

    async def run(self, context: AdminContext) -> players.Ban:
        def write(db: Connection) -> players.Ban:
            player = require_player(db, self.player).id
            return players.ban(db, player, self.reason, now_ms(), expiry(self.seconds))

        ban = await context.write(write)
        if context.live:
            context.live.expel(ban)
        return ban


class UnbanPlayer(Operation[bool], frozen=True):
    player: str

    async def run(self, context: AdminContext) -> bool:
        return await context.write(lambda db: players.unban(db, require_player(db, self.player).id, now_ms()))


def ban_for_faults(player: str, limit: int, seconds: float | None, db: Connection) -> players.Ban | None:
    """Faults count afresh after each ban."""
    faults = fault_count(db, player)
    if faults < limit or players.active_ban(db, player, now_ms()):
        return None
    return players.ban(db, player, f"proven faults: {faults}", now_ms(), expiry(seconds))


def ban_notice(ban: players.Ban) -> str:
    if ban.expires is None:
        return f"you are banned: {ban.reason}"
    return f"you are banned until {datetime.fromtimestamp(ban.expires / 1000, UTC):%F %R} UTC: {ban.reason}"

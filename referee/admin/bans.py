"""Giving and lifting bans, each with its entry in the moderation log and its announcement."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act, written
from referee.admin.announcements import Event, announce, name_of, quoted
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.players import require_player
from referee.admin.roles import SERVER, Actor
from rules.refusal import Code, require
from storage import faults, players
from storage.appeals import lapse_appeals
from storage.clock import expiry, now_ms
from storage.faults import Fault
from storage.holds import drop_hold
from storage.moderation import lock_moderation
from storage.players import Ban


class BanPlayer(Operation[Ban], frozen=True):
    player: str
    reason: str
    seconds: float | None = None
    for_faults: bool = False  # it rests on their faults, and is lifted once all of those are set aside

    async def run(self, context: AdminContext) -> Ban:
        def write(db: Connection) -> Ban:
            lock_moderation(db)
            player = require_player(db, self.player).id
            grounds = open_faults(db, player) if self.for_faults else []
            require(grounds or not self.for_faults, Code.BAD_TARGET, "no fault stands against this player")
            return give_ban(db, context.actor, player, written(self.reason), self.seconds, grounds)

        ban = await context.write(write)
        if context.live:
            context.live.expel(ban)
        return ban


class UnbanPlayer(Operation[bool], frozen=True):
    player: str
    reason: str = "by the operator"

    async def run(self, context: AdminContext) -> bool:
        def write(db: Connection) -> bool:
            lock_moderation(db)
            return lift_ban(db, context.actor, require_player(db, self.player).id, written(self.reason))

        return await context.write(write)


def open_faults(db: Connection, player: str) -> list[Fault]:
    """Those that a new ban would rest on: the ones that count, and the grounds of the ban in force."""
    ban = players.active_ban(db, player, now_ms())
    return faults.counting_faults(db, player) + (faults.grounds_of(db, player, ban.id) if ban else [])


def give_ban(
    db: Connection,
    actor: Actor,
    player: str,
    reason: str,
    seconds: float | None,
    grounds: Sequence[Fault] = (),
    needs: int = 1,
) -> Ban:
    """It replaces any ban in force. With grounds, it holds for as long as `needs` of them stand."""
    now, automatic = now_ms(), actor == SERVER
    ban = players.ban(db, player, reason, now, expiry(seconds), needs if grounds else None, automatic)
    faults.rest_on(db, ban.id, grounds)
    lapse_appeals(db, player, now)
    drop_hold(db, player)
    term = ban_term(ban) or "for ever"
    record_act(db, actor, Act.BAN, player=player, subject=ban.id, reason=reason, detail=term)
    words = f"{quoted(actor.name)} banned {name_of(db, player)} {term}: {quoted(reason)}"
    announce(db, Event.BAN_GIVEN, words, player=player, ban=ban.id, expires=ban.expires)
    return ban


def lift_ban(db: Connection, actor: Actor, player: str, reason: str) -> bool:
    """False if none is in force."""
    now = now_ms()
    if (ban := players.active_ban(db, player, now)) is None:
        return False
    players.unban(db, player, now)
    lapse_appeals(db, player, now)
    record_act(db, actor, Act.UNBAN, player=player, subject=ban.id, reason=reason)
    words = f"{quoted(actor.name)} lifted the ban on {name_of(db, player)}: {quoted(reason)}"
    announce(db, Event.BAN_LIFTED, words, player=player, ban=ban.id)
    return True


def lift_if_groundless(db: Connection, actor: Actor, player: str) -> None:
    """After a fault was set aside. Any that still stand count toward the next ban."""
    ban = players.active_ban(db, player, now_ms())
    if ban and ban.needs and len(faults.grounds_of(db, player, ban.id)) < ban.needs:
        lift_ban(db, actor, player, "a verdict on which it rested was set aside")
        faults.count_again(db, player, ban.id)


def ban_term(ban: Ban) -> str | None:
    return (
        None if ban.expires is None else f"until {datetime.fromtimestamp(ban.expires / 1000, UTC):%F %R} UTC"
    )


def ban_notice(ban: Ban) -> str:
    return " ".join(filter(None, ["you are banned", ban_term(ban)])) + f": {ban.reason}"

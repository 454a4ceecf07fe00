"""Automatic bans, and the review of those that are held because a client may be broken."""

from typing import NamedTuple

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act, written
from referee.admin.announcements import Event, announce, name_of, quoted
from referee.admin.bans import give_ban, lift_ban
from referee.admin.builds import is_widespread, window_start
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.players import require_player
from referee.admin.roles import SERVER
from rules.refusal import Code, RefusedError
from storage import faults, players, tables
from storage.clock import now_ms
from storage.faults import Fault
from storage.holds import Hold, drop_hold, find_hold
from storage.moderation import lock_moderation
from storage.players import Ban
from storage.rows import insert_rows


class BanPolicy(NamedTuple):
    faults: int
    seconds: float | None  # none is for ever


def ban_or_hold(db: Connection, player: str, policy: BanPolicy) -> Ban | None:
    """It holds a ban that the player would not get without their widespread faults."""
    counting = [each for each in faults.counting_faults(db, player) if each.noticed is not None]
    if len(counting) < policy.faults or players.active_ban(db, player, now_ms()):
        return None
    doubtful = _doubtful(db, player, counting)
    if len(counting) - len(doubtful) < policy.faults:
        _hold(db, doubtful[0], policy)
        return None
    grounds = [each for each in counting if each not in doubtful]
    return give_ban(
        db, SERVER, player, f"proven faults: {len(grounds)}", policy.seconds, grounds, policy.faults
    )


def hold_earlier_bans(db: Connection, build: str, failure: str, policy: BanPolicy) -> None:
    """The first players of a broken build are banned before anyone can tell that it is broken."""
    if not is_widespread(db, build, failure):
        return
    for player in faults.banned_automatically_for(db, build, failure, window_start()):
        ban = players.active_ban(db, player, now_ms())
        grounds = faults.grounds_of(db, player, ban.id) if ban and ban.automatic else []
        doubtful = _doubtful(db, player, grounds)
        if ban and doubtful and len(grounds) - len(doubtful) < (ban.needs or 0):
            lift_ban(
                db, SERVER, player, "other players' clients fail as yours did, so a moderator will review it"
            )
            faults.count_again(db, player, ban.id)
            _hold(db, doubtful[0], policy)


def _doubtful(db: Connection, player: str, among: list[Fault]) -> list[Fault]:
    """A hold keeps its failure in doubt until it is reviewed, however long that takes."""
    kinds = {kind for kind in {(each.build, each.failure) for each in among} if is_widespread(db, *kind)}
    if hold := find_hold(db, player):
        kinds.add((hold.build, hold.failure))
    return [each for each in among if (each.build, each.failure) in kinds]


def _hold(db: Connection, fault: Fault, policy: BanPolicy) -> None:
    player = fault.player
    if find_hold(db, player):
        return
    length = None if policy.seconds is None else round(policy.seconds * 1000)
    insert_rows(db, tables.holds, [Hold(player, now_ms(), fault.build, fault.failure, length)])
    build, why = fault.build or "no named build", "established players of one build fail alike"
    record_act(db, SERVER, Act.HOLD, player=player, reason=why, detail=f"{build}: {fault.failure}")
    words = f"The ban on {name_of(db, player)} is held for review: {why}, {quoted(build)}."
    announce(db, Event.BAN_HELD, words, player=player, failure=fault.failure)


def drop_groundless_hold(db: Connection, player: str) -> None:
    if not faults.counting_faults(db, player):
        drop_hold(db, player)


class ReviewHold(Operation[Ban | None], frozen=True):
    """Gives the ban after all, or sets aside the faults that were in doubt."""

    player: str
    ban: bool
    reason: str

    async def run(self, context: AdminContext) -> Ban | None:
        def write(db: Connection) -> Ban | None:
            lock_moderation(db)
            player, reason = require_player(db, self.player).id, written(self.reason)
            if (hold := find_hold(db, player)) is None:
                raise RefusedError(Code.STALE, "no ban of this player is held; someone may have reviewed it")
            counting = faults.counting_faults(db, player)
            if self.ban:
                seconds = None if hold.length is None else hold.length / 1000
                return give_ban(db, context.actor, player, reason, seconds, counting)
            faults.excuse(db, _doubtful(db, player, counting))
            drop_hold(db, player)
            record_act(db, context.actor, Act.HOLD_DISMISS, player=player, reason=reason, detail=hold.build)
            return None

        ban = await context.write(write)
        if ban and context.live:
            context.live.expel(ban)
        return ban

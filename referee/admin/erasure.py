"""Erases a player's names, notes and addresses. Their matches still audit, and their bans still hold."""

from contextlib import suppress
from functools import partial

import msgspec
from sqlalchemy import Connection

from referee.admin.acts import Act, written
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.peers import run_everywhere
from referee.admin.players import require_player
from referee.admin.prune import prune
from referee.admin.roles import Actor, player_actor
from referee.record.disputes import DisputeChain
from referee.record.entries import read_header
from referee.record.errors import RecordError
from referee.record.keys import Keyring
from referee.rooms.erasure import stored_without_name
from storage import erasure
from storage.clock import now_ms
from storage.disputes import list_disputes, lock_match, read_disputes
from storage.errors import DamagedError
from storage.logs import read_log
from storage.players import active_ban
from storage.pruning import among
from storage.rooms import list_rooms

MATCHES_AT_ONCE = 500


class Erased(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    erased: bool = True
    kept: list[str]  # matches whose logs have a name signed into them, or are too damaged to tell
    pruned: int


class ForgetPlayer(Operation[None], frozen=True):
    """Takes a player's name out of one server's memory, from which it would be stored again."""

    player: str

    async def run(self, context: AdminContext) -> None:
        if context.live:
            await context.live.forget(self.player)


class ErasePlayer(Operation[Erased], frozen=True):
    player: str
    prune_kept: bool = False
    reason: str = "by the operator"

    async def run(self, context: AdminContext) -> Erased:
        reason = written(self.reason)
        player = (await context.read(partial(require_player, player=self.player))).id
        await erase_rows(context, player, reason)
        kept, pruned = await context.read(partial(matches_keeping_text, player)), 0
        if self.prune_kept:
            for first in range(0, len(kept), MATCHES_AT_ONCE):
                pruned += (await prune(context, among(kept[first : first + MATCHES_AT_ONCE]))).matches
            kept = await context.read(partial(matches_keeping_text, player))
        await context.write(partial(erasure.purge_freed_space, everywhere=self.prune_kept), long=True)
        return Erased(player=player, kept=kept, pruned=pruned)


async def erase_rows(context: AdminContext, player: str, reason: str) -> None:
    """Old copies stay in the database's freed space until that is purged."""
    await run_everywhere(context, ForgetPlayer(player))
    await context.write(partial(_erase, player, context.actor, context.keyring))
    await run_everywhere(context, ForgetPlayer(player))  # a stored room may have been loaded meanwhile
    await context.record(Act.ERASE, player=player, reason=reason)


def _erase(player: str, actor: Actor, keyring: Keyring, db: Connection) -> None:
    """A banned player cannot erase the case against them, or the link to their next identity."""
    keep_leads = actor == player_actor(player) and active_ban(db, player, now_ms()) is not None
    erasure.erase_player(db, player, keep_leads=keep_leads)
    for room in list_rooms(db):
        if player.encode() in room.state:
            erasure.rewrite_room(db, room, stored_without_name(room.state, player))
    for match in sorted({each.match for each in list_disputes(db, player=player)}):
        lock_match(db, match)
        keyring.open(db)
        with suppress(DamagedError, RecordError):  # signing it again would vouch for the damage
            records = read_disputes(db, match)
            for record in {*DisputeChain(match, records).redacted(player.__eq__, keyring)} - {*records}:
                erasure.rewrite_dispute(db, record)


def matches_keeping_text(player: str, db: Connection) -> list[str]:
    return [match for match in erasure.matches_of(db, player) if _keeps_text(db, match, player)]


def _keeps_text(db: Connection, match: str, player: str) -> bool:
    try:
        DisputeChain(match, read_disputes(db, match))
        return any(seat.player == player and seat.name for seat in read_header(read_log(db, match)).seats)
    except (DamagedError, RecordError):
        return True

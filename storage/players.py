"""Players, their bans and the invites that let them in."""

import secrets

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Select,
    Table,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from storage.ids import plain_id
from storage.names import has_name
from storage.rows import Row, fetch, fetch_one, select_as, unindexed
from storage.tables import bans, devices, invites, players, seats
from storage.tokens import new_token, token_hash


class PlayerRow(Row, frozen=True):
    id: str
    name: str
    created: int
    last_rid: int
    room: str | None  # where they last sat or watched
    profile: bytes  # why they are out of their last room, if it was not their choice
    node: str | None = None
    refused_rid: int | None = None
    refusal: bytes | None = None
    build: str = ""
    invite: str | None = None
    loadout: bytes | None = None
    listed: bool = False


class Ban(Row, frozen=True):
    player: str
    reason: str
    created: int
    expires: int | None
    lifted: int | None
    id: int
    needs: int | None  # of the faults on which it rests, so many must stand
    automatic: bool


class Invite(Row, frozen=True):
    id: str
    note: str
    created: int
    expires: int | None
    uses_left: int


_OWNER = select(devices.c.player).where(devices.c.token_hash == bindparam("hashed")).scalar_subquery()
_BY_TOKEN = select_as(
    PlayerRow, players, (players.c.token_hash == bindparam("hashed")) | (players.c.id == _OWNER)
)
_BY_IDS = select_as(PlayerRow, players, players.c.id.in_(bindparam("ids", expanding=True)))


def player_by_token(connection: Connection, token: str) -> PlayerRow | None:
    """The token of any of their devices."""
    return fetch_one(connection, PlayerRow, _BY_TOKEN, hashed=token_hash(token))


def player_by_id(connection: Connection, player: str) -> PlayerRow | None:
    return fetch_one(connection, PlayerRow, select_as(PlayerRow, players, players.c.id == player))


def players_by_id(connection: Connection, ids: list[str]) -> list[PlayerRow]:
    return fetch(connection, PlayerRow, _BY_IDS, ids=ids)


def players_named(connection: Connection, name: str) -> list[PlayerRow]:
    return fetch(connection, PlayerRow, select_as(PlayerRow, players, has_name(name, whole=True)).limit(10))


def list_players(connection: Connection, *, name: str | None = None, limit: int = 100) -> list[PlayerRow]:
    """Newest first. `name` is an id, or any part of a name that the player has or has played with."""
    query = select_as(PlayerRow, players).order_by(players.c.number.desc()).limit(limit)
    if name is not None:
        query = query.where(has_name(name, whole=False) | (players.c.id == plain_id(name)))
    return fetch(connection, PlayerRow, query)


def _unexpired(table: Table, now: int | BindParameter[int]) -> ColumnElement[bool]:
    return or_(table.c.expires.is_(None), table.c.expires > now)


def ban_in_force(now: int | BindParameter[int]) -> ColumnElement[bool]:
    return and_(bans.c.lifted.is_(None), _unexpired(bans, now))


def ban(
    connection: Connection,
    player: str,
    reason: str,
    now: int,
    expires: int | None = None,
    needs: int | None = None,
    automatic: bool = False,
) -> Ban:
    """Replaces any ban in force. Faults in the player's matches so far count toward no later one."""
    unban(connection, player, now)
    connection.execute(delete(invites).where(invites.c.note == friend_invite_note(player)))  # no way back in
    row = insert(bans).values(
        player=player, reason=reason, created=now, expires=expires, needs=needs, automatic=automatic
    )
    number = connection.execute(row.returning(bans.c.id)).scalar_one()
    connection.execute(
        update(seats).where(seats.c.player == player, seats.c.ban.is_(None)).values(ban=number)
    )
    return Ban(player, reason, now, expires, None, number, needs, automatic)


def unban(connection: Connection, player: str, now: int) -> bool:
    lift = update(bans).where(bans.c.player == player, ban_in_force(now)).values(lifted=now)
    return connection.execute(lift).rowcount > 0


_ACTIVE_BAN = select_as(Ban, bans, bans.c.player == bindparam("player"), ban_in_force(bindparam("now")))


def active_ban(connection: Connection, player: str, now: int) -> Ban | None:
    return fetch_one(connection, Ban, _ACTIVE_BAN, player=player, now=now)


def active_bans(connection: Connection, ids: list[str], now: int) -> list[Ban]:
    return fetch(connection, Ban, select_as(Ban, bans, bans.c.player.in_(ids), ban_in_force(now)))


def bans_by_id(connection: Connection, ids: list[int]) -> list[Ban]:
    return fetch(connection, Ban, select_as(Ban, bans, bans.c.id.in_(ids)))


def ban_history(connection: Connection, player: str) -> list[Ban]:
    return fetch(connection, Ban, select_as(Ban, bans, bans.c.player == player).order_by(bans.c.id))


def create_invite(
    connection: Connection, note: str, now: int, *, uses: int = 1, expires: int | None = None
) -> tuple[Invite, str]:
    """Returns the invite and its code, which cannot be shown again."""
    invite, code = Invite(secrets.token_hex(4), note, now, expires, uses), new_token()
    row = {"id": invite.id, "note": note, "created": now, "expires": expires, "uses_left": uses}
    connection.execute(insert(invites).values(code_hash=token_hash(code), **row))
    return invite, code


def friend_invite_note(player: str) -> str:
    """Marks an invite that a player made."""
    return f"friends of {player}"


def count_friend_invites(connection: Connection, player: str, now: int) -> int:
    """Those that have not expired, used or not."""
    made = invites.c.note == friend_invite_note(player), _unexpired(invites, now)
    return connection.scalar(select(func.count()).where(*made)) or 0


def suspended_invites(now: int) -> Select[str]:
    """Those by which a banned player came. They know the code, so it admits nobody while the ban lasts."""
    banned = players.c.id.in_(select(bans.c.player).where(ban_in_force(now)))
    return select(players.c.invite).where(banned, unindexed(players.c.invite) != "")


def redeem_invite(connection: Connection, code: str, now: int) -> str | None:
    """Gives the invite's id, if it had a use left."""
    usable = and_(invites.c.code_hash == token_hash(code), invites.c.uses_left > 0, _unexpired(invites, now))
    spend = update(invites).where(usable, invites.c.id.not_in(suspended_invites(now)))
    used: str | None = connection.scalar(
        spend.values(uses_left=invites.c.uses_left - 1).returning(invites.c.id)
    )
    return used


def find_invite(connection: Connection, invite: str) -> Invite | None:
    return fetch_one(connection, Invite, select_as(Invite, invites, invites.c.id == invite))


def revoke_invite(connection: Connection, invite: str) -> bool:
    return connection.execute(delete(invites).where(invites.c.id == invite)).rowcount > 0


def list_invites(connection: Connection, offset: int = 0, limit: int | None = None) -> list[Invite]:
    """Newest first."""
    query = select_as(Invite, invites).order_by(invites.c.number.desc())
    return fetch(connection, Invite, query.offset(offset).limit(limit))

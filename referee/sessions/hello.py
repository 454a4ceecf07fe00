"""`hello`: makes or finds a player, and gives their token to one client at a time."""

import secrets
import time
from functools import partial

from sqlalchemy import Connection

from referee.admin.bans import ban_notice
from referee.protocol.base import VERSION
from referee.protocol.errors import Close
from referee.protocol.session import Hello, Welcome
from referee.rooms.player import Link, Player
from referee.server.node import Node
from referee.sessions.names import clean_name
from referee.sessions.placement import Placement
from rules.refusal import Code, RefusedError, require
from storage import players
from storage.clock import now_ms
from storage.tokens import new_token, token_hash
from storage.writes import AddPlayer


class Entry:
    """One attempt to enter. `player` is set as soon as the link holds their token."""

    def __init__(self, node: Node, link: Link, address: str, whereabouts: Placement) -> None:
        self.player: Player | None = None
        self._node = node
        self._link = link
        self._address = address
        self._whereabouts = whereabouts

    async def welcome(self, hello: Hello) -> Welcome:
        """Everything that the welcome says is durable by the time that it is returned."""
        require(hello.version == VERSION, Code.BAD_VERSION, f"this server speaks version {VERSION}")
        if hello.token and (stored := await self._node.ledger.read(partial(_look_up, hello.token))):
            return self._greeting(await self._resume(stored, hello), hello.token, resumed=True)
        require(hello.name is not None or not hello.token, Code.BAD_TOKEN, "no player has this token")
        token = new_token()
        return self._greeting(await self._register(hello, token), token, resumed=False)

    async def _register(self, hello: Hello, token: str) -> Player:
        node, name = self._node, clean_name(hello.name)
        self._whereabouts.admit_newcomer()
        fresh = node.new_players.take(self._address, time.monotonic())
        require(fresh, Code.RATE, "too many new players from your address; try again shortly")
        if node.settings.invite_only:
            invite = hello.invite or ""
            require(invite, Code.INVITE_REQUIRED, "this server needs an invite")
            redeemed = await node.ledger.write(lambda db: players.redeem_invite(db, invite, now_ms()))
            require(redeemed, Code.INVITE_REQUIRED, "this invite is unknown, used up or expired")
        player = self._hold(f"p{secrets.token_hex(8)}", name)
        node.ledger.submit([AddPlayer(player.id, token_hash(token), name, now_ms())])
        self._whereabouts.registered(player.id)
        await node.ledger.settled()
        return player

    async def _resume(self, stored: players.Player, hello: Hello) -> Player:
        ledger = self._node.ledger
        name = clean_name(hello.name) if hello.name else stored.name
        calm = self._node.resumes.take(stored.id, time.monotonic())
        require(calm, Code.RATE, "you are reconnecting too often; try again shortly")
        await self._whereabouts.claim(stored.id)
        player = self._hold(stored.id, stored.name)
        if name != player.name and player.room is None and stored.room is None:
            player.name = name
            ledger.submit([player.saved()])
        # The last holder can send no more, so once its requests are stored the rid is final.
        await ledger.settled()
        current = await ledger.read(partial(_look_up, hello.token or ""))
        if current is not None and player.holder is self._link:
            player.reconcile(current.last_rid)
        return player

    def _hold(self, player_id: str, name: str) -> Player:
        player = self.player = self._node.directory.player(player_id, name)
        if player.holder is not None and player.holder is not self._link:
            player.holder.close(Close.REPLACED, "your token is in use on another connection")
        player.holder, player.link = self._link, None
        return player

    def _greeting(self, player: Player, token: str, *, resumed: bool) -> Welcome:
        return Welcome(
            player_id=player.id,
            name=player.name,
            token=token,
            resumed=resumed,
            last_rid=max(player.last_rid, 0),
            server_now=now_ms(),
            sim_id=self._node.services.kernel.sim_id,
            pack_hash=self._node.services.content.pack_hash,
            room_code=player.room.code if player.room else None,
        )


def _look_up(token: str, db: Connection) -> players.Player | None:
    player = players.player_by_token(db, token)
    if player is not None and (ban := players.active_ban(db, player.id, now_ms())):
        raise RefusedError(Code.BANNED, ban_notice(ban))
    return player

"""`hello`: makes or finds a player, and gives their token to one client at a time."""

import secrets
import time
from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection

from referee.admin.bans import ban_notice
from referee.names import clean_name
from referee.protocol.base import VERSION
from referee.protocol.errors import Close
from referee.protocol.session import Hello, Welcome
from referee.protocol.signatures import Purpose, is_weak
from referee.record.content import Content
from referee.record.keys import Keyring
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from referee.rooms.player import Link, LivePlayer
from referee.sessions.placement import Placement
from referee.sessions.throttle import Buckets
from referee.settings import Settings
from rules.refusal import Code, RefusedError, require
from storage import players
from storage.clock import now_ms
from storage.devices import device_id
from storage.names import is_barred
from storage.sightings import ADDRESS, DEVICE, Sighting
from storage.tokens import new_token, token_hash
from storage.writes import AddPlayer, SaveBuild, Write

Hold = Callable[[LivePlayer], None]  # told as soon as the link holds their token


class _BannedError(RefusedError):
    def __init__(self, ban: players.Ban) -> None:
        super().__init__(Code.BANNED, ban_notice(ban))
        self.player = ban.player


class Greeter:
    def __init__(
        self, settings: Settings, commits: Commits, directory: Directory, content: Content, keyring: Keyring
    ) -> None:
        self._keyring = keyring
        self._settings = settings
        self._commits = commits
        self._directory = directory
        self._content = content
        self._new_players = Buckets(rate=settings.max_per_address / 10, burst=settings.max_per_address * 10)
        self._resumes = Buckets(rate=settings.max_rate / 40, burst=settings.max_rate * 5)

    async def welcome(
        self, hello: Hello, link: Link, address: str, placement: Placement, held: Hold
    ) -> Welcome:
        """Everything that the welcome says is durable by the time that it is returned."""

        def hold(player_id: str, name: str, token: str) -> LivePlayer:
            player = self._directory.player(player_id, name)
            if player.holder is not None and player.holder is not link:
                player.holder.close(Close.REPLACED, "your token is in use on another connection")
            player.holder, player.link, player.device = link, None, device_id(token_hash(token))
            held(player)
            return player

        require(hello.version == VERSION, Code.BAD_VERSION, f"this server speaks version {VERSION}")
        key = hello.public_key
        require(
            key or not self._settings.require_keys,
            Code.KEY_REQUIRED,
            "this server takes only clients that sign",
        )
        require(not (key and is_weak(key)), Code.BAD_MSG, "anyone could sign for that publicKey")
        if hello.token and (stored := await self._known_player(hello, hello.token, address)):
            name = await self._chosen_name(stored, hello.name)
            calm = self._resumes.take(stored.id, time.monotonic())
            require(calm, Code.RATE, "you are reconnecting too often; try again shortly")
            await placement.claim(stored)
            player = hold(stored.id, stored.name, hello.token)
            self._commits.submit(self._sightings(stored.id, hello, address))
            await self._resume(player, name if stored.room is None else player.name, hello.token, link)
            return self._welcome(player, hello.token, key, resumed=True)

        require(hello.name is not None or not hello.token, Code.BAD_TOKEN, "no player has this token")
        name, token = clean_name(hello.name), new_token()
        placement.admit_newcomer()
        invite = await self._admit(hello, address)
        player = hold(f"p{secrets.token_hex(8)}", name, token)
        added = AddPlayer(player.id, token_hash(token), name, now_ms(), invite=invite)
        await self._commits.store([added, *self._sightings(player.id, hello, address)])
        placement.registered(player.id)
        await self._commits.settled()
        return self._welcome(player, token, key, resumed=False)

    async def _known_player(self, hello: Hello, token: str, address: str) -> players.PlayerRow | None:
        """Where a banned player tries from is noted too, since their next identity will come from there."""
        try:
            return await self._commits.read(partial(_look_up, token))
        except _BannedError as refusal:
            if self._resumes.take(refusal.player, time.monotonic()):
                self._commits.submit(self._sightings(refusal.player, hello, address))
            raise

    async def _chosen_name(self, stored: players.PlayerRow, given: str | None) -> str:
        """A client may go on sending a name that a moderator has replaced."""
        if not given or given == stored.name:
            return stored.name
        name = clean_name(given)
        return (
            stored.name if await self._commits.read(partial(is_barred, player=stored.id, name=name)) else name
        )

    def _sightings(self, player: str, hello: Hello, address: str) -> list[Write]:
        build, now = " ".join(filter(None, (hello.client, hello.build))), now_ms()
        places = ((ADDRESS, address), (DEVICE, hello.public_key))
        marks = ((kind, self._keyring.pseudonym(place)) for kind, place in places if place)
        return [
            SaveBuild(player, build),
            *(Sighting(player, mark, kind, build, now, now) for kind, mark in marks),
        ]

    async def _admit(self, hello: Hello, address: str) -> str | None:
        """Gives the id of the invite that was used."""
        fresh = self._new_players.take(address, time.monotonic())
        require(fresh, Code.RATE, "too many new players from your address; try again shortly")
        if self._settings.invite_only:
            invite = hello.invite or ""
            require(invite, Code.INVITE_REQUIRED, "this server needs an invite")
            redeemed = await self._commits.write(lambda db: players.redeem_invite(db, invite, now_ms()))
            require(redeemed, Code.INVITE_REQUIRED, "this invite is unknown, used up, expired or suspended")
            return redeemed
        return None

    async def _resume(self, player: LivePlayer, name: str, token: str, link: Link) -> None:
        if name != player.name and player.room_code is None:
            player.name = name
            await self._commits.store([player.saved()])
        # The last holder can send no more, so once its requests are stored the rid is final.
        await self._commits.settled()
        current = await self._commits.read(partial(_look_up, token))
        if current is None:
            raise RefusedError(Code.BAD_TOKEN, "this device was signed out")
        if player.holder is link:
            player.reconcile(current)

    def _welcome(self, player: LivePlayer, token: str, key: str | None, *, resumed: bool) -> Welcome:
        return Welcome(
            player_id=player.id,
            name=player.name,
            token=token,
            resumed=resumed,
            last_rid=max(player.last_rid, 0),
            server_now=now_ms(),
            sim_id=self._content.release.sim_id,
            pack_hash=self._content.pack_hash,
            room_code=player.room_code,
            departure=None if player.room_code else player.departure,
            certificate=None if key is None else self._keyring.sign(Purpose.DEVICE, [player.id, key]),
        )


def _look_up(token: str, db: Connection) -> players.PlayerRow | None:
    player = players.player_by_token(db, token)
    if player is not None and (ban := players.active_ban(db, player.id, now_ms())):
        raise _BannedError(ban)
    return player

"""A player as a server holds them: an identity, their rids, and the link to their client."""

from typing import Protocol

import msgspec
from msgspec.structs import replace

from referee.host.events import Greeting
from referee.protocol.codec import Encoding, Frame
from referee.protocol.errors import Close
from referee.protocol.room import RoomClosed
from referee.protocol.session import Error, Ok
from referee.rooms.loadouts import stored_loadout
from rules.match.intents import Loadout
from storage import players
from storage.writes import SavePlayer

REMEMBERED_ANSWERS = 64


class Link(Protocol):
    """The way to one client. Neither method blocks, and both do nothing once it is closed."""

    encoding: Encoding

    def send(self, frame: Frame) -> None: ...

    def close(self, code: Close, reason: str) -> None: ...


class LivePlayer:
    greeting: Greeting  # of the last client that was welcomed

    def __init__(self, player_id: str, name: str) -> None:
        self.id = player_id
        self.name = name
        self.last_rid = -1
        self.answers: dict[int, Ok | Error] = {}
        self.holder: Link | None = None  # the one client that may use the token
        self.device = ""  # the id of the holder's
        self.loadout = Loadout()  # kept from room to room; it may hold what the pack lacks
        self.link: Link | None = None  # the holder, once it has been welcomed
        self.room_code: str | None = None  # of a room that this server runs
        self.departure: RoomClosed | None = None  # as stored at their last hello

    def consume(self, rid: int, answer: Ok | Error) -> None:
        if rid > self.last_rid:
            self.last_rid = rid
        self.answers[rid] = answer
        if len(self.answers) > REMEMBERED_ANSWERS:
            del self.answers[next(iter(self.answers))]

    def reconcile(self, stored: players.PlayerRow) -> None:
        """The database has the last word: a commit may have been refused, or made by another server."""
        last = self.last_rid = stored.last_rid
        self.departure = msgspec.json.decode(stored.profile, type=RoomClosed) if stored.profile else None
        self.loadout = stored_loadout(stored)
        self.answers = {rid: answer for rid, answer in self.answers.items() if rid < last}
        if stored.refused_rid != last:
            self.answers[last] = Ok(rid=last)
        elif stored.refusal is not None:
            self.answers[last] = msgspec.json.decode(stored.refusal, type=Error)

    def saved(self, departure: RoomClosed | None = None) -> SavePlayer:
        return SavePlayer(
            self.id, self.name, self.room_code, msgspec.json.encode(departure) if departure else b""
        )

    def commit_to(self, commitment: str | None) -> None:
        """To the client's share of the next match's seed. Each is used once."""
        self.greeting = replace(
            self.greeting, hello=replace(self.greeting.hello, nonce_commitment=commitment)
        )

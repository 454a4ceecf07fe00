"""Messages that open a session, keep it alive and answer its requests."""

from typing import Annotated

from msgspec import Meta

from referee.protocol.base import VERSION, Message
from referee.protocol.room import RoomClosed
from referee.protocol.signatures import Hex32, Signature
from rules.refusal import RefusedError

MAX_NAME_LENGTH = 24

Secret = Annotated[str, Meta(max_length=128)]
Label = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f]*$", max_length=64)]


class Hello(Message, frozen=True, kw_only=True, tag="hello", omit_defaults=False):
    """The first message. With a token it resumes that player, and `name` may be left out."""

    name: str | None = None
    version: int = VERSION
    token: Secret | None = None
    invite: Secret | None = None
    simulate: bool = True  # false asks for `b.snap` and `b.ev`, and for no authority
    deltas: bool = False  # true asks for `m.delta` in place of all but the first of each view
    client: Label | None = None  # the program's name
    build: Label | None = None  # and its version, by which moderators tell a broken client from a cheat
    public_key: Hex32 | None = None  # the device's
    nonce_commitment: Hex32 | None = None  # to its share of the next match's seed
    endorsement: Signature | None = None  # of `publicKey`, by an earlier key of this player


class Welcome(Message, frozen=True, kw_only=True, tag="welcome"):
    """Answers `hello`. If the player is in a room, `roomCode` names it and its whole state follows."""

    player_id: str
    name: str
    token: str
    resumed: bool
    last_rid: int
    server_now: int  # ms since 1970
    sim_id: str
    pack_hash: str
    room_code: str | None = None
    departure: RoomClosed | None = None  # from your last room, unless you left it, until you enter another
    certificate: Signature | None = None  # that `hello`'s key is this player's
    version: int = VERSION


class Ping(Message, frozen=True, kw_only=True, tag="ping"):
    """Asks for a `pong`, which echoes `c`."""

    c: int | float | Annotated[str, Meta(max_length=64)] | None = None


class Pong(Message, frozen=True, kw_only=True, tag="pong"):
    """`s` is the server's time, in ms since 1970."""

    c: int | float | str | None
    s: int


class Ok(Message, frozen=True, kw_only=True, tag="ok"):
    """The request took effect, durably. The frames that show its effect on the sender came before this."""

    rid: int


class Error(Message, frozen=True, kw_only=True, tag="error", omit_defaults=True):
    """The request changed nothing. `rid` is absent if the request had none, or could not be read."""

    code: str
    msg: str
    rid: int | None = None


def error_frame(refusal: RefusedError, rid: int | None = None) -> Error:
    return Error(code=refusal.code, msg=refusal.message, rid=rid)

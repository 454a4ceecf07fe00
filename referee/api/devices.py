"""A player's devices: listing, revoking, pairing, recovery, and the cookie that outlives site storage."""

from functools import partial
from typing import Annotated

from msgspec import Meta
from starlette.requests import Request
from starlette.responses import Response

from referee.admin.accounts import devices, pairing
from referee.admin.accounts.devices import Devices, Label, OwnDevice
from referee.admin.accounts.pairing import Pairing, PairingClaim, PairingCode
from referee.admin.context import AdminContext
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import HEADERS, JSON, Body, bearer
from referee.protocol.signatures import Hex32, Signature
from rules.refusal import Code, require
from sim.model import Model
from storage.keys import list_keys
from storage.players import PlayerRow, player_by_token
from storage.tokens import token_hash

COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow

Typed = Annotated[str, Meta(max_length=200)]


class Visit(Body, frozen=True):
    label: Label = ""


class NewPairing(Body, frozen=True):
    public_key: Hex32


class EnteredCode(Body, frozen=True):
    code: Typed
    public_key: Hex32
    label: Label = ""


class Confirmation(Body, frozen=True):
    endorsement: Signature


class RecoveryAttempt(Body, frozen=True):
    code: Typed
    label: Label = ""


class RecoveryCode(Model, frozen=True):
    code: str


class DeviceToken(Model, frozen=True):
    token: str | None


def own_device(me: PlayerRow, request: Request) -> OwnDevice:
    return OwnDevice(me.id, token_hash(bearer(request)))


async def own_devices(context: AdminContext, me: PlayerRow, request: Request) -> Devices:
    """The player's devices, and when their recovery code was made."""
    return await context.read(partial(devices.list_devices, own_device(me, request)))


async def revoke_device(context: AdminContext, me: PlayerRow, request: Request, device: Typed) -> None:
    """Ends a device's token and closes its socket. A recovery code that another device made ends with it."""
    await devices.revoke_device(context, own_device(me, request), device)


async def make_recovery_code(context: AdminContext, me: PlayerRow, request: Request) -> RecoveryCode:
    """Makes a recovery code in the place of the last. It cannot be shown again."""
    return RecoveryCode(await devices.new_recovery_code(context, own_device(me, request)))


async def recover(context: AdminContext, body: RecoveryAttempt) -> DeviceToken:
    """Gives a new device a token for the player who has this recovery code."""
    return DeviceToken(await devices.recover(context, body.code, body.label))


async def offer_pairing(
    context: AdminContext, me: PlayerRow, request: Request, body: NewPairing
) -> PairingCode:
    """Makes a code for a new device to enter, in the place of the last."""
    return await context.write(partial(pairing.offer, own_device(me, request), body.public_key))


async def offered_pairing(context: AdminContext, me: PlayerRow, request: Request) -> Pairing:
    """How the pairing that this device offered stands."""
    return await context.read(partial(pairing.seen_by_old, own_device(me, request)))


async def allow_device(context: AdminContext, me: PlayerRow, request: Request, body: Confirmation) -> Pairing:
    """The old device agrees, by endorsing the new one's key."""
    return await context.write(partial(pairing.confirm_as_old, own_device(me, request), body.endorsement))


async def cancel_pairing(context: AdminContext, me: PlayerRow, request: Request) -> None:
    """Ends the pairing that this device offered."""
    await context.write(partial(pairing.cancel, own_device(me, request)))


async def enter_code(context: AdminContext, body: EnteredCode) -> PairingClaim:
    """Uses up a pairing code. The token that it gives is the player's once both devices have agreed."""
    return await pairing.claim(context, body.code, body.public_key, body.label)


async def entered_pairing(context: AdminContext, request: Request) -> Pairing:
    """How the pairing stands. The bearer token is the one that entering its code gave."""
    return await context.read(partial(pairing.seen_by_new, bearer(request)))


async def accept_pairing(context: AdminContext, request: Request, body: Confirmation) -> Pairing:
    """The new device agrees, by endorsing the old one's key. The bearer token is as for reading it."""
    return await pairing.confirm_as_new(context, bearer(request), body.endorsement)


async def remember_browser(context: AdminContext, me: PlayerRow, request: Request, body: Visit) -> Response:
    """Notes the device's label and visit, and sets a cookie with its token."""
    await devices.note_visit(context, own_device(me, request), body.label)
    response = Response(b"null", headers=HEADERS, media_type=JSON)
    # With no path, a browser takes this route's folder, under whatever sub-path a proxy has given it.
    response.set_cookie(
        await _cookie_name(context),
        bearer(request),
        max_age=COOKIE_SECONDS,
        path=None,
        secure=request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    return response


async def recall_browser(context: AdminContext, request: Request) -> DeviceToken:
    """The token in the browser's cookie, if it is still in force. No other route reads the cookie."""
    site = request.headers.get("sec-fetch-site", "same-origin")  # browsers omit it on plain HTTP
    require(site == "same-origin", Code.FORBIDDEN, "only this server's own page may ask")
    token = request.cookies.get(await _cookie_name(context))
    known = await context.read(partial(player_by_token, token=token)) if token else None
    return DeviceToken(token if known else None)


async def _cookie_name(context: AdminContext) -> str:
    """Servers on two ports of one host share cookies, so each has its first key in the name."""
    return "stronghold-" + "".join(each.key[:12] for each in (await context.read(list_keys))[:1])


ENDPOINTS = (
    Endpoint("GET", "/api/me/devices", Caller.PLAYER, own_devices),
    Endpoint("DELETE", "/api/me/devices/{device}", Caller.PLAYER, revoke_device),
    Endpoint("POST", "/api/me/recovery-code", Caller.PLAYER, make_recovery_code),
    Endpoint("POST", "/api/recovery", Caller.ANYONE, recover),
    Endpoint("POST", "/api/me/pairing", Caller.PLAYER, offer_pairing),
    Endpoint("GET", "/api/me/pairing", Caller.PLAYER, offered_pairing),
    Endpoint("POST", "/api/me/pairing/endorsement", Caller.PLAYER, allow_device),
    Endpoint("DELETE", "/api/me/pairing", Caller.PLAYER, cancel_pairing),
    Endpoint("POST", "/api/pairing", Caller.ANYONE, enter_code),
    Endpoint("GET", "/api/pairing", Caller.ANYONE, entered_pairing),
    Endpoint("POST", "/api/pairing/endorsement", Caller.ANYONE, accept_pairing),
    Endpoint("POST", "/api/browser/remember", Caller.PLAYER, remember_browser, type(None)),
    Endpoint("POST", "/api/browser/recall", Caller.ANYONE, recall_browser),
)

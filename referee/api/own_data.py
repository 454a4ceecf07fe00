"""A player's download and erasure of their own data."""

import time
from functools import partial

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from referee.admin.accounts.own_data import OwnData, OwnErasure, erase_own_data, own_data
from referee.admin.context import AdminContext
from referee.api.devices import own_device
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import JSON, address_of, download
from referee.sessions.throttle import Buckets
from rules.refusal import Code, require
from storage.players import PlayerRow

ERASURE_BURST, ERASURE_RATE = 5, 1 / 60  # from one address: each searches the whole table of players


async def download_data(context: AdminContext, me: PlayerRow, request: Request) -> Response:
    """All that the server keeps of the player, but for their matches' logs, which are exports."""
    data = await context.read(partial(own_data, me, own_device(me, request)))
    return download(msgspec.json.format(msgspec.json.encode(data)), JSON, f"stronghold-{me.id}.json")


def own_data_endpoints() -> list[Endpoint]:
    erasures = Buckets(rate=ERASURE_RATE, burst=ERASURE_BURST)

    async def erase_data(context: AdminContext, me: PlayerRow, request: Request) -> OwnErasure:
        """Erases the player's names, notes, loadout, links and listing, and signs out all their devices."""
        calm = erasures.take(address_of(request), time.monotonic())
        require(calm, Code.LIMIT, "too many erasures from your address; try again in a minute")
        return await erase_own_data(context, own_device(me, request))

    return [
        Endpoint("GET", "/api/me/data", Caller.PLAYER, download_data, OwnData),
        Endpoint("DELETE", "/api/me/data", Caller.PLAYER, erase_data),
    ]

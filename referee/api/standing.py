"""A player's own ban, faults, appeals and notices. All of it works under a ban."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from referee.admin.acts import Reason
from referee.admin.appeals import file_appeal
from referee.admin.context import AdminContext
from referee.admin.listing import RowId
from referee.admin.standing import MOST_SHOWN, Standing, standing_of
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import Body
from storage.appeals import Appeal
from storage.moderation import mark_read
from storage.players import PlayerRow


class NewAppeal(Body, frozen=True):
    text: Reason


class ReadNotices(Body, frozen=True):
    ids: Annotated[list[RowId], Meta(max_length=MOST_SHOWN)]


async def own_standing(context: AdminContext, me: PlayerRow) -> Standing:
    """The ban in force, the faults held against the player, their appeals, and the rulings on them."""
    return await context.read(partial(standing_of, me.id))


async def appeal_ban(context: AdminContext, me: PlayerRow, body: NewAppeal) -> Appeal:
    """Appeals against the ban in force. Sending a waiting appeal again gives that one."""
    return await context.write(partial(file_appeal, me.id, body.text))


async def read_notices(context: AdminContext, me: PlayerRow, body: ReadNotices) -> None:
    """Marks notices as read."""
    await context.write(partial(mark_read, player=me.id, ids=body.ids))


ENDPOINTS = (
    Endpoint("GET", "/api/me/standing", Caller.PLAYER, own_standing),
    Endpoint("POST", "/api/me/appeals", Caller.PLAYER, appeal_ban),
    Endpoint("POST", "/api/me/notices", Caller.PLAYER, read_notices),
)
